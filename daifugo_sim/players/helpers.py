"""Helpers for strategies. All work in compiled code and outside it.

Those that share a name with one in `core.moves` are right for a bare bitboard too.
"""

import numbers
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import errors, types
from numba.extending import overload
from numpy.typing import NDArray

from daifugo_sim.core import moves
from daifugo_sim.core.cards import CLUBS, DECK, JOKER, RANKS, REAL, THREES, Cards, column, suits_of
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import InputError
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import INLINED, JITABLE, jitable
from daifugo_sim.notation import cards as text


@jitable
def _is_bare(cards: Cards) -> bool:
    """Whether these cards lack the rank that a move has. Threes alone have rank 0 in any case."""
    return (cards >> moves.RANK_SHIFT == 0) & ((cards & (REAL ^ THREES) != 0) | (cards == JOKER))


@jitable
def _with_rank(cards: Cards) -> Move:
    """A bitboard as a move, with the rank of its lowest card, marked if it is a sequence."""
    if not _is_bare(cards):
        return cards
    length = moves.size(cards)
    is_run = 3 <= length <= RANKS and not cards & REAL & ~(column(length) << lowest_index(cards))
    return moves.as_group(cards) | where(is_run, moves.SEQUENCE, 0)


def _as_moves(cards: Any) -> Any:
    """The same of one value, or of each in an array. Moves take only a branch that never varies."""
    if isinstance(cards, numbers.Integral):
        return _with_rank(int(cards))
    return np.frompyfunc(_with_rank, 1, 1)(cards).astype(int) if np.any(_is_bare(cards)) else cards


@overload(_as_moves, jit_options=INLINED, strict=False)
def _compiled_as_moves(cards: Any) -> Any:
    if isinstance(cards, types.Array):
        return lambda cards: np.array([_with_rank(x) for x in cards.ravel()]).reshape(cards.shape)
    return lambda cards: _with_rank(cards)


@jitable
def rank(move: Move) -> int:
    """A play's rank, or a sequence's lowest: 0 for a 3, up to 12 for a 2, 13 for the lone joker.

    A bitboard has the rank of its lowest card.
    """
    return moves.rank(_as_moves(move))


@jitable
def strength(move: Move, inverted: int) -> int:
    """That rank's strength in the given order, from 0 to 13 for the lone joker; -1 for the pass."""
    return moves.strength(_with_rank(move), inverted)


@jitable
def is_sequence(move: Move) -> bool:
    """Whether a move, or a bitboard, is a sequence."""
    return moves.is_sequence(_as_moves(move))


@jitable
def is_group(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group. A single card is one; the pass is not."""
    real = move & REAL
    ranks = (real | real >> 1 | real >> 2 | real >> 3) & CLUBS
    is_five = (real == 15 * ranks) & (real != 0) & moves.has_joker(move)
    return (move != moves.PASS) & (ranks & (ranks - 1) == 0) & (is_five == 0)


@jitable
def is_revolution(move: Move) -> bool:
    """Whether a move, or a bitboard, is a group of four, which flips the order."""
    return moves.size(move) == 4 and is_group(move)


@jitable
def count_rank(cards: Cards, rank: int) -> int:
    """How many cards of a rank (0 to 12, or 13 for the joker) a bitboard or a move holds."""
    if not 0 <= rank <= RANKS:
        raise IndexError("a rank is from 0 to 13")
    return popcount((cards & DECK) >> 4 * rank & 15)


@jitable
def rank_counts(cards: Cards) -> NDArray[np.int64]:
    """A new array of 14 counts by rank, with the joker last."""
    counts = np.empty(RANKS + 1, np.int64)
    for rank in range(RANKS + 1):
        counts[rank] = count_rank(cards, rank)
    return counts


@jitable
def suits(move: Move) -> int:
    """The suits of the real cards in a move or a bitboard, as four bits with clubs lowest."""
    return suits_of(move & REAL)


def _fold_constant_text(parse: Callable[[str], int]) -> None:
    def implement(written: Any) -> Any:
        if not isinstance(written, types.StringLiteral):
            raise errors.TypingError(f"in compiled code, {parse.__name__} takes constant text")
        try:
            value = parse(written.literal_value)
        except InputError as error:
            raise errors.TypingError(f"bad card text: {error}") from None
        return lambda written: value

    overload(parse, prefer_literal=True, strict=False)(implement)
    JITABLE.add(parse)


def _format_in_python(format_: Callable[[int], str]) -> None:
    """Compiled string building takes seconds to compile, so step out to Python for it."""

    def call(value: int) -> str:
        return format_(value)

    def implementation(value: int) -> str:
        with numba.objmode(written="unicode_type"):
            written = call(value)
        return written

    overload(format_, strict=False)(lambda value: implementation)
    JITABLE.add(format_)


_fold_constant_text(text.parse_cards)
_fold_constant_text(text.parse_move)
_format_in_python(text.format_cards)
_format_in_python(text.format_move)
