"""A table of some matches, as one part of an exported run."""

from typing import Any

from daifugo_sim.analysis.frames import coded, labelled
from daifugo_sim.analysis.traces.kinds import Kind
from daifugo_sim.analysis.traces.parquet.files import ParquetFile
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.saved import rows


class PartWriter:
    """It takes the matches a few at a time."""

    def __init__(self, kind: Kind, plan: Plan) -> None:
        self._kind, self._plan, self._file = kind, plan, ParquetFile()
        self._names = [strategy.name for strategy in plan.strategies]

    def add(self, chunk: Chunk, logs: Any) -> None:
        """Write a group of rows."""
        columns = coded(self._kind.module.columns_of(self._plan, chunk, logs), self._names)
        self._file.add(labelled(columns, self._names))

    def finish(self, chunk: Chunk) -> bytes:
        """The file's content. `chunk` is all the matches that were added."""
        return self._file.finish(rows.footer_of(chunk, self._plan.setup))
