"""Choosing between a few moves by playouts, with successive elimination.

In each round, every move that is still running is played out in the same worlds, so the luck of the
deal cancels in their differences. A move drops out when it is clearly behind the leader, and the
rest of the budget goes to the close ones.
"""

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.stakes import points_at_stake, utility
from daifugo_sim.bots.lookahead.interface import Points, brief_playouts, likelihoods, sample_worlds
from daifugo_sim.bots.lookahead.playout import STILL_IN
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_SHORTEST_ROUND, _LONGEST_ROUND = 10, 2000  # worlds
_OVERSAMPLING = 3  # worlds that are sampled for each that is played out
_ELIMINATION_MARGIN = 1.5  # standard errors behind the leader at which a move drops out
_PRIOR_WORLDS = 100  # a prior counts for each world so far and these too, so most at the start


@jitable
def _resampled_worlds(view: ds.View, count: int, weights: Shorts) -> tuple[Worlds, Floats]:
    """`count` worlds by importance resampling: the distinct ones, and how often each was drawn.

    A world's importance is the likelihood of the rivals' turns in it. The resampling is systematic:
    the importances are laid end to end over a length of `count`, from a random offset, and a world
    is drawn once for each whole number that it covers.
    """
    worlds = sample_worlds(view, _OVERSAMPLING * count)
    importances = likelihoods(view, worlds, weights)
    total = 0.0
    for importance in importances:
        total += importance
    repeats = importances  # the results overwrite what has already been read, as in `worlds`
    position = view.random()
    kept = 0
    for index in range(len(worlds)):
        position += count * importances[index] / total
        if position >= 1:
            for seat in range(worlds.shape[1]):
                worlds[kept, seat] = worlds[index, seat]
            repeats[kept] = int(position)
            position -= int(position)
            kept += 1
    return worlds[:kept], repeats[:kept]


@jitable
def _playout_utility(view: ds.View, points: Points, ambition: float, gained: Floats) -> float:
    """The utility of a playout's `points`. Seats still in share those that are left.

    `gained` is workspace, a float for each seat.
    """
    players = view.rules.players
    left = float(points_at_stake(view))
    still_in = 0
    for each in points:
        left -= 0 if each == STILL_IN else each
        still_in += each == STILL_IN
    for seat in range(players):
        gained[seat] = left / still_in if points[seat] == STILL_IN else points[seat]
    return utility(view, view.seat, gained, ambition)


@jitable
def _utility_per_place(view: ds.View, ambition: float, gained: Floats) -> float:
    """The mean utility of a place, between the last and the first. `gained` is workspace."""
    points = np.empty(len(gained), np.int64)
    most = len(gained) - 1
    first_less_last = 0.0
    for sign in (-1, 1):
        points[:] = STILL_IN
        points[view.seat] = ds.points_for(view, 0 if sign > 0 else most)
        first_less_last += sign * _playout_utility(view, points, ambition, gained)
    return max(1e-3, first_less_last) / most


@jitable
def _tally(results: Floats, running: Indices, totals: Floats, squared_gaps: Floats) -> None:
    """Add one world's `results`, one for each move that is `running`, to the race's sums."""
    for one in range(len(running)):
        totals[running[one]] += results[one]
        for other in range(one):
            squared_gaps[running[other], running[one]] += (results[one] - results[other]) ** 2


@jitable
def _eliminate(
    moves: ds.Moves, running: Indices, scores: Floats, squared_gaps: Floats
) -> tuple[int, int]:
    """Drop the moves whose `scores` are clearly behind, from both `moves` and `running`.

    The others close up at the front. Gives how many they are, and the leader's place among them.
    """
    leader = 0
    for one in range(len(running)):
        leader = one if scores[one] > scores[leader] else leader
    leaders_index = running[leader]
    kept = best = 0
    for one in range(len(running)):
        index = running[one]
        variance = squared_gaps[leaders_index, index] + squared_gaps[index, leaders_index]
        is_close = scores[leader] - scores[one] < _ELIMINATION_MARGIN * np.sqrt(variance)
        if one == leader:
            best = kept
        if one == leader or is_close:
            moves[kept] = moves[one]
            running[kept] = index
            kept += 1
    return kept, best


@separate_jitable(
    VIEW, types.int64[::1], types.float64[::1], types.int64, types.float64, WEIGHT_MATRIX
)
def race(
    view: ds.View, moves: ds.Moves, priors: Floats, playouts: int, ambition: float, weights: Shorts
) -> int:
    """The best of `moves`, which it overwrites, by at most so many `playouts`.

    Each move has a prior, in places. The first must have the best, as it wins if nothing is played.
    """
    gained = np.empty(view.rules.players)
    place = _utility_per_place(view, ambition, gained)
    left = len(moves)
    running = np.arange(left)  # the index that each move still in `moves` had at the start
    totals = np.zeros(left)  # by that index: the sum of a move's results, in places
    squared_gaps = np.zeros((left, left))  # above the diagonal: of each two moves' differences
    results = np.zeros(left)
    scores = np.zeros(left)
    shortest = max(_SHORTEST_ROUND, playouts // (10 * left))
    best = worlds_so_far = 0
    while 1 < left <= playouts:
        count = min(max(shortest, worlds_so_far // 2), _LONGEST_ROUND, playouts // left)
        worlds, repeats = _resampled_worlds(view, count, weights)
        points = brief_playouts(view, worlds, moves[:left], weights)
        worlds_so_far += count
        playouts -= count * left
        for world in range(len(worlds)):
            for one in range(left):
                result = _playout_utility(view, points[world, one], ambition, gained)
                results[one] = repeats[world] * result / place
            _tally(results, running[:left], totals, squared_gaps)
        for one in range(left):
            index = running[one]
            scores[one] = totals[index] + priors[index] * (worlds_so_far + _PRIOR_WORLDS)
        left, best = _eliminate(moves, running[:left], scores, squared_gaps)
    return int(moves[best])
