"""A rule of thumb for a choice in mid-hand (V15), which `tips` follows and the evaluator corrects.

Each choice gets a cost, on a scale where one rank is 1. It is low for weak cards that would each
take a play of their own, and for a bomb it is lower the more it takes of the rivals' strong cards.
"""

from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.shapes import layouts_of, split
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.helpers.consequences import can_foul, left_after_choices, only_fouls
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.separate import separate_jitable

_PLAY = 7  # the cost of each play that the hand will still need
_STOP = 4  # of losing a card that could take the lead by a stop
_FOUL = 100  # of being left with only fouls
_MIDDLE = 6  # the strength above which a card is worth more to its holder than its going is


@jitable
def is_choosing(view: ds.View) -> bool:
    """Whether a choice in mid-hand is due."""
    return view.to_give > 0 and view.table != ds.PASS  # in the exchange, nothing lies there


@separate_jitable(VIEW, types.int64)
def choice_cost(view: ds.View, move: int) -> int:
    """The cost of a give, a discard or a bomb. It is least for one that leads to going out."""
    bombs, gives, discards = view.owed
    is_bomb = bombs > 0
    named = 15 * ds.cards(move) if is_bomb else ds.cards(move)  # a bomb's move is the rank's club
    lost, strength = named & view.hand, ds.strength(move, view.revolution)
    rest = view.hand ^ lost
    if not left_after_choices(rest, bombs - is_bomb, gives + discards - (not is_bomb)):
        return -_FOUL
    cost = _PLAY * split(rest, layouts_of(rest, view.rules.no_sequences))[0]
    cost += _STOP * ((lost & ds.stop_cards(view)) != 0)
    cost += _FOUL * (can_foul(view) and only_fouls(view, rest, view.revolution))
    if not is_bomb:
        return cost + strength
    return cost + (strength - _MIDDLE) * (3 * ds.size(lost) - ds.size(named & view.unseen)) // 2


@jitable
def sensible_choice(view: ds.View, moves: ds.Moves) -> int:
    """The first of some gives, discards or bombs that costs least."""
    best, lowest = moves[0], 10**6
    for move in moves:
        cost = choice_cost(view, int(move))
        if cost < lowest:
            best, lowest = move, cost
    return int(best)
