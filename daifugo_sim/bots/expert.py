"""A fast, strong player: the evaluator's first choice."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.choosing import TOP_LEVEL, best_gift, experts_move
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, judge_alone
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.jit.records import on_stack


def give_back(view: ds.View, gifts: ds.Moves, weights: int = SHIPPED) -> int:
    """The best choice in mid-hand, or the gift of the cards that `expert` will miss least."""
    return best_gift(view, gifts, weights_for(view, weights))


@ds.strategy(
    give_back=give_back, ranges={"patience": (-10, 10), "noise": (0, 10), "level": (1, TOP_LEVEL)}
)
def expert(
    view: ds.View,
    moves: ds.Moves,
    patience: float = 0.0,
    noise: float = 0.0,
    weights: int = SHIPPED,
    level: int = TOP_LEVEL,
) -> int:
    """Counts cards, plans its finish, and weighs the rest as it learnt to in self-play.

    `patience` is added to the worth of the pass. With a `noise` of 1, it draws each move by its
    odds instead of taking the best. `weights` is a file from `daifugo train`. A `level` below 10 is
    an easier opponent, which more and more often slips to another of its four best moves.
    """
    evaluation = on_stack(EVALUATION)
    judge_alone(evaluation, view, moves, 0, weights_for(view, weights))
    return experts_move(view, evaluation, 0, patience, noise, level)
