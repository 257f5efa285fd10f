"""Helpers for strategies. All work in compiled code and outside it, and there on whole arrays too.

One value is first made a Python `int`, by `operator.index`, the quickest way. NumPy's scalars are
slower, and give NumPy's bools, whose sum is an OR.
"""

from collections.abc import Callable
from operator import index
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import NDArray

from daifugo_sim.arrays import ONE, like, words_of
from daifugo_sim.core import moves
from daifugo_sim.core.cards import (
    CARDS,
    EIGHTS,
    JOKERS,
    RANKS,
    REAL,
    Cards,
    jokers_in,
    jokers_of,
    suits_of,
)
from daifugo_sim.core.moves import Move, declared
from daifugo_sim.errors import InputError
from daifugo_sim.jit.bits import popcount
from daifugo_sim.jit.compiling import JITABLE, compiled_as, jitable
from daifugo_sim.jit.elementwise import for_each
from daifugo_sim.notation import cards as text

_NIBBLES = 4 * np.arange(RANKS + 1)
_BITS_IN_NIBBLE = np.array([nibble.bit_count() for nibble in range(16)], np.int64)


@compiled_as(moves.cards)
def cards(move: Move) -> Cards:
    """The cards of a move, as a bitboard."""
    return (index(move) if isinstance(move, ONE) else move) & CARDS


@compiled_as(moves.has_joker)
def has_joker(move: Move) -> bool:
    """Whether a move, or a bitboard, holds a joker."""
    return ((index(move) if isinstance(move, ONE) else move) & JOKERS) != 0


@compiled_as(moves.has_eight)
def has_eight(move: Move) -> bool:
    """Whether a move, or a bitboard, holds a real 8. As a rule, such a play clears the table."""
    return ((index(move) if isinstance(move, ONE) else move) & EIGHTS) != 0


@compiled_as(moves.size)
def size(move: Move) -> int:
    """How many cards a move, or a bitboard, holds."""
    if isinstance(move, ONE):
        return (index(move) & CARDS).bit_count()
    return cast(int, for_each(moves.size, move))


@jitable
def _count_at(cards: Cards, rank: int) -> int:
    """How many cards of a rank a bitboard holds. The rank is not checked."""
    mask = -1 if rank == RANKS else 15  # the jokers' bits do not lie in one nibble
    return popcount(((cards & CARDS) >> (4 * rank)) & mask)


def _count_rank(cards: Cards, rank: int) -> int:
    if not 0 <= rank <= RANKS:
        raise IndexError("a rank is from 0 to 13")
    return _count_at(cards, rank)


@compiled_as(_count_rank)
def count_rank(cards: Cards, rank: int) -> int:
    """How many cards of a rank (0 to 12, or 13 for jokers) a bitboard or a move holds."""
    if isinstance(cards, ONE) and isinstance(rank, ONE):
        return _count_rank(index(cards), index(rank))
    if not np.isin(rank, range(RANKS + 1)).all():
        raise IndexError("a rank is from 0 to 13")
    return cast(int, for_each(_count_at, cards, rank))


def _rank_counts(cards: Cards) -> NDArray[np.int64]:
    counts = np.empty(RANKS + 1, np.int64)
    for rank in range(RANKS + 1):
        counts[rank] = _count_at(cards, rank)
    return counts


@compiled_as(_rank_counts)
def rank_counts(cards: Cards) -> NDArray[np.int64]:
    """A new array of 14 counts by rank, with the jokers last. Many hands get a row each."""
    if isinstance(cards, ONE):
        counts: NDArray[np.int64] = _BITS_IN_NIBBLE[((index(cards) & REAL) >> _NIBBLES) & 15]
        counts[RANKS] = jokers_in(index(cards))
        return counts
    counts = for_each(_count_at, words_of(cards)[..., None], np.arange(RANKS + 1))
    return cast(NDArray[np.int64], like((cards,), counts))


def _suits(move: Move) -> int:
    return suits_of(move & REAL) | declared(max(0, move))


@compiled_as(_suits)
def suits(move: Move) -> int:
    """The suits in a move or a bitboard, as four bits with clubs lowest. A declared one counts."""
    return _suits(index(move)) if isinstance(move, ONE) else for_each(_suits, move)


@jitable
def _add_cards(cards: Cards, more: Cards) -> Cards:
    return ((cards | more) & REAL) | jokers_of(jokers_in(cards) + jokers_in(more))


@compiled_as(_add_cards)
def add_cards(cards: Cards, more: Cards) -> Cards:
    """The cards of two bitboards or moves together. Unlike `|`, it adds their jokers."""
    if isinstance(cards, ONE) and isinstance(more, ONE):
        return _add_cards(index(cards), index(more))
    return cast(int, for_each(_add_cards, cards, more))


@jitable
def _remove_cards(cards: Cards, some: Cards) -> Cards:
    return (cards & ~some & REAL) | jokers_of(max(0, jokers_in(cards) - jokers_in(some)))


@compiled_as(_remove_cards)
def remove_cards(cards: Cards, some: Cards) -> Cards:
    """A bitboard or a move without those of `some` that it holds, jokers counted one by one."""
    if isinstance(cards, ONE) and isinstance(some, ONE):
        return _remove_cards(index(cards), index(some))
    return cast(int, for_each(_remove_cards, cards, some))


def _constant(argument: Any, parse: Callable[..., int]) -> str | None:
    """The text of a literal, from its numba type. An argument that was left out gives None."""
    if argument is None or isinstance(argument, types.NoneType | types.Omitted):
        return None
    if not isinstance(argument, types.StringLiteral):
        raise numba.TypingError(f"in compiled code, {parse.__name__} takes constant text")
    return str(argument.literal_value)


def _fold_constant_text(parse: Callable[..., int]) -> None:
    """Let compiled code call a parser on constant text, which is parsed as it compiles."""

    def implement(written: Any, rules: Any = None) -> Any:
        card_text = _constant(written, parse)
        rules_text = _constant(rules, parse)
        try:
            value = parse(card_text, rules_text) if rules_text else parse(card_text)
        except InputError as error:
            raise numba.TypingError(f"bad card text: {error}") from None
        return lambda written, rules=None: value

    overload(parse, prefer_literal=True, strict=False)(implement)
    JITABLE.add(parse)


def _format_in_python(format_: Callable[[int], str]) -> None:
    """Let compiled code call a formatter, by stepping out to Python for it.

    Compiled string building would take seconds to compile.
    """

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
