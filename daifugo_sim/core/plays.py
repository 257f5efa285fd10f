"""Hands and plays in 16-bit words, and the way to and from bitboards.

A hand is a word for each suit, with bit n for rank n. The clubs count the jokers from bit 13 up. A
play is the ranks of its real cards, any suit that its joker declares, and a code:

    bit   14 … 11   10 … 7        6           5 4      3 … 0
          size      lowest rank   sequence?   jokers   suits, any declared one too

The pass has code 0. The place below the 3 has rank 15.
"""

from typing import NamedTuple

import numpy as np

from daifugo_sim.core.cards import RANKS, REAL, Cards, jokers_in, jokers_of
from daifugo_sim.core.moves import (
    DECLARED_SHIFT,
    RANK_SHIFT,
    SEQUENCE,
    Move,
    declared,
    is_sequence,
    size,
)
from daifugo_sim.jit.bits import lowest_bit, lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

Suits = tuple[int, int, int, int]

EVERY_RANK = (1 << RANKS) - 1
WILD, RUN = 3 << 4, 1 << 6
LONE_JOKER_CODE = 1 << 11 | RANKS << 7 | 1 << 4
JOKER_PAIR_CODE = 2 << 11 | RANKS << 7 | 2 << 4
SPADE_THREE_CODE = 1 << 11 | 8


def _swap_for(low: int, high: int) -> tuple[int, int]:
    """The distance and the mask that move each bit to the index with these two digits swapped."""
    return (1 << high) - (1 << low), sum(1 << n for n in range(64) if n >> low & ~n >> high & 1)


# A card's index is its rank and then its suit. These put the suit first.
_SWAPS = tuple(_swap_for(*digits) for digits in ((0, 2), (1, 3), (2, 4), (3, 5)))


def _move_for(code: int) -> Move:
    """A group, or all of a sequence but its real cards."""
    kind = SEQUENCE if code & RUN else (code & 15) << 4 * (code >> 7) & REAL
    return kind | jokers_of(code >> 4 & 3) | code >> 7 << RANK_SHIFT


_MOVES = np.array([_move_for(code) for code in range(2048)])


class Play(NamedTuple):
    """A move in 16-bit words, so that it fits in lanes."""

    ranks: int
    code: int
    declared: int


@jitable
def size_in(code: int) -> int:
    """How many cards a play has."""
    return code >> 11


@jitable
def rank_in(code: int) -> int:
    """A play's lowest rank."""
    return code >> 7 & 15


@jitable
def place_in(code: int) -> int:
    """A play's lowest place: 0 is below the 3, and 14 is above the 2."""
    return rank_in(code) + 1 & 15


@jitable
def plain_play(ranks: int, code: int) -> Play:
    """A play that declares no suit."""
    return Play(ranks, code, code & 0)


@jitable
def group_at(rank_bit: int, suits: int, wild: int, open_suits: int) -> Play:
    """Some suits of one rank, with `wild` jokers. One declares the first open suit that is left."""
    suit_bit = where(wild, lowest_bit(open_suits & ~suits), 0)
    code = popcount(suits) + wild << 11 | lowest_index(rank_bit) << 7 | wild << 4 | suits
    return Play(rank_bit, code | suit_bit, suit_bit)


@jitable
def sequence_over(run: int, real: int, suit_bit: int, three: int) -> Play:
    """A run in one suit, with jokers for what `real` lacks. Both have the 3 at bit `three`."""
    code = popcount(run) << 11 | (lowest_index(run) - three & 15) << 7 | RUN | suit_bit
    return plain_play((run & real) >> three, code | popcount(run & ~real) << 4)


@jitable
def either(condition: int, yes: Play, no: Play) -> Play:
    """`where`, for plays."""
    ranks, code = where(condition, yes.ranks, no.ranks), where(condition, yes.code, no.code)
    return Play(ranks, code, where(condition, yes.declared, no.declared))


@jitable
def either_hand(condition: int, yes: Suits, no: Suits) -> Suits:
    """`where`, for hands."""
    clubs, diamonds = where(condition, yes[0], no[0]), where(condition, yes[1], no[1])
    return clubs, diamonds, where(condition, yes[2], no[2]), where(condition, yes[3], no[3])


@jitable
def or_pass(condition: int, play: Play) -> Play:
    """The play where the condition holds, and the pass elsewhere."""
    return either(condition, play, Play(0, 0, 0))


@jitable
def cards_in(play: Play) -> Suits:
    """A play's cards, as a hand."""
    suits = play.code ^ play.declared
    return (
        where(suits & 1, play.ranks, 0) | ((play.code & WILD) << RANKS - 4),
        where(suits & 2, play.ranks, 0),
        where(suits & 4, play.ranks, 0),
        where(suits & 8, play.ranks, 0),
    )


@jitable
def real_of(hand: Suits) -> Suits:
    """A hand less its jokers."""
    return hand[0] & EVERY_RANK, hand[1], hand[2], hand[3]


@jitable
def subtract_suits(hand: Suits, some: Suits) -> Suits:
    """A hand less some of its cards."""
    return hand[0] - some[0], hand[1] - some[1], hand[2] - some[2], hand[3] - some[3]


@jitable
def count_cards(hand: Suits, ranks: int = EVERY_RANK) -> int:
    """How many of a hand's cards are jokers, or have one of these ranks."""
    count = hand[0] >> RANKS
    for suit in range(4):
        count += popcount(hand[suit] & ranks)
    return count


@jitable
def any_suit(words: Suits) -> int:
    """The ranks that are in any of four words."""
    return words[0] | words[1] | words[2] | words[3]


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
def _suit_by_suit(real: Cards) -> int:
    """Real cards with 16 bits for each suit: the bitboard transposed, by four delta swaps."""
    for distance, mask in _SWAPS:
        moved = (real ^ real >> distance) & mask
        real ^= moved | moved << distance
    return real


@jitable
def by_suit(cards: Cards) -> Suits:
    """A bitboard as a word for each suit. It is for plain integers, not lanes."""
    words = _suit_by_suit(cards & REAL)
    clubs = words & EVERY_RANK | jokers_in(cards) << RANKS
    return clubs, words >> 16 & EVERY_RANK, words >> 32 & EVERY_RANK, words >> 48


@jitable
def play_of(move: Move) -> Play:
    """A move as a `Play`. It is for plain integers, not lanes."""
    real, lowest = move & REAL, move >> RANK_SHIFT & 15
    code = size(move) << 11 | lowest << 7 | jokers_in(move) << 4
    if is_sequence(move):
        suit = lowest_index(real) & 3
        return plain_play(_suit_by_suit(real) >> 16 * suit, code | RUN | 1 << suit)
    code |= real >> 4 * lowest | declared(move)
    return Play(where(real, 1 << lowest, 0), code, declared(move))


@jitable
def move_of(play: Play) -> Move:
    """A `Play` as a move. It is for plain integers, not lanes."""
    move = int(_MOVES[(play.code ^ play.declared) & 2047]) | play.declared << DECLARED_SHIFT
    if play.code & RUN:
        for each in range(RANKS):
            move |= (play.ranks >> each & 1) * (play.code & 15) << 4 * each
    return move
