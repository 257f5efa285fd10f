"""A baseline. The engine finds the same move without a list, in `core.suited.greedy`."""

from daifugo_sim.bots import api as ds
from daifugo_sim.core.baselines import greedy_among


@ds.strategy
def greedy(view: ds.View, moves: ds.Moves) -> int:
    """Plays its weakest cards, as many as it can, and saves the joker."""
    return greedy_among(moves, view.inverted)
