"""How the engine calls a compiled strategy: by address, so that each compiles separately."""

from collections.abc import Collection
from typing import Any

import numba
from numba import types

from daifugo_sim.core.match.memory import SCRATCH, SEEN
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.addresses import calls_by_address
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.jit.opaque import Opaque, lower_constructor
from daifugo_sim.jit.records import Record

TABLE, COUNTS, HISTORY, OWN = 1, 2, 4, 8
"""The parts of a view that the lanes fill only for a strategy that reads them.

`TABLE` is the table beyond its top and its order. `COUNTS` is all that `show` works out,
`HISTORY` is the turns, and `OWN` is the scratch.
"""

USAGE_FLAGS = {TABLE: "table", COUNTS: "counts", HISTORY: "history", OWN: "own"}


class ViewType(Opaque):
    """A view in compiled code: two pointers, which a strategy cannot reach but through getters.

    Its tuples by seat have this `length`. That is all in which these types differ.
    """

    RECORDS = {"seen": numba.from_dtype(SEEN), "scratch": numba.from_dtype(SCRATCH)}  # noqa: RUF012

    def __init__(self, seats: int) -> None:
        super().__init__(f"View of {seats} seats")
        self.length = seats

    def serves_as(self, other: Any) -> bool:
        """The engine takes a view of any length."""
        return bool(other == VIEW)


VIEW = ViewType(MAX_SEATS)
"""The view with room for six seats, so that our own code compiles only once."""


def entry_for(view: ViewType) -> Any:
    """A strategy's way in: the view, the legal moves, and the address of its parameters' values."""
    return types.int64(view, types.int64[::1], types.int64)


def reads_of(flags: Collection[str]) -> int:
    """The parts that are read by code with these usage flags."""
    return sum(part for part, flag in USAGE_FLAGS.items() if flag in flags)


def view_of(seen: Record, scratch: Record) -> Any:
    """The view of these records, for `call_at`. A strategy in Python gets a `View`."""
    return seen, scratch


lower_constructor(view_of, VIEW)


def call_at(address: int, view: Any, moves: Moves, values: int) -> Move:
    """Call the entry at `address`."""
    return _enter(address, view[0], view[1], moves, values)


@kernel
def _enter(address: int, seen: Record, scratch: Record, moves: Moves, values: int) -> Move:
    return call_at(address, view_of(seen, scratch), moves, values)


calls_by_address(call_at, entry_for(VIEW))
