"""A table of some matches, as one part of an exported run."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from daifugo_sim.analysis.frames import coded, labelled
from daifugo_sim.analysis.traces.kinds import Kind
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.saved import rows

_REPEATING = ["strategy", "title", "last_title", "win"]


class PartWriter:
    """It takes the matches a few at a time, and keeps only what they encode to."""

    def __init__(self, kind: Kind, plan: Plan) -> None:
        self._kind, self._plan, self._content = kind, plan, pa.BufferOutputStream()
        self._names = [strategy.name for strategy in plan.strategies]
        self._writer: Any = None

    def add(self, chunk: Chunk, logs: Any) -> None:
        """Write a group of rows."""
        columns = coded(self._kind.columns_of(self._plan, chunk, logs), self._names)
        table = pa.table(labelled(columns, self._names))
        fields = [each.with_nullable(each.name == "last_title") for each in table.schema]
        table = pa.Table.from_arrays(table.columns, schema=pa.schema(fields))
        self._writer = self._writer or pq.ParquetWriter(
            self._content,
            table.schema,
            compression="lz4",
            use_dictionary=_REPEATING,
            write_batch_size=1 << 14,
            write_statistics=["match"],
        )
        self._writer.write_table(table)

    def finish(self, chunk: Chunk) -> bytes:
        """The file's content. `chunk` is all the matches that were added."""
        self._writer.add_key_value_metadata(rows.footer_of(chunk, self._plan.setup))
        self._writer.close()
        return bytes(self._content.getvalue())
