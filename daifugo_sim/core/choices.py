"""Choices in mid-hand (V15): which is due, what may be chosen, and what that does to the hands.

The choices that a player owes are one word, with a nibble each for the bombs, the gives and the
discards, from the lowest. So the lowest set bit says which comes next.

As a move, a choice is a single card. A bomb's card only names a rank, and those listed are the
clubs. Code that was written to pick a card can thus make any choice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import (
    CLUBS,
    REAL,
    SECOND_JOKER,
    THREES,
    Cards,
    normalised,
    subtract,
    union,
)
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.moves import Move, as_group, cards, size
from daifugo_sim.core.seats import going_round, seat_bit
from daifugo_sim.core.table import Table
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of

BOMB, GIVE, DISCARD = 4, 5, 6
"""The kinds of choice, numbered as `Phase` has them."""


class Choice(NamedTuple):
    """All that is public of a choice before it is made."""

    kind: int
    seat: int
    targets: int  # the seats whose cards a bomb takes, or the one that is given a card


@jitable
def kind_due(owed: int) -> int:
    """The kind of the next of some choices."""
    return BOMB + (lowest_index(owed) >> 2)


@jitable
def count_owed(owed: int, kind: int) -> int:
    """How many of some choices are of one kind."""
    return (owed >> 4 * (kind - BOMB)) & 15


@jitable
def one_fewer(owed: int) -> int:
    """Some choices, less the next."""
    return owed - (1 << (lowest_index(owed) & 12))


@jitable
def is_choosing(table: Table, rules: Masks) -> bool:
    """Whether a choice is due in a single game. Specialised code can tell from the rules alone."""
    return has_choices(rules) and table.owed != 0


@jitable
def choice_due(table: Table, rules: Masks) -> Choice:
    """The choice that the seat in turn owes. It serves lanes too, and is all 0 where none is."""
    kind, mover = where(table.owed, kind_due(table.owed), 0), seat_bit(table.seat)
    following = going_round(table.alive & ~mover, mover, table.backward, rules.reverse)
    targets = where(kind == BOMB, table.alive, where(kind == GIVE, following, 0))
    return Choice(kind, table.seat, targets)


@jitable
def packed_choice(choice: Choice) -> int:
    """A `Choice` in twelve bits. Where none is due, that is just the seat."""
    return choice.seat | choice.kind << 3 | choice.targets << 6


@jitable
def unpacked_choice(word: int) -> Choice:
    """The `Choice` in the lowest bits of a word."""
    return Choice((word >> 3) & 7, word & 7, (word >> 6) & 63)


@jitable
def cards_on_offer(hand: Cards, kind: int) -> Cards:
    """The different cards from which a choice is made."""
    return where(kind == BOMB, CLUBS, hand & ~SECOND_JOKER)


@jitable
def as_listed(move: Move, kind: int) -> Move:
    """The cards of a choice or a gift, as the move that is listed for them.

    For a bomb, any card stands for its rank. A joker has none, and stands for the 3s.
    """
    club = 1 << (lowest_index(move) & 60) if move & REAL else 1
    return as_group(club if kind == BOMB else normalised(cards(move)))


@jitable
def is_choice(move: Move, hand: Cards, kind: int) -> bool:
    """Whether any integer is a legal choice, as a move or as a bare bitboard."""
    is_card = size(move) == 1 and (move == cards(move) or move == as_group(cards(move)))
    return is_card and (kind == BOMB or not cards(move) & ~hand)


@jitable
def bombed_cards(move: Move) -> Cards:
    """All four cards of the rank that a listed bomb names."""
    return cards(move) * THREES


@jitable
def move_cards(hands: NDArray[np.int64], choice: Choice, move: Move) -> int:
    """Make a listed choice in each seat's cards. It gives the seats that are left with none."""
    emptied = 0
    if choice.kind == BOMB:
        for seat in members_of(choice.targets):
            hands[seat] &= ~bombed_cards(move)
            emptied |= where(hands[seat], 0, seat_bit(seat))
        return emptied
    hands[choice.seat] = subtract(hands[choice.seat], cards(move))
    for seat in members_of(choice.targets):
        hands[seat] = union(hands[seat], cards(move))
    return where(hands[choice.seat], 0, seat_bit(choice.seat))
