"""How a stand-in is declared, and the few questions that it may ask of the translator's values."""

import dataclasses
from collections.abc import Callable
from typing import Any

from daifugo_sim.jit.compiling import F
from daifugo_sim.players.compile.values import Lazy, Variable, is_data

STAND_INS: dict[Any, Any] = {}
"""By a function or class of Python's or NumPy's, ours that means the same."""

METHODS: dict[str, Any] = {}
"""By name, the methods of lists, arrays, integers and text that numba lacks or does otherwise."""

ASKED_NOW: set[Any] = set()
"""Functions that the translator calls on its own values, and does not inline."""

ASKED_OF_EACH: set[Any] = set()
"""Those of them that are asked of each option in turn, where their argument is a `Choice`."""

INLINED: set[Any] = set()
"""Functions of ours that lie outside this library, and that the translator inlines all the same."""

TAKE_TUPLES: set[Any] = set()
"""Stand-ins that do the same for a tuple as for a list that is written out."""


@dataclasses.dataclass(frozen=True)
class Native:
    """numba's own version of a function that has a stand-in."""

    function: Any

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)


def stands_for(*originals: Any, takes_tuples: bool = False) -> Callable[[F], F]:
    """Inline the decorated function in the place of these. Text is a method's name."""

    def decorate(function: F) -> F:
        for original in originals:
            (METHODS if isinstance(original, str) else STAND_INS)[original] = function
        if takes_tuples:
            TAKE_TUPLES.add(function)
        return function

    return decorate


def inlined(function: F) -> F:
    """Have the translator treat a function as one of this library's, wherever it lies."""
    INLINED.add(function)
    return function


def asked_now(function: F) -> F:
    """Have the translator call a function on its own values, in place of inlining it."""
    ASKED_NOW.add(function)
    return function


def asked_of_each(function: F) -> F:
    """As `asked_now`, for a test of one value, which the strategy may pick from several in play."""
    ASKED_OF_EACH.add(function)
    return asked_now(function)


@asked_now
def is_lazy(value: Any) -> bool:
    """Whether this is an iterator whose loop can be fused."""
    return isinstance(value, Lazy)


@asked_now
def is_variable(value: Any) -> bool:
    """Whether only compiled code will know this value."""
    return isinstance(value, Variable)


@asked_now
def is_tuple(value: Any) -> bool:
    """Whether this is a tuple whose length is known."""
    return isinstance(value, tuple)


@asked_now
def is_tuple_of_objects(value: Any) -> bool:
    """Whether this is a tuple of things that no list of compiled code could hold."""
    return isinstance(value, tuple | list) and not is_data(list(value))


@asked_now
def is_missing(value: Any) -> bool:
    """Whether an argument was left out, where None would be a value."""
    return value is ...


def each_of(function: Any, items: Any) -> Any:
    """A tuple of a function's results, for a tuple whose length is known."""
    return (function(items[0]), *each_of(function, items[1:])) if items else ()


native = asked_now(Native)
