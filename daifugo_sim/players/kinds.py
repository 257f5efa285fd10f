"""What kind of play some cards are, whether they come as a move or as a bare bitboard.

The engine's functions of the same names read a move's upper bits, which a bitboard lacks. These are
written to cost a move next to nothing more, in compiled code and outside it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba.core import types
from numba.extending import overload

from daifugo_sim.core.cards import CLUBS, DECK, JOKER, RANKS, REAL, THREES, column
from daifugo_sim.core.moves import RANK_SHIFT, SEQUENCE, Move, has_joker, size
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import INLINED, JITABLE, F, jitable

T = TypeVar("T")


@jitable
def _rank(move: Move) -> int:
    return where(move & ~DECK, move >> RANK_SHIFT, lowest_index(move) >> 2) & 15


@jitable
def _is_sequence(move: Move) -> bool:
    if not 0 < move & ~THREES <= DECK:  # true of nearly every move, so the branch is foreseen
        return move & SEQUENCE != 0
    length = size(move)
    return 3 <= length <= RANKS and not move & REAL & ~(column(length) << lowest_index(move))


@jitable
def _is_group(move: Move) -> bool:
    suits = (move & REAL) >> (lowest_index(move) & 60)  # and above those, any other rank
    return (move & DECK != 0) & (suits + has_joker(move) < 16)


def _compiled_for_each(one: Callable[[Move], Any]) -> Callable[[F], F]:
    """Compile the decorated function as `one`, which an array gets for each of its values."""

    def decorate(function: F) -> F:
        @overload(function, jit_options=INLINED, strict=False)
        def compiled(move: Any) -> Any:
            if isinstance(move, types.Array):
                return lambda move: np.array([one(x) for x in move.ravel()]).reshape(move.shape)
            return lambda move: one(move)

        JITABLE.add(function)
        return function

    return decorate


def _for_each(one: Callable[[Move], T], moves: Any, if_ranked: T) -> T:
    """In Python: `if_ranked`, which is right for moves, unless there is a bitboard among them."""
    if not isinstance(moves, np.ndarray):
        return one(int(moves)) if THREES < moves <= DECK else if_ranked
    has_bitboard = ((moves > THREES) & (moves <= DECK)).any()
    return cast(T, np.vectorize(one)(moves)) if has_bitboard else if_ranked


@_compiled_for_each(_rank)
def rank(move: Move) -> int:
    """A play's rank, or a sequence's lowest: 0 for a 3, up to 12 for a 2, 13 for the lone joker.

    A bitboard has the rank of its lowest card.
    """
    if type(move) is int and move > DECK:  # the usual case, with no further call
        return move >> RANK_SHIFT & 15
    return _for_each(_rank, move, move >> RANK_SHIFT & 15)


@jitable
def strength(move: Move, inverted: int) -> int:
    """That rank's strength in the given order, from 0 to 13 for the lone joker; -1 for the pass."""
    own = rank(move)
    return where(move, where((inverted != 0) & (own != RANKS), RANKS - 1 - own, own), -1)


@_compiled_for_each(_is_sequence)
def is_sequence(move: Move) -> bool:
    """Whether a move, or a bitboard, is a sequence."""
    return _for_each(_is_sequence, move, move & SEQUENCE != 0)


@_compiled_for_each(_is_group)
def is_group(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group. A single card is one; the pass is not."""
    club = (move & -move & DECK) * 15 >> 3 & (CLUBS | JOKER)  # of the lowest card's rank
    return move & REAL < club * (16 - has_joker(move))  # with the joker, 15 would be five cards


@jitable
def is_revolution(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group of four, which flips the order."""
    return size(move) == 4 and is_group(move)
