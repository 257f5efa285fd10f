"""The fewest plays that empty a hand."""

import numpy as np
from numba import types

from daifugo_sim.core.cards import REAL, Cards, ranks_holding, subtract
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import PASS, as_group, cards, has_joker, rank, size
from daifugo_sim.helpers.layouts import Limits, layouts_of, split
from daifugo_sim.helpers.legal import as_hand, legal_moves
from daifugo_sim.helpers.tiering import view_helper
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.view.view import View, at_hand

_LARGEST_HAND = 20  # one of three players, who has just been given two cards


@separate_jitable(VIEW, types.int64)
def _fewest(view: View, hand: Cards) -> int:
    """The fewest plays for a hand. Its layouts are listed again, with more space, until all fit."""
    held = as_hand(view, hand)
    rules = at_hand(view).rules
    capacity = 64
    if size(held) > _LARGEST_HAND:
        raise ValueError("a hand to be planned has 20 cards at most")
    while True:
        layouts = layouts_of(held, Limits(rules.longest_sequence, rules.sequence_jokers, capacity))
        if len(layouts) < capacity:
            return split(held, layouts, int(rules.largest_group))[0]
        capacity *= 8


@separate_jitable(VIEW, types.int64, types.int64[::1])
def _fill(view: View, hand: Cards, plan: Moves) -> int:
    """Fill `plan`, which has a shortest plan's length, with such a plan by rising rank.

    Each lead is taken if it leaves a hand that needs one play fewer. One pass over the leads is
    enough, since a play that is in no shortest plan now is in none later.
    """
    left = as_hand(view, hand)
    count = len(plan)
    if count == size(ranks_holding(left & REAL, 1)) and not has_joker(left):
        # One group for each rank is already as short.
        for place, club in enumerate(members_of(ranks_holding(left, 1))):
            plan[place] = as_group(left & (15 << club))
        return 0
    for play in legal_moves(view, hand, PASS, False)[::-1]:
        rest = subtract(left, cards(int(play)))
        if play and not (cards(play) & ~left) and _fewest(view, rest) < count:
            left = rest
            count -= 1
            # The plan grows from its end, and is kept in order as in an insertion sort.
            place = count
            while place + 1 < len(plan) and rank(plan[place + 1]) < rank(play):
                plan[place] = plan[place + 1]
                place += 1
            plan[place] = play
    return 0


@view_helper
def fewest_plays(view: View, hand: Cards) -> int:
    """How many leads it takes, at the least, to get rid of these cards under the view's rules."""
    return _fewest(view, int(hand))


@view_helper
def shortest_plan(view: View, hand: Cards) -> Moves:
    """The fewest leads that get rid of these cards, by rising rank. Other plans may be as short."""
    plan = np.empty(_fewest(view, int(hand)), np.int64)
    _fill(view, int(hand), plan)
    return plan
