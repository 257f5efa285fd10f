"""Public functions for strategies, whose arguments are checked in Python as numba checks them."""

import contextlib
import functools
import inspect
import numbers
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np

from daifugo_sim.arrays import ONE
from daifugo_sim.jit.compiling import F, compiled_as
from daifugo_sim.view.view import View


def _is_integer(value: Any) -> bool:
    return isinstance(value, (ONE, numbers.Integral))  # an abstract class is slow to ask


def _dimensions(value: Any) -> int:
    """The dimensions of an array of integers, or 0 for anything else."""
    with contextlib.suppress(ValueError):  # rows of different lengths
        array = np.asarray(value)
        return array.ndim if array.dtype.kind in "iu" or not array.size else 0
    return 0


_NUMBER = ("a number", lambda value: isinstance(value, (ONE, numbers.Real)))
_MOVE = ("a move, as from ds.parse_move", _is_integer)
_CARDS = ("a bitboard, as from ds.parse_cards", _is_integer)
_FLAG = ("True or False", lambda value: _is_integer(value) or isinstance(value, np.bool_))
_WANTED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "view": ("the view of a seat, as from game.view()", lambda value: isinstance(value, View)),
    "count": _NUMBER,
    "nodes": _NUMBER,
    "place": ("a whole number", _is_integer),
    "move": _MOVE,
    "play": _MOVE,
    "table": _MOVE,
    "hand": _CARDS,
    "lead": _FLAG,
    "inverted": _FLAG,
    "locked_suits": ("four bits, as from ds.suits", _is_integer),
    "moves": ("a list of moves, as from ds.parse_move", lambda value: _dimensions(value) == 1),
    "world": ("one row of ds.sample_worlds", lambda value: _dimensions(value) == 1),
    "worlds": ("rows of bitboards, as from ds.sample_worlds", lambda value: _dimensions(value) > 0),
}


def check(function: Callable[..., Any], arguments: Iterable[tuple[str, Any]]) -> None:
    """Raise `TypeError` unless each of these arguments is what its name asks for."""
    for name, value in arguments:
        description, accepts = _WANTED[name]
        if not accepts(value):
            wanted = f"{function.__name__} needs {description}"
            raise TypeError(f"{wanted}, for {name}, not {reprlib.repr(value)}.")


def public(function: F) -> F:
    """Make a function `jitable`, and have its arguments checked when Python calls it."""
    names = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    def checked(*arguments: Any, **named: Any) -> Any:
        check(function, zip(names, arguments, strict=False))  # the call refuses any others
        if named:
            check(function, [(name, named[name]) for name in names if name in named])
        return function(*arguments, **named)

    return compiled_as(function)(cast(F, checked))
