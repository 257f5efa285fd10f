"""Tables of rows that compiled code finds by a number, so that no table is compiled in.

The code knows only the name of the shelf, and can therefore be kept on disk. The shelf is a chain
of links, each with the address of the next, a number, a table's address and its length.
"""

import threading
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba.core import cgutils, types
from numba.np.arrayobj import populate_array

from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.compiling import compiled_as, lowering_of

WEIGHT_MATRIX = types.int16[:, ::1]

_NAME, _LINE = "daifugo.shelf", 64
_NEXT, _NUMBER, _ADDRESS, _LENGTH = range(4)
_LINKS = [np.array([0, -1, 0, 0], np.int64)]
_TABLES: dict[int, Shorts] = {}
_ADDING = threading.Lock()

llvm.add_symbol(_NAME, _LINKS[0].ctypes.data)


def aligned(rows: int) -> Shorts:
    """A table of zeros that starts a cache line."""
    memory = np.zeros(2 * rows * UNITS + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return np.frombuffer(memory, np.int16, rows * UNITS, start).reshape(rows, UNITS)


def register_weights(number: int, table: Shorts) -> None:
    """Keep a copy for as long as the process lives, unless the number is taken."""
    with _ADDING:
        if number not in _TABLES:
            copy = _TABLES[number] = aligned(len(table))
            copy[:] = table
            _LINKS.append(np.array([0, number, copy.ctypes.data, len(copy)], np.int64))
            _LINKS[-2][_NEXT] = _LINKS[-1].ctypes.data


def _first_link() -> int:
    raise NotImplementedError


def _word(link: int, field: int) -> int:
    raise NotImplementedError


def _table(address: int, length: int) -> Shorts:
    raise NotImplementedError


def _find(number: int) -> Shorts:
    link = _first_link()
    while _word(link, _NUMBER) != number:
        link = _word(link, _NEXT)
        if not link:
            raise ValueError("no weights with this number have been loaded")
    return _table(_word(link, _ADDRESS), _word(link, _LENGTH))


@compiled_as(_find)
def registered_weights(number: int) -> Shorts:
    """The table with this number."""
    return _TABLES[number]


@lowering_of(_first_link, lambda: types.int64())
def _emit_first_link(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    known = builder.module.globals.get(_NAME)
    shelf = known or cgutils.add_global_variable(builder.module, cgutils.intp_t, _NAME)
    return builder.ptrtoint(shelf, cgutils.intp_t)


@lowering_of(_word, lambda link, field: types.int64(types.int64, types.int64))
def _emit_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.inttoptr(args[0], cgutils.intp_t.as_pointer())
    return builder.load(builder.gep(words, [args[1]]))


@lowering_of(_table, lambda address, length: WEIGHT_MATRIX(types.int64, types.int64))
def _emit_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table, word = context.make_array(WEIGHT_MATRIX)(context, builder), cgutils.intp_t
    data, strides = builder.inttoptr(args[0], table.data.type), [word(2 * UNITS), word(2)]
    populate_array(table, data, [args[1], word(UNITS)], strides, word(2), None)
    return table._getvalue()
