"""A record's integer fields, quickly from Python.

NumPy takes about 2 µs to find a record's attribute. An index into a `memoryview` of the same
memory takes a fiftieth of that, and gives a Python `int`.
"""

from typing import Any

import numpy as np

_WORD = np.dtype(np.int64)


class Words:
    """A record, as a `memoryview` of its 64-bit words. `words_type` gives names to them."""

    __slots__ = ("words",)

    def __init__(self, words: memoryview) -> None:
        self.words = words


def words_type(record: np.dtype[Any]) -> type[Words]:
    """A class with an attribute for each field that is a word, a row of words or such a record."""
    members: dict[str, Any] = {"__slots__": ()}
    for name, (kind, offset, *_) in (record.fields or {}).items():
        start, stop = offset // _WORD.itemsize, (offset + kind.itemsize) // _WORD.itemsize
        if kind == _WORD:
            members[name] = _word(start)
        elif kind.base == _WORD and kind.ndim == 1:
            members[name] = _row(start, stop)
        elif kind.names and all(kind[each] == _WORD for each in kind.names):
            members[name] = _inner(words_type(kind), start, stop)
    return type("Words", (Words,), members)


def _word(place: int) -> property:
    def write(record: Words, value: int) -> None:
        record.words[place] = value

    return property(lambda record: record.words[place], write)


def _row(start: int, stop: int) -> property:
    return property(lambda record: record.words[start:stop])


def _inner(kind: type[Words], start: int, stop: int) -> property:
    return property(lambda record: kind(record.words[start:stop]))
