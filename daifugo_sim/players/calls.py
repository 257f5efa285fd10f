"""Calling compiled code from Python, with a view.

numba takes several microseconds to type and unbox a `View`. These kernels take the view's memory
instead, which costs it a tenth of one, and make the view of that themselves.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import overload
from numpy.typing import NDArray

from daifugo_sim.core.calling import VIEW, VIEW_PARTS, call_at, emit_view, entry_for
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.alone import Alone
from daifugo_sim.jit.compiling import INLINED, JIT, kernel, twin_of
from daifugo_sim.players.view import View

BYTES = numba.typeof(b"")


def view_over(seen: bytes, scratch: Any) -> View:
    """The view of the records in two buffers. Only compiled code calls this.

    Code that never touches the scratch may have None for it.
    """
    raise NotImplementedError


@twin_of(view_over, lambda seen, scratch: VIEW(seen, scratch))
def _view_over(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def pointer(record: Any, kind: Any, buffer: Any) -> Any:
        if kind == types.none:
            return context.get_constant_null(record)
        data = context.make_array(kind)(context, builder, buffer).data
        return builder.bitcast(data, context.get_value_type(record))

    records = [*map(pointer, VIEW_PARTS.values(), signature.args, args)]
    return emit_view(context, builder, signature, records)


@kernel
def _call_entry(address: int, seen: bytes, scratch: Any, moves: Moves, values: int) -> Move:
    return call_at(address, view_over(seen, scratch), moves, values)


def call_entry(address: int, view: View, moves: Moves, values: int) -> Move:
    """Call a compiled strategy from Python. The view may have any number of seats."""
    return _call_entry(address, view._bytes, view._scratch_words.words.obj, moves, values)


def _enter(address: int, seen: bytes, scratch: Any, others: tuple[Any, ...]) -> int:
    return call(address, view_over(seen, scratch), *others)


class _AloneWithView(Alone):
    def ready(self) -> Callable[..., int]:
        return self._from_python if JIT else self.function

    @functools.cached_property
    def _from_python(self) -> Callable[..., int]:
        address, others = self.address, types.Tuple(self._signature.args[1:])
        enter: Any = kernel(_enter)
        enter.compile((types.int64, BYTES, types.int64[::1], others))
        enter.disable_compile()  # so that no other types can reach the unit
        return lambda view, *rest: enter(address, view._bytes, view._scratch_words.words.obj, rest)


def alone_with_view(*others: Any) -> Callable[[Callable[..., int]], Alone]:
    """As `alone`, for a function of a view and of arguments with these types."""
    return lambda function: (unit := _AloneWithView(function, (VIEW, *others))).stand_for(unit)


def as_values(parameters: Mapping[str, Any]) -> NDArray[np.float64]:
    """A strategy's parameters, as the array whose address an entry takes. It is never empty."""
    return np.array([*parameters.values(), 0], np.float64)


def as_moves(moves: Any) -> Moves:
    """Any list or array of moves, as the array that an entry takes."""
    return np.array(moves, np.int64)


@overload(as_moves, jit_options=INLINED, strict=False)
def _as_moves(moves: Any) -> Any:
    if moves == entry_for(VIEW).args[1]:
        return lambda moves: moves
    return lambda moves: np.array([move for move in moves], np.int64)  # noqa: C416
