"""Sets of cards as bitboards.

    bit     58   …   52   51 50 49 48   …   7  6  5  4    3  2  1  0
    card    JK       JK   2s 2h 2d 2c   …   4s 4h 4d 4c   3s 3h 3d 3c

A rank is a nibble, so a shift by 4 moves every card one rank within its suit.

Two jokers are alike, so one alone is always at bit 52, and `subtract` and `union` keep it so.
"""

from daifugo_sim.jit.bits import highest_index, lowest_bit, where
from daifugo_sim.jit.compiling import jitable

Cards = int

RANKS = 13
JOKER, SECOND_JOKER = 1 << 52, 1 << 58
JOKERS = JOKER | SECOND_JOKER
REAL = JOKER - 1
CARDS = JOKERS | REAL
CLUBS = REAL // 15
THREES = 15
EIGHTS = 15 << 4 * 5
SPADE_THREE = 1 << 3


@jitable
def jokers_in(cards: Cards) -> int:
    """How many jokers a bitboard or a move holds."""
    return (cards >> 52 & 1) + (cards >> 58 & 1)


@jitable
def jokers_of(count: int) -> Cards:
    """So many jokers: 0, 1 or 2."""
    return where(count, where(count > 1, JOKERS, JOKER), 0)


@jitable
def normalised(cards: Cards) -> Cards:
    """Some cards with a lone joker at its own bit, whichever of the two bits it had."""
    return where((cards & JOKERS) == SECOND_JOKER, cards ^ JOKERS, cards)


@jitable
def subtract(hand: Cards, some: Cards) -> Cards:
    """A hand without some of its cards."""
    return normalised(hand ^ some)


@jitable
def union(some: Cards, others: Cards) -> Cards:
    """Two sets of cards as one. If each has a joker, it has both."""
    return some | others | (some & others & JOKER) * (SECOND_JOKER // JOKER)


@jitable
def ranks_holding(real: Cards, least: int) -> Cards:
    """The club of each rank of which `real` holds at least `least` cards (0 to 8)."""
    pairs = real - (real >> 1 & CLUBS * 5)  # a population count within each two bits
    counts = (pairs & CLUBS * 3) + (pairs >> 2 & CLUBS * 3)  # and then within each nibble
    return (counts + CLUBS * (8 - least)) >> 3 & CLUBS  # enough carries into a nibble's top bit


@jitable
def suits_of(real: Cards) -> int:
    """The suits among these cards, as four bits."""
    real |= real >> 32
    real |= real >> 16
    real |= real >> 8
    return (real | real >> 4) & 15


@jitable
def column(length: int) -> Cards:
    """The lowest `length` clubs. Shifted up, it is any run of one suit."""
    return CLUBS & ((1 << 4 * length) - 1)


@jitable
def earliest(cards: Cards, count: int) -> Cards:
    """The first `count` cards (1 to 4) in written order."""
    rest = cards
    for taken in range(4):
        rest ^= where(taken < count, lowest_bit(rest), 0)
    return cards ^ rest


@jitable
def strongest(cards: Cards, count: int) -> Cards:
    """The last `count` cards (1 to 3) in written order: a tribute (M3)."""
    rest = cards
    for taken in range(3):
        rest ^= where(taken < count, 1 << highest_index(rest), 0)
    return normalised(cards ^ rest)
