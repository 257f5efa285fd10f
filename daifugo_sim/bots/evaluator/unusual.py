"""The features of rules that few tables have: choices, skips, rank locks and other points.

They are listed only at such tables, so they cost the others nothing. They are found in lanes.
"""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import Threats, count_in, in_order
from daifugo_sim.bots.evaluator.situation import Situation
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import EVERY_RANK, RUN, Play, Suits, rank_in
from daifugo_sim.helpers.consequences import can_choose, has_own_points, masks_in
from daifugo_sim.jit.accumulator import Shorts, append_rows, row_in
from daifugo_sim.jit.bits import popcount, where
from daifugo_sim.jit.compiling import jitable


@jitable
def append_unusual_rows(view: ds.View, situation: Situation, active: Shorts, length: int) -> int:
    """Append a position's rows for these rules, and give the list's new length."""
    rules = masks_in(view)
    if rules.rank_lock | rules.partial_lock | rules.completion | rules.blind | rules.skip:
        locks, blind = (rules.rank_lock, rules.partial_lock), (rules.blind + 3) >> 2
        row = row_in(f.MORE_RULES, *locks, rules.completion, blind, rules.skip)
        length = append_rows(active, length, row)
    if can_choose(view) or rules.rank_lock:
        choices = rules.bomb, rules.give, rules.discard
        row = row_in(f.CHOICE_RULES, *choices, situation.owed, situation.rank_locked)
        length = append_rows(active, length, row)
    if has_own_points(view):
        stakes = situation.stakes
        row = row_in(f.STAKES, stakes & 7, (stakes >> 3) & 7, stakes >> 6)
        length = append_rows(active, length, row)
    return length


@jitable
def has_acting_ranks(view: ds.View) -> bool:
    """Whether a view's rules call for the three rows of a move that are made below."""
    rules = masks_in(view)
    return can_choose(view) or bool(rules.skip | rules.reverse | rules.rank_lock)


@jitable
def acts_row(rules: Masks, situation: Situation, move: Play) -> int:
    """The row for the choices and skips that a play brings, a reverse, and a rank lock."""
    is_run = (move.code & RUN) != 0
    ranks = where((is_run & rules.quiet_sequences) | situation.to_give, 0, move.ranks)
    each = popcount(move.code & 15)  # how many cards the play has of each of its ranks
    step = rank_in(move.code) - rank_in(situation.top)
    are_groups = (ranks != 0) & (situation.top != 0) & (is_run == 0)
    return row_in(
        f.ACTS,
        each * popcount(ranks & rules.bomb),
        each * popcount(ranks & rules.give),
        each * popcount(ranks & rules.discard),
        each * popcount(ranks & rules.skip),
        ranks & rules.reverse,
        are_groups & (step * step == 1) & rules.rank_lock,
    )


@jitable
def chosen_row(situation: Situation, rank: int, hand: Suits, threats: Threats) -> int:
    """The row for the `rank` of a choice in mid-hand, and who has how many cards of it."""
    strength = popcount((rank - 1) & EVERY_RANK)
    own, unseen = count_in(hand, rank), count_in(threats.unseen, rank)
    row = row_in(f.CHOSEN, situation.choice - 1, strength, own, unseen)
    return where(situation.choice, row, f.NOTHING)


@jitable
def acting_row(rules: Masks, real: Suits, inverted: int) -> int:
    """The row for the cards in a hand that would bring a choice or a skip."""
    bombs = count_in(real, in_order(rules.bomb & EVERY_RANK, inverted))
    gives = count_in(real, in_order(rules.give & EVERY_RANK, inverted))
    discards = count_in(real, in_order(rules.discard & EVERY_RANK, inverted))
    skips = count_in(real, in_order(rules.skip & EVERY_RANK, inverted))
    return row_in(f.ACTING, bombs, gives, discards, skips)
