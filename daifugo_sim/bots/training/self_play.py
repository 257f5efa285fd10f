"""Matches of self-play, and their gradients for an actor-critic method.

Every seat samples its moves from the policy's softmax. After a hand, each decision has a λ-return
and an *advantage*, which is that return less the critic's value. The policy's gradient is that of
the move's log probability times the advantage, plus an entropy bonus. The critic's moves its value
towards the return. Both point uphill, and are summed as integers, so that the sums do not depend on
how the matches are shared among threads.
"""

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.evaluator.candidates import MOST_MOVES, spare_cards
from daifugo_sim.bots.evaluator.choosing import softmax
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, judge_alone
from daifugo_sim.bots.evaluator.features import GATES
from daifugo_sim.bots.evaluator.plays import rows_per_move
from daifugo_sim.bots.evaluator.stakes import AMBITION, utility
from daifugo_sim.bots.training.critic import estimate_value
from daifugo_sim.bots.training.forward import FORWARD, keep_forward
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, deal_next, list_choices, look, start_match
from daifugo_sim.core.moves import MAX_MOVES, cards
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.accumulator import UNITS, Shorts, accumulate
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.view.view import view_in

Gradients = NDArray[np.int32]

POLICY, CRITIC = range(2)  # the networks, in an array or a tuple that has something for each
GRADIENT_SCALE = 8  # what stands for a gradient of 1, times the weight that it passes through

_MOST_DECISIONS = 256  # of a hand that are learnt from
_LAMBDA = 0.7  # the share of a return that is the seat's next return. The rest is the next value
_NEGLIGIBLE = 0.002  # a logit's gradient that is too small to be worth a backward pass

_DECISION = record_type("seat", "count", "chosen", policy=FORWARD, value=FORWARD)

WORKSPACE = record_type(
    "decided",  # how many of `decisions` this hand has filled
    match=MATCH,
    evaluation=EVALUATION,
    moves=(np.int64, MAX_MOVES),
    gained=(np.int64, MAX_SEATS),  # each seat's points from the hand
    returns=(np.float64, MAX_SEATS),  # each seat's λ-return, on the way back through the hand
    logit_gradients=(np.float64, MOST_MOVES),
    unit_gradients=(np.int32, (3, UNITS)),  # a move's accumulator, the position's, and the gates
    decisions=(_DECISION, _MOST_DECISIONS + 1),  # the last takes any that are not learnt from
)
"""One thread's work."""


@jitable
def _sample_move(work: Record, moves: NDArray[np.int64], given: int, weights: Shorts) -> int:
    """One of `moves`, drawn from the policy. The decision is kept, if there was a choice."""
    match, decision = work.match, work.decisions[work.decided]
    view = view_in(match.seen, match.scratch[match.seen.seat])
    policy = decision.policy
    candidates, logits = judge_alone(work.evaluation, view, moves, given, weights[POLICY])
    count, chosen = len(candidates), 0
    if count > 1:
        softmax(logits, 1.0)
        keep_forward(work.evaluation, rows_per_move(view), policy)
        left = view.random() - policy.logits[0]
        while left > 0 and chosen < count - 1:
            chosen += 1
            left -= policy.logits[chosen]
        estimate_value(match, view, policy, weights[CRITIC], decision.value)
        decision.seat, decision.count, decision.chosen = view.seat, count, chosen
        work.decided = min(work.decided + 1, _MOST_DECISIONS)
    return int(candidates[chosen])


@jitable
def _play_hand(work: Record, weights: Shorts) -> None:
    """Play the hand that has been dealt in `work`, with the policy in every seat."""
    match, seen = work.match, work.match.seen
    while seen.phase != Phase.OVER:
        look(match, read_table(seen.table).seat, seen.rules)
        is_gift = seen.phase == Phase.GIFT  # which is drawn a card at a time
        count = 1 if is_gift else list_choices(match, seen.rules, work.moves)
        view, move = view_in(seen, match.scratch[seen.seat]), 0
        if is_choosing(view):  # choices in mid-hand are not learnt
            apply(match, sensible_choice(view, work.moves[:count]))
            continue
        for _ in range(seen.count if is_gift else 1):
            moves = spare_cards(seen.hand ^ move, work.moves) if is_gift else work.moves[:count]
            drawn = _sample_move(work, moves, move, weights) if len(moves) > 1 else int(moves[0])
            move |= cards(drawn) if is_gift else drawn
        apply(match, move)


@jitable
def _set_final_returns(work: Record) -> None:
    """Make each seat's return the utility of the hand that has just ended.

    `work.gained` must have the points from before the hand, and is left with those won in it.
    """
    match, seen = work.match, work.match.seen
    players = seen.rules.players
    for seat in range(players):  # `utility` needs a view with the points from before the hand
        before = work.gained[seat]
        work.gained[seat] = seen.points[seat] - before
        seen.points[seat] = before
    for seat in range(players):
        view = view_in(seen, match.scratch[seat])
        work.returns[seat] = utility(view, seat, work.gained, AMBITION)
    for seat in range(players):
        seen.points[seat] += work.gained[seat]


@jitable
def _add_to_rows(gradient: Gradients, rows: Shorts, gradients: Gradients) -> None:
    """Add an accumulator's `gradient` to that of each of the `rows` that were summed in it."""
    for row in rows:
        for unit in range(UNITS):
            gradients[row & 0x7FFF, unit] += gradient[unit]


@jitable
def _backpropagate(
    work: Record, forward: Record, count: int, weights: Shorts, gradients: Gradients
) -> None:
    """Carry `work.logit_gradients`, for `count` logits of `forward`, back to the weights'.

    A logit is the sum of ReLU(unit) times gate. So a positive unit's gradient is its gate, and a
    gate's gradient is its unit's activation.
    """
    of_move = work.unit_gradients[0]
    of_position = work.unit_gradients[1]
    of_gates = work.unit_gradients[2]
    of_position[:] = 0
    of_gates[:] = 0
    for index in range(count):
        if abs(work.logit_gradients[index]) > _NEGLIGIBLE:
            of_logit = np.float32(GRADIENT_SCALE * work.logit_gradients[index])
            rows = forward.move_rows[index, : forward.rows_per_move]
            accumulate(forward.move_accumulator, forward.position_accumulator, weights, rows)
            for unit in range(UNITS):
                activation = np.float32(max(0, forward.move_accumulator[unit]))
                open_gate = np.float32(forward.gates[unit] * (activation > 0))
                of_move[unit] = np.int32(of_logit * open_gate)
                of_position[unit] += of_move[unit]
                of_gates[unit] += np.int32(of_logit * activation)
            _add_to_rows(of_move, rows, gradients)
    _add_to_rows(of_position, forward.position_rows[GATES : forward.position_length], gradients)
    _add_to_rows(of_gates, forward.position_rows[:GATES], gradients)


@jitable
def _set_policy_gradients(
    work: Record, decision: Record, advantage: float, entropy_coefficient: float
) -> None:
    """Fill in `work.logit_gradients`, for advantage × log p(chosen) + coefficient × entropy."""
    probabilities = decision.policy.logits
    surprisals = work.logit_gradients  # -log p, until the gradients overwrite them
    entropy = 0.0
    for index in range(decision.count):
        surprisals[index] = -np.log(probabilities[index] + 1e-30)
        entropy += probabilities[index] * surprisals[index]
    for index in range(decision.count):
        of_log_probability = (index == decision.chosen) - probabilities[index]
        of_bonus = entropy_coefficient * probabilities[index] * (surprisals[index] - entropy)
        work.logit_gradients[index] = advantage * of_log_probability + of_bonus


@jitable
def _add_gradients(
    work: Record,
    weights: Shorts,
    entropy_coefficient: float,
    gradients: tuple[Gradients, Gradients],
) -> None:
    """Add both networks' gradients for a hand's decisions, going back from its final returns."""
    for number in range(work.decided - 1, -1, -1):
        decision = work.decisions[number]
        value = decision.value.logits[0]
        advantage = work.returns[decision.seat] - value
        work.returns[decision.seat] = value + _LAMBDA * advantage  # for the seat's decision before

        work.logit_gradients[0] = advantage  # the gradient of -½ (return - value)²
        _backpropagate(work, decision.value, 1, weights[CRITIC], gradients[CRITIC])
        _set_policy_gradients(work, decision, advantage, entropy_coefficient)
        _backpropagate(work, decision.policy, decision.count, weights[POLICY], gradients[POLICY])


@separate_kernel(
    numba.from_dtype(WORKSPACE)[::1],
    numba.from_dtype(MATCH)[::1],
    types.int64,
    types.UniTuple(types.int64, 3),
    types.int16[:, :, ::1],
    types.float64,
    types.UniTuple(types.int32[:, ::1], 2),
)
def practise(
    workspaces: NDArray[np.record],
    starts: NDArray[np.record],
    seed: int,
    numbers: tuple[int, int, int],
    weights: Shorts,
    entropy_coefficient: float,
    gradients: tuple[Gradients, Gradients],
) -> int:
    """Play a seed's matches in `range(*numbers)`, and add to both networks' `gradients`.

    The matches take their rules and lengths from `starts` in turn.
    """
    work = workspaces[0]
    match, seen = work.match, work.match.seen
    for number in range(*numbers):
        work.match = starts[number % len(starts)]
        start_match(match, seed, number, 0, seen.rules.players)
        for _ in range(seen.hand_count):
            deal_next(match, seen.rules)
            work.decided = 0
            work.gained[:] = seen.points
            _play_hand(work, weights)
            _set_final_returns(work)
            _add_gradients(work, weights, entropy_coefficient, gradients)
    return 0
