"""The policy network: a logit for each move of several decisions at once.

It has one hidden layer, after Stockfish's NNUE. Each active feature picks a row of 16-bit weights,
and the rows are summed in an accumulator. The position's rows are summed once, and each move adds
its own to a copy. The move's logit is the dot product of the ReLU of that copy and the *gates*:
output weights that are themselves a sum of rows, and so depend on the position.

A caller starts an `EVALUATION` with `clear`, puts decisions in it with `add_decision`, and has them
all judged by `evaluate`. That finds the features of the positions with a decision in each lane,
and then those of the moves with a candidate in each lane. So a decision costs least in company.
"""

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import cleanest
from daifugo_sim.bots.evaluator.candidates import MOST_MOVES, list_candidates
from daifugo_sim.bots.evaluator.features import GATES, NOTHING
from daifugo_sim.bots.evaluator.plays import MOVE_ROWS, USUAL_ROWS, list_move_rows, rows_per_move
from daifugo_sim.bots.evaluator.position import MOST_ROWS, list_position_rows
from daifugo_sim.bots.evaluator.situation import words_for, write_situation
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.plays import Play, play_of
from daifugo_sim.jit.accumulator import UNITS, Shorts, accumulate, gated_sum
from daifugo_sim.jit.bits import lanes_where, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, pick, store, width_of
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

Floats = NDArray[np.float64]

UNIT_SCALE, GATE_SCALE = 128, 256  # what stands for 1 in the quantised weights
OUTPUT_SCALE = UNIT_SCALE * GATE_SCALE
PLACES_PER_LOGIT = 0.0043
"""What a lead of 1 between two close moves is worth, as training fits it."""

_MOST_CANDIDATES = 2 * MOST_MOVES  # of all the decisions together
_COLUMNS = _MOST_CANDIDATES + WIDTH  # the last candidates' lanes may reach past them
_BY_DECISION = (np.int16, (WIDTH,))
_PLACES = np.arange(_COLUMNS, dtype=np.int16)

EVALUATION = record_type(
    gates=(np.int16, (WIDTH, UNITS)),  # a line for each decision
    accumulators=(np.int16, (WIDTH, UNITS)),  # of its position
    units=(np.int16, UNITS),  # the accumulator of one move
    # A column for each decision.
    situations=(np.int16, (words_for(6), WIDTH)),
    position_rows=(np.int16, (MOST_ROWS, WIDTH)),  # the gates' rows come first
    position_lengths=_BY_DECISION,  # how many of those are in use
    starts=_BY_DECISION,  # of its candidates
    stops=_BY_DECISION,
    best=_BY_DECISION,  # the first that has the highest logit
    # A column for each candidate.
    owners=(np.int16, (_COLUMNS,)),  # its decision
    plays=(np.int16, (len(Play._fields), _COLUMNS)),
    move_rows=(np.int16, (MOVE_ROWS, _COLUMNS)),
    picked=(np.int16, (words_for(6), WIDTH)),  # the situations of the candidates now in the lanes
    moves=(np.int64, _COLUMNS),
    logits=(np.float64, _COLUMNS),  # or their probabilities, after `softmax`
    passes=(np.int64, 6),  # workspace
    decisions=np.int64,  # how many there are
    candidates=np.int64,
)
"""Up to `WIDTH` decisions under one rule set, with their candidates, features and logits."""

EVALUATION_TYPE = numba.from_dtype(EVALUATION)


@jitable
def clear(evaluation: Record) -> None:
    """Take all decisions out of an evaluation."""
    evaluation.decisions = evaluation.candidates = 0


@jitable
def has_room(evaluation: Record, moves: int) -> bool:
    """Whether a decision between so many moves can be added. An empty evaluation takes any."""
    needed = evaluation.candidates + min(moves, MOST_MOVES)
    return bool((evaluation.decisions < WIDTH) & (needed <= _MOST_CANDIDATES))


@separate_jitable(EVALUATION_TYPE, VIEW, types.int64[::1], types.int64)
def add_decision(evaluation: Record, view: ds.View, moves: ds.Moves, given: int) -> int:
    """Add the choice among `moves`, and give its number. The view is not needed afterwards.

    In the exchange, `moves` are single cards, one of which is to follow those already `given`.
    """
    decision, start = evaluation.decisions & 63, evaluation.candidates & 511
    moves = moves if view.to_give else cleanest(view, moves)
    count, others = list_candidates(view, moves, view.hand ^ given, evaluation.moves[start:])
    if count > 1:
        column = evaluation.situations[:, decision]
        write_situation(view, given, start + others, evaluation.passes, column)
    for first in range(start, start + count, width_of(evaluation.owners)):
        store(evaluation.owners[first:], decision)
    evaluation.starts[decision], evaluation.stops[decision] = start, start + count
    evaluation.decisions, evaluation.candidates = decision + 1, start + count
    return int(decision)


@jitable
def _find_position_rows(evaluation: Record, view: ds.View) -> None:
    """Fill in the rows of every decision's position."""
    for first in range(0, evaluation.decisions, width_of(evaluation.starts)):
        lanes = (1 << (evaluation.decisions - first)) - 1
        words, active = evaluation.situations[:, first:], evaluation.position_rows[:, first:]
        store(evaluation.position_lengths[first:], list_position_rows(view, words, lanes, active))


@jitable
def _find_move_rows(evaluation: Record, view: ds.View) -> None:
    """Fill in the rows of every candidate. The first to force a finish is left the only one."""
    plays, picked = evaluation.plays, evaluation.picked
    for index in range(evaluation.candidates):
        plays[0, index], plays[1, index], plays[2, index] = play_of(int(evaluation.moves[index]))
    for first in range(0, evaluation.candidates, width_of(plays)):
        for word in range(words_for(view.rules.players)):  # `pick` is quick only beside its `load`
            store(picked[word], pick(evaluation.situations[word], load(evaluation.owners[first:])))
        play = Play(load(plays[0, first:]), load(plays[1, first:]), load(plays[2, first:]))
        places, active = load(_PLACES[first:]), evaluation.move_rows[:, first:]
        words = picked[:, 0:]  # a slice, as the positions' are, so that their readers compile once
        for lane in members_of(list_move_rows(view, words, play, places, active)):
            index = first + lane  # past the last candidate, lanes hold rubbish
            if index < evaluation.candidates and index < evaluation.stops[evaluation.owners[index]]:
                decision = evaluation.owners[index]
                evaluation.starts[decision], evaluation.stops[decision] = index, index + 1


@jitable
def sum_position(weights: Shorts, rows: Shorts, gates: Shorts, accumulator: Shorts) -> None:
    """Sum the `rows` that all of a decision's moves share, into the gates and an accumulator."""
    accumulate(gates, weights[NOTHING], weights, rows[:GATES])
    accumulate(accumulator, weights[NOTHING], weights, rows[GATES:])


@jitable
def _sum_rows(evaluation: Record, weights: Shorts, rows_per_move: int) -> None:
    """Fill in the logits, and each decision's best candidate. A lone one needs no sums.

    One loop takes the candidates of all decisions, since the end of each would be mispredicted.
    """
    gates, accumulators, units = evaluation.gates, evaluation.accumulators, evaluation.units
    open_decisions = 0
    for decision in range(evaluation.decisions):
        start = evaluation.best[decision] = evaluation.starts[decision] & 511
        evaluation.logits[start] = 0
        open_decisions |= (evaluation.stops[decision] - start > 1) << decision
    for decision in members_of(open_decisions):
        rows = evaluation.position_rows[: evaluation.position_lengths[decision], decision]
        sum_position(weights, rows, gates[decision], accumulators[decision])
    previous, best, highest = -1, 0, 0
    for first in range(0, evaluation.candidates, width_of(evaluation.owners)):
        owners = load(evaluation.owners[first:])
        is_open = pick(evaluation.stops, owners) - pick(evaluation.starts, owners) > 1
        is_candidate = load(_PLACES[first:]) < evaluation.candidates
        for lane in members_of(lanes_where(is_open & is_candidate)):
            index = (first + lane) & 511
            decision, rows = evaluation.owners[index] & 63, evaluation.move_rows[:, index]
            accumulate(units, accumulators[decision], weights, rows[:USUAL_ROWS])
            if rows_per_move > USUAL_ROWS:
                accumulate(units, units, weights, rows[USUAL_ROWS:rows_per_move])
            output = gated_sum(units, gates[decision])
            evaluation.logits[index] = output / OUTPUT_SCALE
            is_best = (decision != previous) | (output > highest)
            highest, best = where(is_best, output, highest), where(is_best, index, best)
            evaluation.best[decision], previous = best, decision


@separate_jitable(EVALUATION_TYPE, VIEW, WEIGHT_MATRIX)
def evaluate(evaluation: Record, view: ds.View, weights: Shorts) -> int:
    """Give every candidate its logit. The `view` is only for the decisions' rules.

    A move that leaves no rival a way to stop the player from going out becomes the only candidate.
    """
    _find_position_rows(evaluation, view)
    _find_move_rows(evaluation, view)
    _sum_rows(evaluation, weights, rows_per_move(view))
    return 0


@jitable
def judged(evaluation: Record, decision: int) -> tuple[ds.Moves, Floats]:
    """A decision's candidates and their logits, after `evaluate`. They are not copies."""
    start, stop = evaluation.starts[decision], evaluation.stops[decision]
    return evaluation.moves[start:stop], evaluation.logits[start:stop]


@jitable
def best_move(evaluation: Record, decision: int) -> int:
    """The first of a decision's candidates that has the highest logit, after `evaluate`."""
    return int(evaluation.moves[evaluation.best[decision] & 511])


@jitable
def judge_alone(
    evaluation: Record, view: ds.View, moves: ds.Moves, given: int, weights: Shorts
) -> tuple[ds.Moves, Floats]:
    """The candidates and logits of one decision, which has the evaluation to itself."""
    clear(evaluation)
    add_decision(evaluation, view, moves, given)
    evaluate(evaluation, view, weights)
    return judged(evaluation, 0)
