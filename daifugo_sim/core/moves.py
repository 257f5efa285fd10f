"""A move in one non-negative integer.

    bit     62 … 59         58               57            56 … 53        52 … 0
            declared suit   a second joker   a sequence?   lowest rank    its other cards

The pass is 0. The rank is that of the joker's place when the joker begins a sequence, which
is what tells `JK 5h 6h` from `5h 6h JK`. Jokers alone have rank 13. Under `uecda`, the place below
the 3 has rank -1, kept as 15, and a joker in a group of 2 to 4 has the bit of its suit.
"""

from daifugo_sim.core.cards import CARDS, EIGHTS, JOKER, JOKERS, RANKS, Cards
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

Move = int

PASS = 0
RANK_SHIFT, DECLARED_SHIFT = 53, 59
SEQUENCE = 1 << 57
LONE_JOKER = JOKER | RANKS << RANK_SHIFT
JOKER_PAIR = LONE_JOKER | JOKERS
MAX_MOVES = 8704  # a hand can be given nearly all the cards, which can lead about 8,500 plays
DEALT_MOST, DEALT_MOVES = 18, 2176  # a whole suit, both jokers and three of a rank lead 2,063


@jitable
def cards(move: Move) -> Cards:
    """The cards of a move, as a bitboard."""
    return move & CARDS


@jitable
def size(move: Move) -> int:
    """How many cards a move, or a bitboard, holds."""
    return popcount(move & CARDS)


@jitable
def rank(move: Move) -> int:
    """A play's rank, or a sequence's lowest: 0 for a 3, up to 12 for a 2, 13 for jokers alone."""
    return ((move >> RANK_SHIFT) + 1 & 15) - 1


@jitable
def declared(move: Move) -> int:
    """The suit that a group's joker declares, as one of four bits, or 0 (U5)."""
    return move >> DECLARED_SHIFT


@jitable
def strength(move: Move, inverted: int) -> int:
    """A play's strength in the given order, from 0 to 13 for jokers alone; -1 for the pass."""
    flipped = (inverted != 0) & (rank(move) != RANKS)
    return where(move, where(flipped, RANKS - 1 - rank(move), rank(move)), -1)


@jitable
def is_sequence(move: Move) -> bool:
    """Whether a move is a sequence."""
    return move & SEQUENCE != 0


@jitable
def is_group(move: Move) -> bool:
    """Whether a move is a group. A single card is one; the pass is not."""
    return (move != PASS) & (move & SEQUENCE == 0)


@jitable
def is_revolution(move: Move) -> bool:
    """Whether a move is a group of four or more, which as a rule flips the order."""
    return (size(move) >= 4) & (move & SEQUENCE == 0)


@jitable
def has_joker(move: Move) -> bool:
    """Whether a move, or a bitboard, holds a joker."""
    return move & JOKERS != 0


@jitable
def has_eight(move: Move) -> bool:
    """Whether a move, or a bitboard, holds a real 8. As a rule, such a play clears the table."""
    return move & EIGHTS != 0


@jitable
def ranked(cards: Cards, index: int) -> Move:
    """`cards` as a move, with the rank of the card at bit `index`."""
    return cards | (index >> 2 & 15) << RANK_SHIFT


@jitable
def as_group(cards: Cards) -> Move:
    """`cards` as a move with the rank of the lowest: a group, a gift, or with none the pass."""
    return ranked(cards, lowest_index(cards))


@jitable
def room_for_moves(held: int) -> int:
    """The length of a buffer that can take all the moves of a hand of so many cards."""
    return DEALT_MOVES if held <= DEALT_MOST else MAX_MOVES
