"""Calling compiled code from Python, with a view.

numba takes several microseconds to type and unbox a `View`. These kernels take the view's memory
instead, which costs it a tenth of one, and make the view of that themselves.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import NDArray

from daifugo_sim.core.match.calling import VIEW, call_at
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.compiling import INLINED, JIT, kernel
from daifugo_sim.jit.opaque import lower_constructor_over_buffers
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.view.view import View

BYTES = numba.typeof(b"")


def view_over(seen: bytes, scratch: Any) -> View:
    """The view of the records in two buffers. Only compiled code calls this.

    Code that never touches the scratch may have None for it.
    """
    raise NotImplementedError


lower_constructor_over_buffers(view_over, VIEW)


@kernel
def _call_entry(address: int, seen: bytes, scratch: Any, moves: Moves, values: int) -> Move:
    return call_at(address, view_over(seen, scratch), moves, values)


def call_entry(address: int, view: View, moves: Moves, values: int) -> Move:
    """Call a compiled strategy from Python. The view may have any number of seats."""
    return _call_entry(address, view._bytes, view._scratch_words.words.obj, moves, values)


def _enter(address: int, seen: bytes, scratch: Any, others: tuple[Any, ...]) -> int:
    """Call the function at `address` with the view of two buffers, and the other arguments."""
    return call(address, view_over(seen, scratch), *others)


class _ViewKernel(SeparatelyCompiled):
    """A separately compiled function of a view, to which Python passes only the view's memory."""

    def ready(self) -> Callable[..., int]:
        return self._from_python if JIT else self.function

    @functools.cached_property
    def _from_python(self) -> Callable[..., int]:
        address = self.address
        others = types.Tuple(self._signature.args[1:])
        enter: Any = kernel(_enter)
        enter.compile((types.int64, BYTES, types.int64[::1], others))
        enter.disable_compile()  # so that no other types can reach the object code
        return lambda view, *rest: enter(address, view._bytes, view._scratch_words.words.obj, rest)


def separate_view_kernel(*others: Any) -> Callable[[Callable[..., int]], SeparatelyCompiled]:
    """As `separate_kernel`, for a function of a view and of arguments with these types."""

    def decorate(function: Callable[..., int]) -> SeparatelyCompiled:
        compiled = _ViewKernel(function, (VIEW, *others))
        return compiled.stand_for(compiled)

    return decorate


def as_values(parameters: Mapping[str, Any]) -> NDArray[np.float64]:
    """A strategy's parameters, as the array whose address an entry takes. It is never empty."""
    return np.array([*parameters.values(), 0], np.float64)


def as_moves(moves: Any) -> Moves:
    """Any list or array of moves, as the array that an entry takes."""
    return np.array(moves, np.int64)


def _as_moves(moves: Any) -> Any:
    """The body of `as_moves` in compiled code, chosen by the type of `moves`."""
    if moves == types.int64[::1]:
        return lambda moves: moves
    return lambda moves: np.array([move for move in moves], np.int64)  # noqa: C416


overload(as_moves, jit_options=INLINED, strict=False)(_as_moves)
