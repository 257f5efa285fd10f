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
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.view.view import View, at_hand

_LARGEST_HAND = 21  # one of three players, who has just been given three cards


@separate_jitable(VIEW, types.int64)
def _fewest_of_any(view: View, held: Cards) -> int:
    """The fewest plays for a hand, banned or not.

    Its layouts are listed again, with more space, until all fit.
    """
    rules, capacity = at_hand(view).rules, 64
    while True:
        limits = Limits(rules.longest_sequence, rules.sequence_jokers, capacity, False)
        layouts = layouts_of(held, limits)
        if len(layouts) < capacity:
            return split(held, layouts, int(rules.largest_group))[0]
        capacity *= 8


@jitable
def _fewest_among(view: View, held: Cards, leads: Moves) -> int:
    """The fewest of these `leads` that empty a hand, by a search with branch and bound.

    Some play must take the lowest card that is left, so only those are tried at each depth. The
    bound is the number of plays that would be needed if none were banned.
    """
    best, depth = size(held), 0  # single cards are never banned
    left, untried = np.empty(best + 1, np.int64), np.empty(best + 1, np.int64)
    left[0], untried[0] = held, len(leads)
    while depth >= 0:
        untried[depth] -= 1  # from the end, so the longest plays come first
        if untried[depth] < 0:
            depth -= 1
            continue
        play, now = cards(leads[untried[depth]]), int(left[depth])
        if play & lowest_bit(now) and not play & ~now:
            rest = subtract(now, play)
            if depth + 1 + _fewest_of_any(view, rest) < best:
                depth += 1
                left[depth], untried[depth] = rest, len(leads) if rest else 0
                best = best if rest else depth
    return best


@separate_jitable(VIEW, types.int64)
def _fewest(view: View, hand: Cards) -> int:
    """The fewest plays for a hand, of those that it may lead."""
    held, rules = as_hand(view, hand), at_hand(view).rules
    if size(held) > _LARGEST_HAND and not rules.give:
        raise ValueError("a hand to be planned has 21 cards at most")
    if rules.has_bans:
        return _fewest_among(view, held, legal_moves(view, held, PASS, view.revolution))
    return _fewest_of_any(view, held)


@separate_jitable(VIEW, types.int64, types.int64[::1])
def _fill(view: View, hand: Cards, plan: Moves) -> int:
    """Fill `plan`, which has a shortest plan's length, with such a plan by rising rank.

    Each lead is taken if it leaves a hand that needs one play fewer. One pass over the leads is
    enough, since a play that is in no shortest plan now is in none later.
    """
    left = as_hand(view, hand)
    count = len(plan)
    is_simple = not (has_joker(left) or at_hand(view).rules.has_bans)
    if is_simple and count == size(ranks_holding(left & REAL, 1)):
        # One group for each rank is already as short.
        for place, club in enumerate(members_of(ranks_holding(left, 1))):
            plan[place] = as_group(left & (15 << club))
        return 0
    for play in legal_moves(view, hand, PASS, view.revolution)[::-1]:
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
