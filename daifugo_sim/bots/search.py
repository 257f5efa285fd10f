"""The strongest player. The evaluator proposes moves, and playouts judge between the close ones."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.evaluation import Floats
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.bots.lookahead.interface import solve
from daifugo_sim.bots.lookahead.race import race
from daifugo_sim.bots.lookahead.scores import RULED_OUT, scores_by

REACH = 3.5  # how much further behind, in logits, a move may be for each doubling of the playouts
NODES = 10  # of the endgame solver, for each playout in the budget
FULL_SHARE = 5  # cards in play. With more, playouts are longer, and a decision gets fewer


def candidates(view: ds.View, moves: ds.Moves, weights: int) -> tuple[ds.Moves, Floats]:
    """The distinct moves that `expert` considers, best first, and how far each is behind its own.

    Ties keep their order.
    """
    scores = scores_by(view, moves, weights_for(view, weights), True)
    ranked, gaps = np.empty(len(moves), np.int64), np.empty(len(moves))
    count = 0
    for index, score in enumerate(scores):
        if score > RULED_OUT:
            at = count
            while at and gaps[at - 1] > -score:
                ranked[at], gaps[at] = ranked[at - 1], gaps[at - 1]
                at -= 1
            ranked[at], gaps[at] = moves[index], -score
            count += 1
    return ranked[:count], gaps[:count]


def race_the_best(
    view: ds.View,
    moves: ds.Moves,
    gaps: Floats,
    playouts: int,
    trust: float,
    ambition: float,
    weights: int,
) -> int:
    """The winner of a race between the first few `moves`: five for 128 playouts, ten for 4,096.

    The moves must be sorted by their `gaps`, which are overwritten.
    """
    cards = 0
    for count in view.counts:
        cards += count
    playouts = playouts * FULL_SHARE // max(FULL_SHARE, cards)
    doublings = np.log2(playouts + 1)
    close = 1
    while close < min(int(doublings) - 2, len(moves)) and gaps[close] <= REACH * doublings:
        close += 1
    for index in range(close):
        gaps[index] *= -trust  # now the move's prior, in points
    return race(view, moves[:close], gaps[:close], playouts, ambition, weights_for(view, weights))


def best_points_left(view: ds.View) -> int:
    """The points for the best place that nobody has taken yet."""
    taken = 0
    for title in view.finished:
        taken |= 1 << (title + 1)  # bit 0 is for those still in
    unbroken = taken & ~(taken + 1)  # the bits from 0 up to the first free place
    return ds.points_for(view, ds.size(unbroken) - 1)


def give_back(
    view: ds.View,
    gifts: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.001,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """The gift or the choice that wins a race between the likeliest, from `expert`'s own on."""
    ranked, gaps = candidates(view, gifts, weights)
    return race_the_best(view, ranked, gaps, playouts, trust, ambition, weights)


@ds.strategy(
    give_back=give_back, ranges={"playouts": (0, 10**8), "trust": (0, 1), "ambition": (0, 1)}
)
def search(
    view: ds.View,
    moves: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.001,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """Plays the hand out from each likely move, over guesses at the hidden cards.

    `playouts` is the most that one decision may spend. `trust` is the worth in points of one unit
    of `expert`'s log odds. An `ambition` of 0 plays for this hand's points, and 1 for the match.
    `weights` is as for `expert`.
    """
    moves, gaps = candidates(view, moves, weights)
    most = best_points_left(view)
    for move in moves:  # one that is proved to win the endgame needs no playouts
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == most:
            return int(move)
    return race_the_best(view, moves, gaps, playouts, trust, ambition, weights)
