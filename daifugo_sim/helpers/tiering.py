"""Helpers of a view and some integers, which run compiled once Python has called them often.

At first a helper is plain Python, so one call in a notebook waits for no compiler. Then it is
separately compiled, since a kernel that calls separately compiled code could not be kept on disk.
Two kernels call all these helpers by address: one for a number, and one for an array of moves.
"""

import functools
import inspect
from collections.abc import Callable
from operator import index
from typing import Any, cast

import numpy as np
from numba import types

from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.helpers.arguments import check
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.compiling import F, compiled_as, entry_point, jitable, kernel
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.jit.tiers import may_compile, staying_uncompiled
from daifugo_sim.view.calls import BYTES, view_over
from daifugo_sim.view.view import View

PLAIN_CALLS = 100

_WORDS = 4  # the integers that follow the view. A helper with fewer is passed zeros
_Words = tuple[int, int, int, int]

# Python binds a function's own parameters far faster than a wrapper could bind *args and
# **kwargs, so each helper's front is made from text. `index` refuses all but integers.
_FRONT = """
def front({parameters}):
    if helper.address and type(view) is View:
        try:
            return {result}(helper.enter(helper.address, view._bytes, {words}))
        except (TypeError, OverflowError):
            pass  # the plain way says what is wrong
    return helper.plainly({parameters})
"""


@kernel
def _enter_for_number(address: int, seen: bytes, a: int, b: int, c: int, d: int) -> int:
    return call(address, view_over(seen, None), (a, b, c, d))


@kernel
def _enter_for_moves(address: int, seen: bytes, a: int, b: int, c: int, d: int) -> Moves:
    workspace = np.empty(MAX_MOVES, np.int64)
    found = np.empty(call(address, view_over(seen, None), (a, b, c, d), workspace), np.int64)
    _copy(workspace, found, len(found))
    return found


@jitable
def _copy(source: Moves, target: Moves, count: int) -> int:
    for place in range(count):  # a slice's assignment takes seconds to compile
        target[place] = source[place]
    return count


def _flag(value: Any) -> int:
    """A truth value or an integer, as an `int`. `index` alone refuses NumPy's bools."""
    return int(value) if type(value) is np.bool_ else index(value)


class Helper:
    """The two ways to run a helper from Python. `address` is 0 until it is compiled."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.signature = function, inspect.signature(function)
        self.address, self.calls = 0, 0
        self.enter: Callable[..., Any] | None = None

    def plainly(self, view: View, *arguments: Any) -> Any:
        """Check the arguments and run it uncompiled. Compile it for the next call if that pays."""
        check(self.function, zip(self.signature.parameters, (view, *arguments), strict=True))
        if may_compile() and not self.address:
            self.calls += 1
            if self.calls > PLAIN_CALLS:
                self.compile()
        with staying_uncompiled():  # the helpers that it calls will be compiled into it
            return self.function(view, *map(int, arguments))

    def compile(self) -> None:
        """Compile it, or load it from the disk."""
        function = jitable(self.function)
        count = len(self.signature.parameters) - 1  # those after the view

        def for_number(view: View, words: _Words) -> int:
            return int(function(view, *words[:count]))

        def for_moves(view: View, words: _Words, workspace: Moves) -> int:
            found = function(view, *words[:count])
            return _copy(found, workspace, len(found))

        gives_moves = self.signature.return_annotation is Moves
        adapter: Any = for_moves if gives_moves else for_number
        adapter.__module__ = function.__module__  # whose sources are the key on disk
        adapter.__name__ = adapter.__qualname__ = f"{function.__name__}_for_python"
        kinds = VIEW, types.UniTuple(types.int64, _WORDS), *[types.int64[::1]] * gives_moves
        enter = _enter_for_moves if gives_moves else _enter_for_number
        self.enter = entry_point(enter, types.int64, BYTES, *[types.int64] * _WORDS)
        # The address is set last, as another thread may be calling.
        self.address = SeparatelyCompiled(adapter, kinds).address


HELPERS: dict[str, Helper] = {}
"""Every function under `view_helper`, by name."""


def view_helper(function: F) -> F:
    """Make a helper `jitable`. From Python it is checked, and is compiled once called often.

    It takes a view and up to four integers or flags, and returns an `int`, a `bool` or `Moves`. It
    must leave the view's memory and random stream alone.
    """
    helper = HELPERS[function.__name__] = Helper(function)
    parameters = helper.signature.parameters
    words = [
        f"flag({name})" if each.annotation is bool else f"index({name})"
        for name, each in list(parameters.items())[1:]
    ]
    source = _FRONT.format(
        parameters=", ".join(parameters),
        words=", ".join(words + ["0"] * (_WORDS - len(words))),
        result="bool" if helper.signature.return_annotation is bool else "",
    )
    scope: dict[str, Any] = {"helper": helper, "View": View, "index": index, "flag": _flag}
    exec(compile(source, f"<{function.__name__}>", "exec"), scope)
    front = functools.wraps(function)(scope["front"])
    scope["front"].__defaults__ = function.__defaults__
    return compiled_as(function)(cast(F, front))
