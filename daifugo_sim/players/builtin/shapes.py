"""Seeing a hand as groups and sequences.

A bitboard has four bits for each rank, so a shift by 4 moves a card one rank within its suit. A
set of ranks is a bitboard of their clubs.
"""

from daifugo_sim.players import kit as ds
from daifugo_sim.players import layouts as engine

REAL = ds.JOKER - 1
CLUBS = REAL // 15

_MOST_LAYOUTS = 100  # only a freak hand has more


def holding(cards: int, least: int) -> int:
    """The ranks of which there are at least `least` real cards."""
    pairs = (cards & REAL) - (cards >> 1 & CLUBS * 5)
    counts = (pairs & CLUBS * 3) + (pairs >> 2 & CLUBS * 3)
    return (counts + CLUBS * (8 - least)) >> 3 & CLUBS


def layouts_of(hand: int, no_sequences: bool) -> ds.Moves:
    """Each way to set sequences aside from a hand, with one joker at most, in any place."""
    limits = engine.loosest(not no_sequences, _MOST_LAYOUTS)
    return engine.layouts_of(hand & REAL | engine.last_joker(hand), limits)


def split(cards: int, layouts: ds.Moves) -> tuple[int, int]:
    """The fewest plays that get rid of some of a hand's cards, and those that go in sequences.

    It is the search of `ds.fewest_plays`, on layouts that are found once for all of a turn's
    moves, and with room for a joker in any group.
    """
    return engine.split(cards, layouts, 6)
