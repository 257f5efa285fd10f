"""Weight matrices that compiled code finds by a number, so that none is compiled in.

The code knows only the registry's symbol, and can therefore be kept on disk. The registry is a
linked list that only grows, so readers need no lock. Each link is four words: the address of the
next link, a number, a matrix's address and its length. The first link holds no matrix.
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

_SYMBOL = "daifugo.weight_registry"
_CACHE_LINE = 64  # bytes
_NEXT, _NUMBER, _ADDRESS, _LENGTH = range(4)
_LINKS = [np.array([0, -1, 0, 0], np.int64)]
_MATRICES: dict[int, Shorts] = {}
_ADDING = threading.Lock()

llvm.add_symbol(_SYMBOL, _LINKS[0].ctypes.data)


def aligned(rows: int) -> Shorts:
    """A weight matrix of zeros that starts a cache line."""
    memory = np.zeros(2 * rows * UNITS + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return np.frombuffer(memory, np.int16, rows * UNITS, start).reshape(rows, UNITS)


def register_weights(number: int, weights: Shorts) -> None:
    """Keep a copy of `weights` for as long as the process lives, unless the number is taken."""
    with _ADDING:
        if number not in _MATRICES:
            copy = _MATRICES[number] = aligned(len(weights))
            copy[:] = weights
            _LINKS.append(np.array([0, number, copy.ctypes.data, len(copy)], np.int64))
            _LINKS[-2][_NEXT] = _LINKS[-1].ctypes.data


def _first_link() -> int:
    """The address of the registry's first link. Only compiled code can call this."""
    raise NotImplementedError


def _word(link: int, field: int) -> int:
    """A word of the link at an address. Only compiled code can call this."""
    raise NotImplementedError


def _matrix_at(address: int, length: int) -> Shorts:
    """An array over `length` rows that it does not own. Only compiled code can call this."""
    raise NotImplementedError


def _find(number: int) -> Shorts:
    """The compiled form of `registered_weights`, which walks the links."""
    link = _first_link()
    while _word(link, _NUMBER) != number:
        link = _word(link, _NEXT)
        if not link:
            raise ValueError("no weights with this number have been loaded")
    return _matrix_at(_word(link, _ADDRESS), _word(link, _LENGTH))


@compiled_as(_find)
def registered_weights(number: int) -> Shorts:
    """The weight matrix that was registered under this number."""
    return _MATRICES[number]


@lowering_of(_first_link, lambda: types.int64())
def _emit_first_link(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    known = builder.module.globals.get(_SYMBOL)
    registry = known or cgutils.add_global_variable(builder.module, cgutils.intp_t, _SYMBOL)
    return builder.ptrtoint(registry, cgutils.intp_t)


@lowering_of(_word, lambda link, field: types.int64(types.int64, types.int64))
def _emit_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.inttoptr(args[0], cgutils.intp_t.as_pointer())
    return builder.load(builder.gep(words, [args[1]]))


@lowering_of(_matrix_at, lambda address, length: WEIGHT_MATRIX(types.int64, types.int64))
def _emit_matrix_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(WEIGHT_MATRIX)(context, builder)
    word = cgutils.intp_t
    data = builder.inttoptr(args[0], matrix.data.type)
    shape = [args[1], word(UNITS)]
    strides = [word(2 * UNITS), word(2)]
    populate_array(matrix, data, shape, strides, itemsize=word(2), meminfo=None)
    return matrix._getvalue()
