"""Arrays that compiled code finds by a number, so that none is compiled in.

The code knows only the registry's symbol, and can therefore be kept on disk. The registry is a
linked list that only grows, so readers need no lock. Each link is four words: the address of the
next link, a number, an array's address and its length. The first link holds no array.
"""

import threading
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba.core import cgutils, types
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import compiled_as, lowering_of

_SYMBOL = "daifugo.registry"
_NEXT, _NUMBER, _ADDRESS, _LENGTH = range(4)
_LINKS = [np.array([0, -1, 0, 0], np.int64)]
_ARRAYS: dict[int, NDArray[Any]] = {}
_ADDING = threading.Lock()

llvm.add_symbol(_SYMBOL, _LINKS[0].ctypes.data)


def register(number: int, array: NDArray[Any]) -> None:
    """Keep a contiguous array for as long as the process lives, unless the number is taken."""
    with _ADDING:
        if number not in _ARRAYS:
            _ARRAYS[number] = array
            _LINKS.append(np.array([0, number, array.ctypes.data, len(array)], np.int64))
            _LINKS[-2][_NEXT] = _LINKS[-1].ctypes.data


def finder_for(kind: Any, *row_shape: int) -> Callable[[int], Any]:
    """A function, for Python and for compiled code, that gives the array with a number.

    It is for arrays of the numba type `kind`, whose shape after the first axis is `row_shape`.
    """

    def array_at(address: int, length: int) -> Any:
        raise NotImplementedError  # only compiled code calls this

    @lowering_of(array_at, lambda address, length: kind(types.int64, types.int64))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, word = context.make_array(kind)(context, builder), cgutils.intp_t
        row = np.empty((1, *row_shape), kind.dtype.name)
        data = builder.inttoptr(args[0], array.data.type)
        shape, strides = [args[1], *map(word, row_shape)], [*map(word, row.strides)]
        populate_array(array, data, shape, strides, itemsize=word(row.itemsize), meminfo=None)
        return array._getvalue()

    def walk_the_links(number: int) -> Any:
        link = _first_link()
        while _word(link, _NUMBER) != number:
            link = _word(link, _NEXT)
            if not link:
                raise ValueError("no weights or rules with this number have been loaded")
        return array_at(_word(link, _ADDRESS), _word(link, _LENGTH))

    @compiled_as(walk_the_links)
    def find(number: int) -> Any:
        return _ARRAYS[number]

    return find


def _first_link() -> int:
    """The address of the registry's first link. Only compiled code can call this."""
    raise NotImplementedError


def _word(link: int, field: int) -> int:
    """A word of the link at an address. Only compiled code can call this."""
    raise NotImplementedError


@lowering_of(_first_link, lambda: types.int64())
def _emit_first_link(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    known = builder.module.globals.get(_SYMBOL)
    registry = known or cgutils.add_global_variable(builder.module, cgutils.intp_t, _SYMBOL)
    return builder.ptrtoint(registry, cgutils.intp_t)


@lowering_of(_word, lambda link, field: types.int64(types.int64, types.int64))
def _emit_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = builder.inttoptr(args[0], cgutils.intp_t.as_pointer())
    return builder.load(builder.gep(words, [args[1]]))
