"""A second evaluator, which sees every hand and foretells a seat's result.

It only tells the lucky moves from the good ones while the first is learning, and never plays.
"""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.counting import (
    count_in,
    facing,
    held,
    jokers_in,
    level_at,
    shape_of,
    threats_in,
)
from daifugo_sim.bots.evaluator.evaluation import logit_of, sum_position
from daifugo_sim.bots.evaluator.features import LEVELS, ROWS, Features
from daifugo_sim.core.plays import multiples
from daifugo_sim.jit.accumulator import Shorts, note, row_in
from daifugo_sim.jit.bits import highest_bit, lowest_bit, popcount
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record
from daifugo_sim.view.view import View

SECRETS = Features(ROWS)
_HELD = SECRETS.add("holds", order=6, pair_of_strengths=6, weaker=4, stronger=4)
_BEST = SECRETS.add("best", order=6, top_rank=4, jokers=3, level=5)
_CONTROL = SECRETS.add("control", order=6, weak=6, strong=3, sure=4)
_REPLY = SECRETS.add("reply", order=6, size=4, covers=3, plays=8)
_WEAKEST = SECRETS.add("weakest", order=6, level=LEVELS, runs=2, pairs=3)


@jitable
def _note_hand(view: View, hand: int, order: int, notes: Shorts, noted: int) -> int:
    threats = threats_in(view, (view.unseen | view.hand) & ~hand, view.revolution, 99)
    real = facing(hand, view.revolution)
    shape = shape_of(view, real, threats)
    for pair in range(6):
        weaker, stronger = count_in(real, 1 << 2 * pair), count_in(real, 2 << 2 * pair)
        if weaker | stronger:
            noted = note(notes, noted, row_in(_HELD, order, pair, weaker, stronger))
    (ranks, pairs, _, _), weak, sure = (
        multiples(shape.loose),
        popcount(shape.weak),
        popcount(shape.sure),
    )
    covers = held(real, ds.size(view.table) - jokers_in(hand))
    covers >>= ds.strength(view.table, view.revolution) + 1 & 15
    return note(
        notes,
        noted,
        row_in(_REPLY, order, ds.size(view.table), popcount(covers), popcount(ranks)),
        row_in(
            _BEST,
            order,
            count_in(real, 1 << 12),
            jokers_in(hand),
            level_at(threats, highest_bit(ranks)),
        ),
        row_in(_CONTROL, order, weak, popcount(ranks) - weak - sure, sure),
        row_in(
            _WEAKEST, order, level_at(threats, lowest_bit(shape.weak)), shape.runs, popcount(pairs)
        ),
    )


@jitable
def judge(match: Record, view: View, evaluation: Record, table: Shorts, verdict: Record) -> None:
    """Fill in a thought with one worth: that of the position of which `evaluation` was had."""
    for index in range(evaluation.noted):
        verdict.position[index] = evaluation.position[index]
    noted, seat, order = evaluation.noted, view.seat, 0
    for _ in range(view.rules.players):
        if match.seen.counts[seat]:
            noted = _note_hand(view, int(match.hands[seat]), order, verdict.position, noted)
            order += 1
        seat = (seat + view.direction) % view.rules.players
    verdict.noted, verdict.each = noted, 0
    sum_position(verdict, table)
    verdict.logits[0] = logit_of(verdict, 0, table)
