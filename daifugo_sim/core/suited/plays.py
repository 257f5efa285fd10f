"""Hands and plays in 16-bit words, and the way to and from bitboards.

A hand is a word for each suit, with bit n for rank n. The joker is bit 13 of the clubs, which is
where a bitboard has it too. A play is the ranks of its real cards, and a code:

    bit   13 … 10   9 … 6         5           4        3 … 0
          size      lowest rank   sequence?   joker?   suits of its real cards

The pass has code 0.
"""

from typing import NamedTuple

import numpy as np

from daifugo_sim.core.cards import CLUBS, JOKER, RANKS, REAL, Cards
from daifugo_sim.core.moves import RANK_SHIFT, SEQUENCE, Move, has_joker, is_sequence, rank, size
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

Suits = tuple[int, int, int, int]

EVERY_RANK = (1 << RANKS) - 1
EIGHT, JACK, JOKER_BIT = 1 << 5, 1 << 8, 1 << RANKS
WILD, RUN = 1 << 4, 1 << 5
LONE_JOKER_CODE = 1 << 10 | RANKS << 6 | WILD
SPADE_THREE_CODE = 1 << 10 | 8

# Where a suit's 14 bits lie, four apart at first, as neighbours close up into ever larger bunches.
_IN_TWOS, _IN_FOURS, _IN_EIGHTS = (
    sum(1 << 4 * (bit - bit % bunch) + bit % bunch for bit in range(RANKS + 1))
    for bunch in (2, 4, 8)
)


def _move_for(code: int) -> Move:
    """A group, or all of a sequence but its real cards."""
    kind = SEQUENCE if code & RUN else (code & 15) << 4 * (code >> 6) & REAL
    return kind | JOKER * bool(code & WILD) | code >> 6 << RANK_SHIFT


_MOVES = np.array([_move_for(code) for code in range(1024)])


class Play(NamedTuple):
    """A move."""

    ranks: int
    code: int


@jitable
def size_in(code: int) -> int:
    """How many cards a play has."""
    return code >> 10


@jitable
def rank_in(code: int) -> int:
    """A play's lowest rank."""
    return code >> 6 & 15


@jitable
def group_at(rank_bit: int, suits: int, wild: int) -> Play:
    """Some suits of one rank, with the joker if `wild` is 1."""
    code = popcount(suits) + wild << 10 | lowest_index(rank_bit) << 6 | wild << 4 | suits
    return Play(rank_bit, code)


@jitable
def sequence_over(run: int, real: int, suit_bit: int) -> Play:
    """A run of ranks in one suit, with the joker for a rank that `real` lacks."""
    code = popcount(run) << 10 | lowest_index(run) << 6 | RUN | suit_bit
    return Play(run & real, code | where(run & ~real, WILD, 0))


@jitable
def either(condition: int, yes: Play, no: Play) -> Play:
    """`where`, for plays."""
    return Play(where(condition, yes.ranks, no.ranks), where(condition, yes.code, no.code))


@jitable
def or_pass(condition: int, play: Play) -> Play:
    """The play where the condition holds, and the pass elsewhere."""
    return Play(where(condition, play.ranks, 0), where(condition, play.code, 0))


@jitable
def without(hand: Suits, play: Play) -> Suits:
    """A hand less a play."""
    return (
        hand[0] ^ where(play.code & 1, play.ranks, 0) ^ where(play.code & WILD, JOKER_BIT, 0),
        hand[1] ^ where(play.code & 2, play.ranks, 0),
        hand[2] ^ where(play.code & 4, play.ranks, 0),
        hand[3] ^ where(play.code & 8, play.ranks, 0),
    )


@jitable
def real_of(hand: Suits) -> Suits:
    """A hand less the joker."""
    return hand[0] & EVERY_RANK, hand[1], hand[2], hand[3]


@jitable
def apart_from(hand: Suits, some: Suits) -> Suits:
    """A hand less some of its cards."""
    return hand[0] ^ some[0], hand[1] ^ some[1], hand[2] ^ some[2], hand[3] ^ some[3]


@jitable
def suits_at(hand: Suits, rank_bit: int) -> int:
    """The suits in which a hand has a rank, as four bits."""
    clubs, diamonds = where(hand[0] & rank_bit, 1, 0), where(hand[1] & rank_bit, 2, 0)
    return clubs | diamonds | where(hand[2] & rank_bit, 4, 0) | where(hand[3] & rank_bit, 8, 0)


@jitable
def multiples(real: Suits) -> Suits:
    """The ranks that are held at least once, twice, three times and four times."""
    low, both_low = real[0] | real[1], real[0] & real[1]
    high, both_high = real[2] | real[3], real[2] & real[3]
    twice = both_low | both_high | low & high
    return low | high, twice, both_low & high | both_high & low, both_low & both_high


@jitable
def _squeezed(cards: Cards) -> int:
    """The ranks of a bitboard's clubs, and the joker."""
    bits = cards & (CLUBS | JOKER)
    bits = (bits | bits >> 3) & _IN_TWOS
    bits = (bits | bits >> 6) & _IN_FOURS
    bits = (bits | bits >> 12) & _IN_EIGHTS
    return (bits | bits >> 24) & (EVERY_RANK | JOKER_BIT)


@jitable
def by_suit(cards: Cards) -> Suits:
    """A bitboard as a hand. This and the next two are for plain integers."""
    return _squeezed(cards), _squeezed(cards >> 1), _squeezed(cards >> 2), _squeezed(cards >> 3)


@jitable
def play_of(move: Move) -> Play:
    """A move as a play."""
    real, lowest = move & REAL, rank(move)
    code = size(move) << 10 | lowest << 6 | where(has_joker(move), WILD, 0)
    if is_sequence(move):
        suit = lowest_index(real) & 3
        return Play(_squeezed(real >> suit), code | RUN | 1 << suit)
    return Play(1 << lowest, code | real >> 4 * lowest)


@jitable
def move_of(play: Play) -> Move:
    """A play as a move."""
    move = int(_MOVES[play.code & 1023])
    if play.code & RUN:
        for each in range(RANKS):
            move |= (play.ranks >> each & 1) * (play.code & 15) << 4 * each
    return move
