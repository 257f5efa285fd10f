"""How the engine calls a compiled strategy: by address, so that each compiles separately.

A strategy's *entry* has the loop over a set of decisions compiled into it. So the lanes make one
call for all that wait for a strategy, and the strategy is inlined in that loop.
"""

import functools
from collections.abc import Callable, Collection
from typing import Any

import numba
import numpy as np
from numba import types

from daifugo_sim.core.match.memory import SCRATCH, SEEN
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.addresses import array_at, call, place_of
from daifugo_sim.jit.compiling import compiled_as, jitable, kernel
from daifugo_sim.jit.opaque import (
    Opaque,
    lower_addresses,
    lower_constructor,
    lower_constructor_at_addresses,
)
from daifugo_sim.jit.records import Record, on_stack, record_type

TABLE, COUNTS, HISTORY, OWN = 1, 2, 4, 8
"""The parts of a view that the lanes fill only for a strategy that reads them.

`TABLE` is the table beyond its top and its order. `COUNTS` is all that `show` works out,
`HISTORY` is the turns, and `OWN` is the scratch.
"""

USAGE_FLAGS = {TABLE: "table", COUNTS: "counts", HISTORY: "history", OWN: "own"}


class ViewType(Opaque):
    """A view in compiled code: two pointers, which a strategy cannot reach but through getters.

    Its tuples by seat have this `length`. The view of an imagined hand also has owners.
    """

    RECORDS = {"seen": numba.from_dtype(SEEN), "scratch": numba.from_dtype(SCRATCH)}  # noqa: RUF012

    def __init__(self, seats: int, owners: int = 0) -> None:
        super().__init__(f"View of {seats} seats", owners)
        self.length = seats

    def serves_as(self, other: Any) -> bool:
        """The engine takes a view of any length."""
        return bool(other == VIEW)


VIEW = ViewType(MAX_SEATS)
"""The view with room for six seats, so that our own code compiles only once."""


QUESTION = record_type(
    *("seen", "scratch"),  # the addresses of a view's records
    *("moves", "count"),  # the address of the legal moves, and how many they are
    "values",  # the address of the values of the strategy's parameters
    "answer",
)
"""One decision, as a strategy's entry is given it."""

ENTRY = types.int64(types.int64, types.int64)
"""A strategy's way in. It gets the address of an array of questions, and the set to answer."""


def reads_of(flags: Collection[str]) -> int:
    """The parts that are read by code with these usage flags."""
    return sum(part for part, flag in USAGE_FLAGS.items() if flag in flags)


def view_of(seen: Record, scratch: Record) -> Any:
    """The view of these records, for `call_at`. A strategy in Python gets a `View`."""
    return seen, scratch


lower_constructor(view_of, VIEW)


@functools.cache
def viewer_for(seats: int) -> Callable[[int, int], Any]:
    """A function for compiled code that makes a view of so many seats from two addresses."""

    def view_at(seen: int, scratch: int) -> Any:
        raise NotImplementedError

    lower_constructor_at_addresses(view_at, ViewType(seats))
    return view_at


_view_at = viewer_for(MAX_SEATS)


def _addresses_in(view: Any) -> tuple[int, int]:
    """The addresses of a view's records. Only compiled code calls this."""
    raise NotImplementedError


lower_addresses(_addresses_in)


@jitable
def question_at(questions: int, index: int) -> Record:
    """One of the questions that an entry is given."""
    return array_at(questions, QUESTION, 64)[index & 63]


@jitable
def view_for(question: Record) -> Any:
    """A question's view, with room for six seats."""
    return _view_at(question.seen, question.scratch)


@jitable
def moves_in(question: Record) -> Moves:
    """A question's legal moves."""
    moves: Moves = array_at(question.moves, np.int64, question.count)
    return moves


@jitable
def pose(question: Record, view: Any, moves: Moves, values: int) -> None:
    """Fill in a question."""
    question.seen, question.scratch = _addresses_in(view)
    question.moves, question.count, question.values = place_of(moves), len(moves), values


def _ask_alone(address: int, view: Any, moves: Moves, values: int) -> Move:
    question = on_stack(QUESTION)
    pose(question, view, moves, values)
    call(address, place_of(question), 1)
    return int(question.answer)


@compiled_as(_ask_alone)
def call_at(address: int, view: Any, moves: Moves, values: int) -> Move:
    """Put one question to the entry at `address`."""
    return _enter(address, view[0], view[1], moves, values)


@kernel
def _enter(address: int, seen: Record, scratch: Record, moves: Moves, values: int) -> Move:
    return call_at(address, view_of(seen, scratch), moves, values)
