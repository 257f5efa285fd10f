"""The critic: a value network that sees every hand, and predicts a seat's return.

It has the policy's architecture, weights of its own, and more features for the hidden cards. It is
only the baseline of the policy gradient, which tells good moves from lucky ones, and never plays.
"""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.counting import (
    by_strength,
    count_in,
    hand_shape,
    held,
    jokers_in,
    level_at,
    levels_per_card,
    threats_in,
)
from daifugo_sim.bots.evaluator.evaluation import OUTPUT_SCALE, sum_position
from daifugo_sim.bots.evaluator.features import LEVELS, ROWS, Features
from daifugo_sim.core.plays import by_suit, multiples
from daifugo_sim.jit.accumulator import Shorts, append_rows, gated_sum, row_in
from daifugo_sim.jit.bits import highest_bit, lowest_bit, popcount
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record
from daifugo_sim.view.view import View

CRITIC_FEATURES = Features(ROWS)
"""The features of each seat's cards, whose rows follow the policy's. Order 0 is the mover."""

_HELD = CRITIC_FEATURES.add("holds", order=6, pair_of_strengths=6, weaker=4, stronger=4)
_BEST = CRITIC_FEATURES.add("best", order=6, top_rank=4, jokers=3, level=5)
_CONTROL = CRITIC_FEATURES.add("control", order=6, weak=6, strong=3, sure=4)
_REPLY = CRITIC_FEATURES.add("reply", order=6, size=4, covers=3, plays=8)
_WEAKEST = CRITIC_FEATURES.add("weakest", order=6, level=LEVELS, runs=2, pairs=3)


@jitable
def _append_hand_rows(view: View, hand: int, order: int, active: Shorts, length: int) -> int:
    """Append the rows of one seat's `hand` to a list of `length` rows. Gives the new length."""
    others, inverted = (view.unseen | view.hand) & ~hand, int(view.revolution)
    threats = threats_in(view, by_suit(others), levels_per_card(others), inverted, 99)
    real = by_strength(by_suit(hand), inverted)
    shape = hand_shape(view.rules, real, threats)
    for pair in range(6):
        weaker, stronger = count_in(real, 1 << 2 * pair), count_in(real, 2 << 2 * pair)
        if weaker | stronger:
            length = append_rows(active, length, row_in(_HELD, order, pair, weaker, stronger))
    ranks, pairs, _, _ = multiples(shape.loose)
    weak, sure = popcount(shape.weak), popcount(shape.sure)
    covers = held(real, ds.size(view.table) - jokers_in(hand))
    covers >>= (ds.strength(view.table, view.revolution) + 1) & 15
    best_level = level_at(threats, highest_bit(ranks))
    weakest_level = level_at(threats, lowest_bit(shape.weak))
    return append_rows(
        active,
        length,
        row_in(_REPLY, order, ds.size(view.table), popcount(covers), popcount(ranks)),
        row_in(_BEST, order, count_in(real, 1 << 12), jokers_in(hand), best_level),
        row_in(_CONTROL, order, weak, popcount(ranks) - weak - sure, sure),
        row_in(_WEAKEST, order, weakest_level, shape.runs, popcount(pairs)),
    )


@jitable
def estimate_value(
    match: Record, view: View, policy: Record, weights: Shorts, value: Record
) -> None:
    """Put the value of a position, to the seat in turn, in `value.logits[0]`.

    `policy` and `value` are `FORWARD` records. The critic takes the position's rows from the
    first, and adds rows for every hand. It has no moves, and so just one output.
    """
    for index in range(policy.position_length):
        value.position_rows[index] = policy.position_rows[index]
    length = policy.position_length
    seat, order = view.seat, 0
    for _ in range(view.rules.players):
        if match.seen.counts[seat]:
            hand = int(match.hands[seat])
            length = _append_hand_rows(view, hand, order, value.position_rows, length)
            order += 1
        seat = (seat + view.direction) % view.rules.players
    value.position_length = length
    value.rows_per_move = 0
    sum_position(weights, value.position_rows[:length], value.gates, value.position_accumulator)
    value.logits[0] = gated_sum(value.position_accumulator, value.gates) / OUTPUT_SCALE
