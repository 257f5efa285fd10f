"""The backward pass: from the result of a trial to a gradient for each weight.

A *trial* sets the move that the evaluator likes best against one other, and plays out both. The
evaluator is fitted by least squares, so that the gap between their logits foretells the gap between
their results. Gradients point uphill, and are summed as integers, so that the sums do not depend on
how the matches are shared among threads.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import sum_position
from daifugo_sim.bots.evaluator.features import GATES, NOTHING
from daifugo_sim.bots.evaluator.plays import MOVE_ROWS
from daifugo_sim.bots.evaluator.position import MOST_ROWS
from daifugo_sim.jit.accumulator import UNITS, Shorts, accumulate
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, on_stack, record_type

Gradients = NDArray[np.int32]

GRADIENT_SCALE = 8  # what stands for an error of one place, times the weight that it passes through

TRIAL = record_type(
    "seat",
    "position_length",  # how many of `position_rows` are in use
    "rows_per_move",  # and of each line of `move_rows`
    gap=np.float64,  # by which the other move's logit is below the best one's
    result=np.float64,  # the seat's utility after the other move
    position_rows=(np.int16, MOST_ROWS),  # the gates' rows come first
    move_rows=(np.int16, (2, MOVE_ROWS)),  # of the best move, and of the other
)
"""The active features of two moves in one position."""

_PASSES = record_type(
    **dict.fromkeys(("gates", "position", "move"), (np.int16, UNITS)),
    **dict.fromkeys(("of_gates", "of_position", "of_move"), (np.int32, UNITS)),
)
"""The sums of the forward pass, and their gradients."""


@jitable
def keep_trial(
    evaluation: Record, decision: int, other: int, rows_per_move: int, trial: Record
) -> None:
    """Keep the features of a decision's best candidate, and of the `other`, by its column."""
    best, length = evaluation.best[decision], 0
    for row in evaluation.position_rows[: evaluation.position_lengths[decision], decision]:
        trial.position_rows[length] = row
        length += (row != NOTHING) | (length < GATES)
    trial.position_length, trial.rows_per_move = length, rows_per_move
    trial.gap = evaluation.logits[best] - evaluation.logits[other]
    for place in range(rows_per_move):
        trial.move_rows[0, place] = evaluation.move_rows[place, best]
        trial.move_rows[1, place] = evaluation.move_rows[place, other]


@jitable
def _add_to_rows(gradient: Gradients, rows: Shorts, gradients: Gradients) -> None:
    """Add an accumulator's `gradient` to that of each of the `rows` that were summed in it."""
    for row in rows:
        for unit in range(UNITS):
            gradients[row & 0x7FFF, unit] += gradient[unit]


@jitable
def backpropagate(trial: Record, error: float, weights: Shorts, gradients: Gradients) -> None:
    """Add `error` times the gradient of the other move's logit less the best one's.

    A logit is the sum of ReLU(unit) times gate. So a positive unit's gradient is its gate, and a
    gate's gradient is its unit's activation.
    """
    sums, shared = on_stack(_PASSES), trial.position_rows[: trial.position_length]
    sum_position(weights, shared, sums.gates, sums.position)
    sums.of_position[:] = 0
    sums.of_gates[:] = 0
    for is_other in range(2):
        of_logit = np.float32(GRADIENT_SCALE * (error if is_other else -error))
        rows = trial.move_rows[is_other, : trial.rows_per_move]
        accumulate(sums.move, sums.position, weights, rows)
        for unit in range(UNITS):
            activation = np.float32(max(0, sums.move[unit]))
            open_gate = np.float32(sums.gates[unit] * (activation > 0))
            sums.of_move[unit] = np.int32(of_logit * open_gate)
            sums.of_position[unit] += sums.of_move[unit]
            sums.of_gates[unit] += np.int32(of_logit * activation)
        _add_to_rows(sums.of_move, rows, gradients)
    _add_to_rows(sums.of_position, shared[GATES:], gradients)
    _add_to_rows(sums.of_gates, shared[:GATES], gradients)
