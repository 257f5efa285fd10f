"""The rows of the cards that a move leaves. They are found in lanes."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    EIGHT,
    Shape,
    Threats,
    above,
    count_in,
    held,
    level_at,
    near_runs_in,
    runs_in,
)
from daifugo_sim.core.plays import multiples
from daifugo_sim.helpers.consequences import can_foul
from daifugo_sim.jit.accumulator import row_in
from daifugo_sim.jit.bits import highest_bit, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

_THREE = ds.parse_move("3s")
_LOW, _HIGH, _TOP = 0b11111, 0b11111 << 8, 1 << 12


@jitable
def _runs_row(view: ds.View, shape: Shape, jokers: int) -> int:
    if view.rules.no_sequences:
        return f.NOTHING
    others = near = longer = jokers & 0
    for suit in range(4):
        starts, loose = runs_in(shape.real[suit]), shape.loose[suit]
        others, longer = others | starts & loose, longer | starts & starts >> 1
        near |= near_runs_in(loose & ~held(shape.loose, 2))
    return row_in(f.RUNS, shape.runs, others, where(jokers, popcount(near), 0), longer)


@jitable
def hand_rows(
    view: ds.View, shape: Shape, size: int, jokers: int, threats: Threats, keeps_lead: int
) -> tuple[tuple[int, ...], int, int]:
    """Its rows; one more, for tables with fouls; and how many of its plays might lose the lead."""
    rules, weak = view.rules, shape.weak
    ranks, pairs, _, _ = multiples(shape.loose)
    once, twice, thrice, fours = multiples(shape.real)
    plays, risky = popcount(ranks) + shape.runs, popcount(ranks & ~shape.sure) + shape.runs
    weakest, next_weakest = lowest_bit(weak), lowest_bit(weak & (weak - 1))
    over_pair = where(pairs, popcount(held(threats.unseen, 2) & above(highest_bit(pairs))), 3)
    can_revolt = where(rules.no_revolution, 0, where(fours, 2, jokers * thrice != 0))
    surplus = count_in(shape.real, _LOW) - count_in(shape.real, _HIGH)
    three = (rules.spade_three & (threats.jokers > 0)) << ds.strength(_THREE, threats.inverted)
    odd = once ^ twice ^ thrice  # with four as three
    rows = (
        row_in(f.KEPT, 0, odd & 7, twice & 7),
        row_in(f.KEPT, 1, odd >> 3 & 7, twice >> 3 & 7),
        row_in(f.KEPT, 2, odd >> 6 & 7, twice >> 6 & 7),
        row_in(f.KEPT, 3, odd >> 9 & 7, twice >> 9 & 7),
        row_in(f.LEFT, size, plays),
        row_in(f.CONTROL, popcount(weak), risky - popcount(weak), plays - risky, keeps_lead),
        row_in(
            f.WEAKEST, level_at(threats, weakest), pairs & weakest, level_at(threats, next_weakest)
        ),
        row_in(
            f.BEST,
            level_at(threats, highest_bit(once)),
            (once >> 12) + (twice >> 12),
            over_pair,
            jokers,
        ),
        _runs_row(view, shape, jokers),
        row_in(
            f.SPECIAL,
            can_revolt,
            where(surplus < -5, 0, surplus + 5) >> 1,
            shape.real[3] & three,
            once & threats.jacks,
        ),
    )
    fouls = f.NOTHING
    if can_foul(view):
        eight = rules.foul_eight << ds.strength(EIGHT, threats.inverted)
        count = popcount(ranks & (_TOP * rules.foul_two | eight))
        fouls = row_in(f.FOULS, plays - count, count + jokers * rules.foul_joker)
    return rows, fouls, risky
