"""Matches in which the evaluator tries other moves than its own, and learns how they differ.

It plays its best move throughout, in every seat or against a field. At some decisions it first
makes a *trial* of a close rival to that move: it plays the hand out from there, and puts the match
back. Both lines have the same cards, so much of the luck cancels in their difference. This is what
`search` does, with the true cards as its one guess. They are a fair guess, and cost nothing.

Matches go side by side, so that the evaluator gets a decision from each in one round.
"""

import numba
import numpy as np
from numba import types

from daifugo_sim.bots.choices import is_choosing
from daifugo_sim.bots.evaluator.candidates import spare_cards
from daifugo_sim.bots.evaluator.choosing import count_costs
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    PLACES_PER_LOGIT,
    add_decision,
    best_move,
    clear,
    evaluate,
    has_room,
)
from daifugo_sim.bots.evaluator.plays import rows_per_move
from daifugo_sim.bots.evaluator.stakes import utility
from daifugo_sim.bots.training.gradients import TRIAL, Gradients, backpropagate, keep_trial
from daifugo_sim.core.match.dealing import SHUFFLED
from daifugo_sim.core.match.deciding import (
    ASK_OUTSIDE,
    FINISHED,
    PLAYER,
    SEATED,
    play_on,
    seat_players,
)
from daifugo_sim.core.match.imagining import copy_match
from daifugo_sim.core.match.memory import MATCH, OFFER
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, deal_next, start_match
from daifugo_sim.core.moves import MAX_MOVES, cards, size
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, Records, on_stack, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX
from daifugo_sim.view.view import View, view_in

_MOST_TRIALS = 64  # in a hand
_MOST_GAIN = 100.0  # in places, so that a last hand of huge points cannot overflow the gradients
_CHANCE = 0.9  # of a trial, for a move that is level with the best
_REACH = 8.0  # the gap in logits at which that chance has fallen to a quarter

LANE = record_type(
    "given",  # the cards so far of a gift, which is chosen a card at a time
    "tried",  # how many of `trials` this hand has finished
    "is_trying",  # whether the match is in the line of the next
    *("best", "given_before"),  # the move that waits for that line to end, and `given` at the time
    "is_dealt",  # whether a hand is under way
    match=MATCH,
    seated=SEATED,
    at_the_fork=MATCH,
    ambition=np.float64,  # as for `utility`
    points_before=(np.int64, MAX_SEATS),  # this hand
    trials=(TRIAL, _MOST_TRIALS),
)
"""One match, and the trials of its present hand."""

_WORKSPACE = record_type(evaluation=EVALUATION, offer=OFFER)


@jitable
def _view_in(lane: Record) -> View:
    """The view of the seat that was last asked."""
    return view_in(lane.match.seen, lane.match.scratch[lane.match.seen.seat])


@jitable
def _make(lane: Record, move: int) -> None:
    """Make a move, or add a card to a gift, which is made once it is whole."""
    if lane.match.seen.phase == Phase.GIFT:
        move = lane.given = lane.given | cards(move)
        if size(move) < lane.match.seen.count:
            return
    lane.given = 0
    apply(lane.match, move)


@jitable
def _utility(lane: Record, seat: int) -> float:
    """A seat's utility from the hand that has just ended."""
    points, gained = lane.match.seen.points, np.empty(MAX_SEATS, np.int64)
    for each in range(MAX_SEATS):  # `utility` needs a view with the points from before the hand
        gained[each] = points[each] - lane.points_before[each]
        points[each] -= gained[each]
    found = utility(_view_in(lane), seat, gained, lane.ambition)
    for each in range(MAX_SEATS):
        points[each] += gained[each]
    return found


@jitable
def _deal(lane: Record) -> None:
    """Begin the next hand."""
    deal_next(lane.match, lane.match.seen.rules)
    lane.is_dealt, lane.tried = 1, 0
    for seat in range(MAX_SEATS):
        lane.points_before[seat] = lane.match.seen.points[seat]


@jitable
def _chance(gap: float) -> float:
    """The chance of a trial for a move that is so far behind the best.

    The network is small, so it plays better if it is fitted only where its choice is in doubt.
    """
    return _CHANCE / (1 + (gap / _REACH) ** 2) ** 2


@jitable
def _other_candidate(evaluation: Record, decision: int, fraction: float) -> int:
    """The column of a candidate to try, by a random `fraction`, or -1 for none."""
    start, stop = evaluation.starts[decision], evaluation.stops[decision]
    logits, best = evaluation.logits, evaluation.best[decision]
    total = -_CHANCE
    for index in range(start, stop):
        total += _chance(logits[best] - logits[index])
    left = fraction * max(1.0, total)
    for index in range(start, stop):
        left -= (index != best) * _chance(logits[best] - logits[index])
        if left < 0:
            return index
    return -1


@jitable
def _next_move(lane: Record, evaluation: Record, decision: int) -> int:
    """The best move of a decision, or another one, with which a trial then begins."""
    view = _view_in(lane)
    if is_choosing(view):
        count_costs(evaluation, decision, view)
    best = best_move(evaluation, decision)
    if lane.is_trying or lane.tried == _MOST_TRIALS:
        return best
    other = _other_candidate(evaluation, decision, view.random())
    if other < 0:
        return best
    trial = lane.trials[lane.tried]
    keep_trial(evaluation, decision, other, rows_per_move(view), trial)
    trial.seat = view.seat
    lane.is_trying, lane.best, lane.given_before = 1, best, lane.given
    copy_match(lane.at_the_fork, lane.match)
    return int(evaluation.moves[other])


@jitable
def _end_trial(lane: Record) -> None:
    """Note the result of the line that has just ended, and go back to make the best move."""
    trial = lane.trials[lane.tried]
    trial.result = _utility(lane, trial.seat)
    copy_match(lane.match, lane.at_the_fork)
    lane.is_trying, lane.tried, lane.given = 0, lane.tried + 1, lane.given_before
    _make(lane, lane.best)


@jitable
def _end_hand(lane: Record, weights: Shorts, gradients: Gradients) -> None:
    """Add the gradients of the trials of a hand whose own line has just ended."""
    for trial in lane.trials[: lane.tried]:
        gain = trial.result - _utility(lane, trial.seat)
        gain = max(-_MOST_GAIN, min(_MOST_GAIN, gain))
        backpropagate(trial, gain + PLACES_PER_LOGIT * trial.gap, weights, gradients)
    lane.is_dealt = 0


@jitable
def _ask(lane: Record, offer: Record, evaluation: Record) -> None:
    """Add the decision that is on offer to an evaluation."""
    moves, seen = offer.moves[: offer.count], lane.match.seen
    if seen.phase == Phase.GIFT:
        moves = spare_cards(seen.hand ^ lane.given, offer.moves)
    add_decision(evaluation, _view_in(lane), moves, lane.given)


@separate_kernel(
    numba.from_dtype(LANE)[::1],
    numba.from_dtype(PLAYER)[::1],
    types.int64,
    types.UniTuple(types.int64, 2),
    WEIGHT_MATRIX,
    types.int32[:, ::1],
)
def practise(
    lanes: Records,
    lineup: Records,
    seed: int,
    numbers: tuple[int, int],
    weights: Shorts,
    gradients: Gradients,
) -> int:
    """Play a seed's matches in `range(*numbers)`, and add to the `gradients`.

    The evaluator takes the `OUTSIDE` places of the line-up. The `lanes` must be blank but for
    their terms. The result is 0, or `ILLEGAL` if the field has made such a move.
    """
    work, (number, stop) = on_stack(_WORKSPACE), numbers
    busy = (1 << len(lanes)) - 1
    for lane in lanes:
        lane.match.seen.hand_number = lane.match.seen.hand_count  # so that a match begins
    while busy:
        clear(work.evaluation)
        waiting = 0
        for index in members_of(busy):
            lane, seen = lanes[index], lanes[index].match.seen
            if not has_room(work.evaluation, MAX_MOVES):
                break
            if not lane.is_dealt and seen.hand_number == seen.hand_count:
                if number == stop:
                    busy ^= 1 << index
                    continue
                start_match(lane.match, seed, number, SHUFFLED, seen.rules.players)
                seat_players(lane.seated, lineup, lane.match.seating)
                number += 1
            if not lane.is_dealt:
                _deal(lane)
            status = play_on(lane.match, lane.seated, work.offer)
            if status == ASK_OUTSIDE:
                _ask(lane, work.offer, work.evaluation)
                waiting |= 1 << index
            elif status != FINISHED:
                return status
            elif lane.is_trying:
                _end_trial(lane)
            else:
                _end_hand(lane, weights, gradients)
        evaluate(work.evaluation, _view_in(lanes[0]), weights)
        for decision, index in enumerate(members_of(waiting)):
            _make(lanes[index], _next_move(lanes[index], work.evaluation, decision))
    return 0
