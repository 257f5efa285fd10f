"""A table of some matches, as one part of an exported run."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from daifugo_sim.analysis.frames import coded, labelled
from daifugo_sim.analysis.traces.kinds import Kind
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.saved import rows


class PartWriter:
    """It takes the matches a few at a time. `version` is the format of their folder."""

    def __init__(self, kind: Kind, plan: Plan, version: int) -> None:
        self._kind, self._plan, self._version = kind, plan, version
        self._names = [strategy.name for strategy in plan.strategies]
        self._content = pa.BufferOutputStream()
        self._writer: Any = None

    def add(self, chunk: Chunk, logs: Any) -> None:
        """Write a group of rows."""
        columns = coded(self._kind.module.columns_of(self._plan, chunk, logs), self._names)
        table = rows.as_table(labelled(columns, self._names))
        if self._version < 4:
            table = table.drop_columns(self._kind.since_format_4)
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._content, table.schema, data_page_version=rows.PAGE_VERSION
            )
        self._writer.write_table(table)

    def finish(self, chunk: Chunk) -> bytes:
        """The file's content. `chunk` is all the matches that were added."""
        self._writer.add_key_value_metadata(rows.footer_of(chunk, self._plan.setup, self._version))
        self._writer.close()
        return bytes(self._content.getvalue())
