"""The strongest player. The evaluator proposes moves, and playouts judge between the close ones."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.evaluation import PLACES_PER_LOGIT, Floats
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.bots.lookahead.interface import solve
from daifugo_sim.bots.lookahead.race import run_race
from daifugo_sim.bots.lookahead.scores import RULED_OUT, scores_by
from daifugo_sim.helpers.consequences import places_left

NODES = 10  # of the endgame solver, for each playout in the budget


def candidates(
    view: ds.View, moves: ds.Moves, trust: float, weights: int
) -> tuple[ds.Moves, Floats]:
    """The distinct moves that `expert` considers, best first, and each one's prior in places.

    Ties keep their order.
    """
    scores = scores_by(view, moves, weights_for(view, weights), True)
    ranked, priors = np.empty(len(moves), np.int64), np.empty(len(moves))
    count = 0
    for index, score in enumerate(scores):
        if score > RULED_OUT:
            at = count
            while at and priors[at - 1] < score:
                ranked[at], priors[at] = ranked[at - 1], priors[at - 1]
                at -= 1
            ranked[at], priors[at] = moves[index], score
            count += 1
    for index in range(count):
        priors[index] *= trust
    return ranked[:count], priors[:count]


def give_back(
    view: ds.View,
    gifts: ds.Moves,
    playouts: int = 5000,
    trust: float = PLACES_PER_LOGIT,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """The gift or the choice that wins a race between the likeliest, from `expert`'s own on."""
    ranked, priors = candidates(view, gifts, trust, weights)
    return run_race(view, ranked, priors, playouts, ambition, weights_for(view, weights))


@ds.strategy(
    give_back=give_back, ranges={"playouts": (0, 10**8), "trust": (0, 1), "ambition": (0, 1)}
)
def search(
    view: ds.View,
    moves: ds.Moves,
    playouts: int = 5000,
    trust: float = PLACES_PER_LOGIT,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """Plays the hand out from each likely move, over guesses at the hidden cards.

    `playouts` is the most that one decision may spend. `trust` is the worth in places of one unit
    of `expert`'s log odds. An `ambition` of 0 plays for this hand's points, and 1 for the match.
    `weights` is as for `expert`.
    """
    moves, priors = candidates(view, moves, trust, weights)
    most = ds.points_for(view, places_left(view)[0])
    for move in moves:  # one that is proved to win the endgame needs no playouts
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == most:
            return int(move)
    return run_race(view, moves, priors, playouts, ambition, weights_for(view, weights))
