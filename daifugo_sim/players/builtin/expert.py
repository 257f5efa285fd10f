"""A fast, strong player: the evaluator's first choice."""

import numpy as np

from daifugo_sim.players import kit as ds
from daifugo_sim.players.evaluator.thinking import THOUGHT, best_gift, best_of, think
from daifugo_sim.players.evaluator.weights import SHIPPED, table_for


def give_back(view: ds.View, gifts: ds.Moves, weights: int = SHIPPED) -> int:
    """The card that it will miss least, and then the next."""
    for thought in np.empty(1, THOUGHT):  # a bare record would not keep its array alive
        gift = best_gift(view, gifts, table_for(view, weights), thought)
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
    for thought in np.empty(1, THOUGHT):
        count = think(view, moves, 0, table_for(view, weights), thought)
        thought.worths[0] += patience * (thought.moves[0] == ds.PASS)
        for index in range(count if noise else 0):
            thought.worths[index] -= noise * np.log(-np.log(view.random() + 1e-300))
        move = thought.moves[best_of(thought, count)]
    return int(move)
