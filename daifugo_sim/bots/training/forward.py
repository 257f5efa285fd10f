"""What the backward pass needs of a decision's forward pass."""

import numpy as np

from daifugo_sim.bots.evaluator.candidates import MOST_MOVES
from daifugo_sim.bots.evaluator.features import NOTHING
from daifugo_sim.bots.evaluator.plays import MOVE_ROWS
from daifugo_sim.jit.accumulator import UNITS
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type

FORWARD = record_type(
    "position_length",  # how many of `position_rows` are in use
    "rows_per_move",  # and of each line of `move_rows`
    logits=(np.float64, MOST_MOVES),  # or their probabilities, after `softmax`
    gates=(np.int16, UNITS),
    position_accumulator=(np.int16, UNITS),
    move_accumulator=(np.int16, UNITS),  # workspace
    position_rows=(np.int16, 160),  # the gates' rows come first
    move_rows=(np.int16, (MOST_MOVES, MOVE_ROWS)),  # a line for each candidate
)
"""The active features, the sums and the logits of one decision, in either network."""


@jitable
def keep_forward(evaluation: Record, rows_per_move: int, forward: Record) -> None:
    """Keep the forward pass of an evaluation's only decision, which had several candidates."""
    length = 0
    for row in evaluation.position_rows[: evaluation.position_lengths[0], 0]:
        forward.position_rows[length] = row
        length += row != NOTHING
    forward.position_length, forward.rows_per_move = length, rows_per_move
    for unit in range(UNITS):
        forward.gates[unit] = evaluation.gates[0, unit]
        forward.position_accumulator[unit] = evaluation.accumulators[0, unit]
    for index in range(evaluation.candidates):
        forward.logits[index] = evaluation.logits[index]
        for place in range(MOVE_ROWS):
            forward.move_rows[index, place] = evaluation.move_rows[place, index]
