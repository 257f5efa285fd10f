"""The values of one column, as the content of Parquet pages."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis.traces.parquet.thrift import varint

PLAIN, RUNS, BY_DICTIONARY = 0, 3, 8  # the format's numbers for its encodings
_LISTS_IN_A_PAGE = 4096  # of observations, these fit in the processor's cache


@dataclasses.dataclass(frozen=True)
class Lists:
    """A column of lists, none of them empty: all their values, and the length of each."""

    values: NDArray[np.int16]
    lengths: NDArray[np.integer]


Column = NDArray[Any] | pd.Categorical | Lists


class Page(NamedTuple):
    """Some of a column's values, or its dictionary."""

    values: int
    encoding: int | None  # a dictionary has none to choose
    content: bytes


def _with_length(*parts: Any) -> bytes:
    content = b"".join(parts)
    return len(content).to_bytes(4, "little") + content


def _bits(flags: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return np.packbits(flags, bitorder="little")


def _levels(flags: NDArray[np.bool_]) -> bytes:
    return _with_length(varint((bits := _bits(flags)).size << 1 | 1), bits)


def _indices(codes: NDArray[Any]) -> list[Any]:
    """Places in a dictionary. With a width of whole bytes, bit-packing leaves them as they are."""
    groups = -(-len(codes) // 8)
    filling = bytes(-len(codes) % 8 * codes.itemsize)
    return [bytes([8 * codes.itemsize]), varint(groups << 1 | 1), codes, filling]


def _range_of(values: NDArray[Any]) -> tuple[Page, Callable[[NDArray[Any]], list[Any]]]:
    """The format has no integer below 32 bits. So these get a dictionary, and a way into it."""
    span = np.arange(int(values.min()), int(values.max()) + 1, dtype=np.int32)
    kind = np.uint8 if len(span) <= 256 else np.uint16
    low = span[0].astype(kind)
    return Page(len(span), None, span.tobytes()), lambda some: _indices(some.astype(kind) - low)


def _pages_of_lists(column: Lists) -> Iterator[Page]:
    dictionary, indices = _range_of(column.values)
    yield dictionary
    starts = np.append(0, column.lengths.cumsum())
    for row in range(0, len(column.lengths), _LISTS_IN_A_PAGE):
        own = starts[row : row + _LISTS_IN_A_PAGE + 1]
        values = column.values[own[0] : own[-1]]
        goes_on = np.ones(len(values), np.bool_)
        goes_on[own[:-1] - own[0]] = False
        levels = _levels(goes_on), _with_length(varint(len(values) << 1), b"\1")  # none is missing
        yield Page(len(values), BY_DICTIONARY, b"".join([*levels, *indices(values)]))


def pages_of(column: Column) -> Iterator[Page]:
    """Its dictionary, if it has one, and its data. Only categories may have missing values."""
    if isinstance(column, Lists):
        yield from _pages_of_lists(column)
    elif isinstance(column, pd.Categorical):
        names, is_present = [name.encode() for name in column.categories], column.codes >= 0
        yield Page(len(names), None, b"".join(map(_with_length, names)))
        parts = _levels(is_present), *_indices(column.codes[is_present])
        yield Page(len(column), BY_DICTIONARY, b"".join(parts))
    elif column.dtype == np.bool_:
        yield Page(len(column), PLAIN, _bits(column).tobytes())
    elif column.itemsize < 4:
        dictionary, indices = _range_of(column)
        yield from (dictionary, Page(len(column), BY_DICTIONARY, b"".join(indices(column))))
    else:
        yield Page(len(column), PLAIN, column.tobytes())
