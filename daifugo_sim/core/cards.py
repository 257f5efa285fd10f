"""Sets of cards as bitboards.

    bit     52   51 50 49 48   …   7  6  5  4    3  2  1  0
    card    JK   2s 2h 2d 2c   …   4s 4h 4d 4c   3s 3h 3d 3c

A rank is a nibble, so a shift by 4 moves every card one rank within its suit.
"""

from daifugo_sim.jit.bits import highest_index, lowest_bit, where
from daifugo_sim.jit.compiling import jitable

Cards = int

RANKS = 13
JOKER = 1 << 52
REAL = JOKER - 1
DECK = JOKER | REAL
CLUBS = REAL // 15
THREES = 15
EIGHTS = 15 << 4 * 5
JACKS = 15 << 4 * 8
DIAMOND_THREE = 1 << 1
SPADE_THREE = 1 << 3
MAX_HAND = 14


@jitable
def ranks_holding(real: Cards, least: int) -> Cards:
    """The club of each rank of which `real` holds at least `least` cards (0 to 8)."""
    pairs = real - (real >> 1 & CLUBS * 5)
    counts = (pairs & CLUBS * 3) + (pairs >> 2 & CLUBS * 3)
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
    """The last `count` cards (1 or 2) in written order: a tribute (M3)."""
    best = 1 << highest_index(cards)
    return best | where(count == 2, 1 << highest_index(cards ^ best), 0)
