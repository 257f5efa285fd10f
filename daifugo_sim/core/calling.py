"""How the engine calls a compiled strategy: by address, so that each compiles alone."""

from collections.abc import Collection
from typing import Any

import numba
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.state import SCRATCH, SEEN, Record
from daifugo_sim.jit.addresses import calls_by_address
from daifugo_sim.jit.compiling import kernel, twin_of

TABLE, COUNTS, HISTORY, OWN = 1, 2, 4, 8
"""The parts of a view that the fast loop fills only for a strategy that reads them.

`TABLE` is the table beyond its top and its order. `COUNTS` is all that `match.show` works out,
`HISTORY` is the turns, and `OWN` is the scratch.
"""

MARKS = {TABLE: "table", COUNTS: "counts", HISTORY: "history", OWN: "own"}
VIEW_PARTS = {"seen": numba.from_dtype(SEEN), "scratch": numba.from_dtype(SCRATCH)}


class ViewType(types.Type):
    """A view in compiled code: two pointers, which a strategy cannot reach but through getters.

    Its tuples by seat have this many entries. That is all in which these types differ.
    """

    def __init__(self, seats: int) -> None:
        super().__init__(f"View of {seats} seats")
        self.seats = seats

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        """The engine takes any of them."""
        return Conversion.safe if other == VIEW else None


VIEW = ViewType(MAX_SEATS)
"""The view with room for any table, so that our own code compiles only once."""

lower_cast(ViewType, ViewType)(lambda context, builder, source, target, value: value)


@register_model(ViewType)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, list(VIEW_PARTS.items()))


def entry_for(view: ViewType) -> Any:
    """A strategy's way in: the view, the legal moves, and the address of its parameters' values."""
    return types.int64(view, types.int64[::1], types.int64)


def reads_of(marks: Collection[str]) -> int:
    """The parts that are read by code with these marks."""
    return sum(part for part, mark in MARKS.items() if mark in marks)


def view_of(seen: Record, scratch: Record) -> Any:
    """The view of these records, for `call_at`. A strategy in Python gets a `players.View`."""
    return seen, scratch


@twin_of(view_of, lambda seen, scratch: VIEW(seen, scratch))
def emit_view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The code that makes a view of its two records."""
    return cgutils.make_anonymous_struct(builder, args, context.get_value_type(VIEW))


def call_at(address: int, view: Any, moves: Moves, values: int) -> Move:
    """Call the entry at `address`."""
    return _enter(address, view[0], view[1], moves, values)


@kernel
def _enter(address: int, seen: Record, scratch: Record, moves: Moves, values: int) -> Move:
    return call_at(address, view_of(seen, scratch), moves, values)


calls_by_address(call_at, entry_for(VIEW))
