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
    held, rules, room = as_hand(view, hand), at_hand(view).rules, 64
    if size(held) > _LARGEST_HAND:
        raise ValueError("a hand to be planned has 20 cards at most")
    while True:
        layouts = layouts_of(held, Limits(rules.longest_sequence, rules.sequence_jokers, room))
        if len(layouts) < room:
            return split(held, layouts, int(rules.largest_group))[0]
        room *= 8


@separate_jitable(VIEW, types.int64, types.int64[::1])
def _fill(view: View, hand: Cards, plan: Moves) -> int:
    """Find a plan as long as `plan`. A play that is in no shortest plan now is in none later."""
    left, count = as_hand(view, hand), len(plan)
    if count == size(ranks_holding(left & REAL, 1)) and not has_joker(left):
        for place, club in enumerate(members_of(ranks_holding(left, 1))):
            plan[place] = as_group(left & 15 << club)
        return 0
    for play in legal_moves(view, hand, PASS, False)[::-1]:
        rest = subtract(left, cards(int(play)))
        if play and not cards(play) & ~left and _fewest(view, rest) < count:
            left, count = rest, count - 1
            place = count
            while place + 1 < len(plan) and rank(plan[place + 1]) < rank(play):
                plan[place], place = plan[place + 1], place + 1
            plan[place] = play
    return 0


@view_helper
def fewest_plays(view: View, hand: Cards) -> int:
    """How many leads it takes, at the least, to get rid of these cards under the view's rules."""
    return _fewest(view, int(hand))


@view_helper
def shortest_plan(view: View, hand: Cards) -> Moves:
    """Those plays, by rising rank. Several plans may be as short, and this is one of them."""
    plan = np.empty(_fewest(view, int(hand)), np.int64)
    _fill(view, int(hand), plan)
    return plan
