"""Seeing a hand as groups and sequences."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import REAL
from daifugo_sim.helpers import layouts as engine
from daifugo_sim.jit.compiling import jitable

_MOST_LAYOUTS = 100  # only a freak hand has more


@jitable
def layouts_of(hand: int, no_sequences: bool) -> ds.Moves:
    """Each way to set sequences aside from a hand, with one joker at most, in any place."""
    limits = engine.loosest(not no_sequences, _MOST_LAYOUTS)
    return engine.layouts_of(hand & REAL | engine.last_joker(hand), limits)


@jitable
def split(cards: int, layouts: ds.Moves) -> tuple[int, int]:
    """The fewest plays that get rid of some of a hand's cards, and the cards in its sequences.

    It is the search of `ds.fewest_plays`, on layouts that are found once for all of a turn's
    moves, and with a joker allowed in any group.
    """
    return engine.split(cards, layouts, 6)
