"""The features of the cards that a move leaves. They are found in lanes, one for each move."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    EIGHT,
    THREE,
    HandShape,
    Threats,
    above,
    count_in,
    held,
    in_order,
    level_at,
    near_runs_in,
    runs_in,
)
from daifugo_sim.core.plays import any_suit, multiples
from daifugo_sim.jit.accumulator import row_in
from daifugo_sim.jit.bits import highest_bit, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

_LOW, _HIGH, _TOP = 0b11111, 0b11111 << 8, 1 << 12  # the five weakest ranks, strongest, and best


@jitable
def _runs_row(rules: ds.Rules, shape: HandShape, jokers: int) -> int:
    """The row for a hand's runs: those kept, others, those that need a joker, and longer ones."""
    if rules.no_sequences:
        return f.NOTHING
    others = near = longer = jokers & 0  # zeros, in as many lanes as `jokers` has
    for suit in range(4):
        starts = runs_in(shape.real[suit])
        loose = shape.loose[suit]
        others |= starts & loose
        longer |= starts & (starts >> 1)
        near |= near_runs_in(loose & ~held(shape.loose, 2))
    return row_in(f.RUNS, shape.runs, others, where(jokers, popcount(near), 0), longer)


@jitable
def _special_row(rules: ds.Rules, shape: HandShape, jokers: int, threats: Threats) -> int:
    """The row for a revolution in hand and who would gain by it, the 3 of spades, and jacks."""
    once, _, thrice, fours = multiples(shape.real)
    can_revolt = where(rules.no_revolution, 0, where(fours, 2, jokers * thrice != 0))
    weak_surplus = count_in(shape.real, _LOW) - count_in(shape.real, _HIGH)
    surplus_bucket = where(weak_surplus < -5, 0, weak_surplus + 5) >> 1
    three = in_order(where(threats.jokers, THREE * rules.spade_three, 0), threats.inverted)
    beats_joker = shape.real[3] & three
    return row_in(f.SPECIAL, can_revolt, surplus_bucket, beats_joker, once & threats.jacks)


@jitable
def _singles_row(shape: HandShape, threats: Threats) -> int:
    """The row for the loose singles: how many, the best two, and the third weakest."""
    ranks, pairs, _, _ = multiples(shape.loose)
    singles = ranks & ~(pairs | threats.stops)
    best = highest_bit(singles)
    second = highest_bit(singles ^ best)
    past_weakest = singles & (singles - 1)
    third_level = level_at(threats, lowest_bit(past_weakest & (past_weakest - 1)))
    return row_in(
        f.SINGLES,
        popcount(singles),
        (level_at(threats, best) + 1) >> 1,
        (level_at(threats, second) + 1) >> 1,
        where(third_level < 4, 0, (third_level >> 1) - 1),
    )


@jitable
def _groups_row(shape: HandShape, threats: Threats) -> int:
    """The row for the loose groups, and how many unseen pairs beat the weakest and the best."""
    _, groups, larger, _ = multiples(shape.loose)
    unseen_pairs = held(threats.unseen, 2)
    pairs = groups & ~(larger | threats.stops)
    over_weakest = popcount(unseen_pairs & above(lowest_bit(pairs)))
    over_best = popcount(unseen_pairs & above(highest_bit(pairs)))
    return row_in(f.GROUPS, popcount(pairs), popcount(larger), over_weakest, over_best)


@jitable
def race_row(shape: HandShape, jokers: int, covers_level: int, shortest: int) -> int:
    """The row for whether the strong plays can carry the weak, before the shortest rival is out."""
    ranks, weak = popcount(any_suit(shape.loose)), popcount(shape.weak)
    surplus = weak - (ranks - weak) - jokers + 2  # from 0, for two fewer weak plays than others
    surplus = where(surplus < 0, 0, surplus)
    return row_in(f.RACE, surplus, covers_level, shortest - 1, ranks + shape.runs - 1)


@jitable
def hand_rows(
    rules: ds.Rules, shape: HandShape, size: int, jokers: int, threats: Threats, keeps_lead: int
) -> tuple[tuple[int, ...], int, int]:
    """The features of a hand of `size` cards, after a move that `keeps_lead` or may not.

    Gives the rows that always count, the row that counts only under rules with fouls, and how many
    of the hand's plays might lose the lead.
    """
    weak = shape.weak
    ranks, pairs, _, _ = multiples(shape.loose)
    once, twice, thrice, _ = multiples(shape.real)
    odd = once ^ twice ^ thrice  # with `twice`, the two bits of each rank's count, up to three
    plays = popcount(ranks) + shape.runs
    risky = popcount(ranks & ~shape.sure) + shape.runs

    weakest = lowest_bit(weak)
    next_weakest = lowest_bit(weak & (weak - 1))
    best_level = level_at(threats, highest_bit(once))
    of_top_rank = (once >> 12) + (twice >> 12)
    over_best_pair = where(pairs, popcount(held(threats.unseen, 2) & above(highest_bit(pairs))), 3)
    rows = (
        row_in(f.KEPT, 0, odd & 7, twice & 7),
        row_in(f.KEPT, 1, (odd >> 3) & 7, (twice >> 3) & 7),
        row_in(f.KEPT, 2, (odd >> 6) & 7, (twice >> 6) & 7),
        row_in(f.KEPT, 3, (odd >> 9) & 7, (twice >> 9) & 7),
        row_in(f.LEFT, size, plays),
        row_in(f.CONTROL, popcount(weak), risky - popcount(weak), plays - risky, keeps_lead),
        row_in(
            f.WEAKEST, level_at(threats, weakest), pairs & weakest, level_at(threats, next_weakest)
        ),
        row_in(f.BEST, best_level, of_top_rank, over_best_pair, jokers),
        _runs_row(rules, shape, jokers),
        _special_row(rules, shape, jokers, threats),
        _singles_row(shape, threats),
        _groups_row(shape, threats),
    )
    eight = in_order(EIGHT * rules.foul_eight, threats.inverted)
    fouling = popcount(ranks & ((_TOP * rules.foul_two) | eight))
    fouls_row = row_in(f.FOULS, plays - fouling, fouling + jokers * rules.foul_joker)
    return rows, fouls_row, risky
