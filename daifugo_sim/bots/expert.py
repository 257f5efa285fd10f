"""A fast, strong player: the evaluator's first choice."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, argmax, best_gift, evaluate
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for


def give_back(view: ds.View, gifts: ds.Moves, weights: int = SHIPPED) -> int:
    """The gift of the card that `expert` will miss least, and then of the next."""
    if is_choosing(view):
        return sensible_choice(view, gifts)
    for evaluation in np.empty(1, EVALUATION):  # a bare record would not keep its array alive
        gift = best_gift(view, gifts, weights_for(view, weights), evaluation)
    return gift


@ds.strategy(give_back=give_back, ranges={"patience": (-10, 10), "noise": (0, 10)})
def expert(
    view: ds.View,
    moves: ds.Moves,
    patience: float = 0.0,
    noise: float = 0.0,
    weights: int = SHIPPED,
) -> int:
    """Counts cards, plans its finish, and weighs the rest as it learnt to in self-play.

    `patience` is added to the worth of the pass. With a `noise` of 1, it draws each move by its
    odds instead of taking the best. `weights` is a file from `daifugo train`.
    """
    for evaluation in np.empty(1, EVALUATION):
        count = evaluate(view, moves, 0, weights_for(view, weights), evaluation)
        evaluation.logits[0] += patience * (evaluation.moves[0] == ds.PASS)
        # Taking the highest logit after adding Gumbel noise draws a move from their softmax.
        for index in range(count if noise else 0):
            evaluation.logits[index] -= noise * np.log(-np.log(view.random() + 1e-300))
        move = evaluation.moves[argmax(evaluation, count)]
    return int(move)
