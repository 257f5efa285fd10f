"""A Parquet file in memory: its groups of rows, and the footer that describes them."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from daifugo_sim.analysis.traces.parquet.pages import PLAIN, RUNS, Column, Lists, Page, pages_of
from daifugo_sim.analysis.traces.parquet.thrift import Long, Struct, encode

_MAGIC, _CODEC = b"PAR1", pa.Codec("snappy")

# The format's numbers. Those of each struct's fields are in its parquet.thrift.
_SNAPPY = 1
_REQUIRED, _OPTIONAL, _REPEATED = range(3)
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_LIST = 3
_TYPES = {  # as stored, and as meant
    "bool": (0, None),
    "int8": (1, 15),
    "int16": (1, 16),
    "int32": (1, None),
    "int64": (2, None),
    "float32": (4, None),
    "category": (6, 0),
}


def _elements(name: str, column: Column) -> Iterator[Struct]:
    """A column's part of the schema, from its outermost level to its values."""
    if isinstance(column, Lists):
        yield {3: _REQUIRED, 4: name.encode(), 5: 1, 6: _LIST}
        yield {3: _REPEATED, 4: b"list", 5: 1}
        name, column = "element", column.values
    stored, meant = _TYPES[column.dtype.name]
    repetition = _OPTIONAL if isinstance(column, pd.Categorical) else _REQUIRED
    yield {1: stored, 3: repetition, 4: name.encode(), 6: meant}


def _arrow_field(name: str, column: Column) -> Any:
    """With these in the footer, categories are read back as categories, in their order."""
    if isinstance(column, pd.Categorical):
        return pa.field(name, pa.dictionary(pa.int8(), pa.string(), column.ordered))
    if isinstance(column, Lists):
        return pa.field(name, pa.list_(_arrow_field("element", column.values)), nullable=False)
    return pa.field(name, pa.from_numpy_dtype(column.dtype), nullable=False)


class ParquetFile:
    """It takes groups of rows with the same columns, and keeps only what they encode to."""

    def __init__(self) -> None:
        self._pieces, self._length, self._groups = [_MAGIC], len(_MAGIC), list[Struct]()
        self._schema, self._arrow_schema = list[Struct](), b""

    def add(self, columns: Mapping[str, Any]) -> None:
        """Write a group. Readers can skip it by the range of its first column, which must rise."""
        if not self._groups:
            inner = (element for pair in columns.items() for element in _elements(*pair))
            self._schema = [{4: b"schema", 5: len(columns)}, *inner]
            fields = [_arrow_field(*pair) for pair in columns.items()]
            self._arrow_schema = base64.b64encode(pa.schema(fields).serialize())
        chunks = [self._add_column(*pair) for pair in columns.items()]
        first = next(iter(columns.values()))
        chunks[0][12] = {3: Long(0), 5: first[-1].tobytes(), 6: first[0].tobytes()}
        wrapped, size = [{2: Long(0), 3: each} for each in chunks], sum(each[6] for each in chunks)
        self._groups.append({1: wrapped, 2: Long(size), 3: Long(len(first))})

    def _add_column(self, name: str, column: Column) -> Struct:
        elements, starts, values, size = [*_elements(name, column)], dict[int | None, Long](), 0, 0
        for page in pages_of(column):
            starts.setdefault(page.encoding, Long(self._length))
            values += 0 if page.encoding is None else page.values
            size += self._add_page(page)
        return {
            1: elements[-1][1],
            2: sorted({PLAIN, RUNS, page.encoding or PLAIN}),
            3: [element[4] for element in elements],
            4: _SNAPPY,
            5: Long(values),
            6: Long(size),
            7: Long(self._length - min(starts.values())),
            9: starts[page.encoding],
            11: starts.get(None),
        }

    def _add_page(self, page: Page) -> int:
        """The result is its size before compression."""
        squeezed = _CODEC.compress(page.content, asbytes=True)
        if page.encoding is None:
            kind, details = _DICTIONARY_PAGE, {7: {1: page.values, 2: PLAIN}}
        else:
            kind, details = _DATA_PAGE, {5: {1: page.values, 2: page.encoding, 3: RUNS, 4: RUNS}}
        header = encode({1: kind, 2: len(page.content), 3: len(squeezed)} | details)
        self._pieces += header, squeezed
        self._length += len(header) + len(squeezed)
        return len(header) + len(page.content)

    def finish(self, metadata: Mapping[bytes, bytes]) -> bytes:
        """The file's content, with these keys and values in its footer."""
        pairs = {**metadata, b"ARROW:schema": self._arrow_schema}.items()
        footer = {
            1: 2,  # the format's version
            2: self._schema,
            3: Long(sum(group[3] for group in self._groups)),
            4: self._groups,
            5: [{1: key, 2: value} for key, value in pairs],
            6: b"daifugo-sim",
            7: [{1: {}}] * len(self._groups[0][1]),  # each column sorts as its type does
        }
        ending = encode(footer)
        return b"".join([*self._pieces, ending, len(ending).to_bytes(4, "little"), _MAGIC])
