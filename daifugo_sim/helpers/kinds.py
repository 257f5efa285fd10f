"""What kind of play some cards are, whether they come as a move or as a bare bitboard.

The engine's functions of the same names read a move's upper bits, which a bitboard lacks. These are
written to cost a move next to nothing more, in compiled code and outside it. In Python they also
take whole arrays, and give a Python `int` or `bool` for one value.
"""

from collections.abc import Callable
from operator import index
from typing import Any, cast

import numpy as np
from numba import types
from numba.extending import overload

from daifugo_sim.arrays import ONE, is_many
from daifugo_sim.core.cards import CARDS, CLUBS, JOKER, RANKS, REAL, THREES, column
from daifugo_sim.core.moves import RANK_SHIFT, SEQUENCE, Move, size
from daifugo_sim.core.moves import rank as rank_of_move
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import INLINED, JITABLE, F, compiled_as, jitable
from daifugo_sim.jit.elementwise import for_each

_UPPER = ~CARDS  # the bits that only a move has. Python reads those at once, with no further call


@jitable
def _reads_as_move(move: Move) -> bool:
    """Whether a value's upper bits can be trusted: it has some, or it is only 3s, which need none.

    It is true of every move, so a branch on it is well predicted.
    """
    return ((move & ~CARDS) != 0) | ((move & ~THREES) == 0)


@jitable
def _rank(move: Move) -> int:
    if _reads_as_move(move):
        return rank_of_move(move)
    return lowest_index(move | JOKER) >> 2


@jitable
def _is_sequence(move: Move) -> bool:
    if _reads_as_move(move):
        return (move & SEQUENCE) != 0
    length = size(move)
    fits = 3 <= length <= RANKS and popcount(move & REAL) >= 2
    # All the real cards must lie in the run of that length which starts at the lowest of them.
    return fits and not (move & REAL & ~(column(length) << lowest_index(move)))


@jitable
def _may_be_so_large(move: Move) -> bool:
    """Whether cards of one rank are few enough to be a group.

    A move of five or six is a group under some rules. A bare bitboard is judged as by P1.
    """
    beyond_four = move & (move - 1)  # each such step clears the lowest bit
    for _ in range(3):
        beyond_four = beyond_four & (beyond_four - 1)
    return (beyond_four == 0) | ((move & (THREES | ~CARDS)) != 0)


@jitable
def _is_group(move: Move) -> bool:
    # With the lowest card's nibble shifted to the bottom, any other rank makes it 16 or more.
    suits = (move & REAL) >> (lowest_index(move) & 60)
    return ((move & CARDS) != 0) & (suits < 16) & _may_be_so_large(move)


def _compiled_for_each(one: Callable[[Move], Any]) -> Callable[[F], F]:
    """Compile the decorated function as `one`, which an array gets for each of its values."""

    def decorate(function: F) -> F:
        def compiled(move: Any) -> Any:
            if isinstance(move, types.Array):
                return lambda move: np.array([one(x) for x in move.ravel()]).reshape(move.shape)
            return lambda move: one(move)

        overload(function, jit_options=INLINED, strict=False)(compiled)
        JITABLE.add(function)
        return function

    return decorate


@_compiled_for_each(_rank)
def rank(move: Move) -> int:
    """A play's rank, or a sequence's lowest: 0 for a 3, up to 12 for a 2, 13 for jokers alone.

    A bitboard has the rank of its lowest card. Under `uecda`, the place below the 3 has rank -1.
    """
    if not isinstance(move, ONE):
        return cast(int, for_each(_rank, move))
    move = index(move)
    if move & _UPPER or move <= THREES:  # `_reads_as_move` and `moves.rank`, without the calls
        return (((move >> RANK_SHIFT) + 1) & 15) - 1
    return _rank(move)


def _strength(move: Move, inverted: int) -> int:
    own = rank(move)
    return where(move, where((inverted != 0) & (own != RANKS), RANKS - 1 - own, own), -1)


@compiled_as(_strength)
def strength(move: Move, inverted: int) -> int:
    """A play's strength in the given order, from 0 to 13 for jokers alone; -1 for the pass."""
    if not isinstance(move, ONE) or (type(inverted) is not bool and is_many(inverted)):
        return cast(int, for_each(_strength, move, inverted))
    if not move:
        return -1
    own = rank(index(move))
    return RANKS - 1 - own if inverted != 0 and own != RANKS else own


@_compiled_for_each(_is_sequence)
def is_sequence(move: Move) -> bool:
    """Whether a move, or a bitboard, is a sequence."""
    if not isinstance(move, ONE):
        return cast(bool, for_each(_is_sequence, move))
    move = index(move)
    return (move & SEQUENCE) != 0 if move & _UPPER or move <= THREES else _is_sequence(move)


@_compiled_for_each(_is_group)
def is_group(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group. A single card is one; the pass is not."""
    if not isinstance(move, ONE):
        return cast(bool, for_each(_is_group, move))
    move = index(move)
    real = move & REAL
    # Spread the lowest card over itself and the three bits below. Just one of those is a club,
    # and it is the club of that card's rank.
    club = (((real & -real) * 15) >> 3) & CLUBS
    one_rank = (move & CARDS) != 0 and (real < 16 * club or real == 0)
    return one_rank and ((move & _UPPER) != 0 or _may_be_so_large(move))


def _is_revolution(move: Move) -> bool:
    return size(move) >= 4 and is_group(move)


@compiled_as(_is_revolution)
def is_revolution(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group of four or more. `flips` knows the rules too."""
    if not isinstance(move, ONE):
        return cast(bool, for_each(_is_revolution, move))
    return (index(move) & CARDS).bit_count() >= 4 and is_group(move)
