"""A table of some matches, as one part of an exported run."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.migrations.runs import columns_lacked
from daifugo_sim.storage.runs import rows
from daifugo_sim.storage.tables.frames import coded, labelled
from daifugo_sim.storage.tables.kinds import Kind


class PartWriter:
    """Builds one Parquet file in memory, a few matches at a time, for a folder of `version`."""

    def __init__(self, kind: Kind, plan: Plan, version: int) -> None:
        self._kind, self._plan, self._version = kind, plan, version
        self._names = [strategy.name for strategy in plan.strategies]
        self._content = pa.BufferOutputStream()
        self._writer: Any = None

    def add(self, chunk: Chunk, logs: Any) -> None:
        """Write the rows of some matches, as one row group."""
        columns = coded(self._kind.module.columns_of(self._plan, chunk, logs), self._names)
        table = rows.as_table(labelled(columns, self._names))
        table = table.drop_columns(columns_lacked(self._version, self._kind.name))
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
