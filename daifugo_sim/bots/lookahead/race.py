"""Choosing between a few moves by playouts, which go only where they may change the choice.

In each round, every move that is still running is played out in the same worlds, so the luck of the
deal cancels in their differences. A move's score blends its playouts with the evaluator's opinion,
as a prior. It drops out once the playouts that are left are unlikely to gain anything by it. So a
clear decision costs nothing, and a close one that matters gets the whole budget.
"""

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.stakes import points_at_stake, utility
from daifugo_sim.bots.lookahead.interface import Points, brief_playouts
from daifugo_sim.bots.lookahead.playout import STILL_IN
from daifugo_sim.bots.lookahead.pool import POOL, draw_worlds
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, on_stack, record_type
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

Floats = NDArray[np.float64]

_MOST_MOVES = 12
_FULL_SHARE = 5  # cards in play. With more, playouts are longer, and a decision gets fewer
_FIRST_ROUND = 0.03  # guesses, for each playout in the budget. Each round is a third longer
_SHORTEST_ROUND, _LONGEST_ROUND = 16, 2000
_VARIANCE = 0.45  # of two moves' difference in one world, as a rule
_VARIANCE_WORLDS = 6  # that this counts for, beside what the playouts show
_LEAST_GAIN = 0.3  # that a move must promise, in standard errors of the whole budget

_RACE = record_type(
    "left",  # how many moves are still `running`
    running=(np.int64, _MOST_MOVES),  # their places among all the moves
    weight=np.float64,  # of the worlds that have been played out
    squared_weight=np.float64,  # the sum of the squares of their weights
    totals=(np.float64, _MOST_MOVES),  # by move: the weighted sum of its results, in places
    squared_gaps=(np.float64, (_MOST_MOVES, _MOST_MOVES)),  # and of two moves' differences
    results=(np.float64, _MOST_MOVES),  # workspace
)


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
def _tally(race: Record, weight: float) -> None:
    """Add one world's `results`, one for each move that is running, to the race's sums."""
    race.weight += weight
    race.squared_weight += weight * weight
    for one in range(race.left):
        race.totals[race.running[one]] += weight * race.results[one]
        for other in range(race.left):
            gap = race.results[one] - race.results[other]
            race.squared_gaps[race.running[one], race.running[other]] += weight * gap * gap


@jitable
def _expected_gain(behind: float, spread: float) -> float:
    """What it is worth to learn of a move that is so far `behind`, if that may shift by `spread`.

    It is the mean of max(0, x) for a normal x, by a close fit that needs no error function.
    """
    deviations = behind / spread
    return float(0.4 * spread * np.exp(-1.25 * deviations - 0.33 * deviations * deviations))


@jitable
def _prior_worlds(cards: int) -> float:
    """How many worlds the evaluator's opinion counts for. Playouts tell more as cards run out."""
    return 2 + cards * cards / 50


@jitable
def _eliminate(
    race: Record, priors: Floats, prior_worlds: float, to_come: float, least_gain: float
) -> int:
    """Drop the moves that promise too little from the worlds `to_come`. Gives the leader."""
    per_weight = race.weight / race.squared_weight if race.weight else 0.0
    worlds = race.weight * per_weight  # of equal weight, that would tell as much
    known = worlds + prior_worlds
    scores, leader = race.results, race.running[0]
    for index in race.running[: race.left]:
        scores[index] = (race.totals[index] * per_weight + priors[index] * prior_worlds) / known
        leader = index if scores[index] > scores[leader] else leader
    kept = 0
    for index in race.running[: race.left]:
        squares = race.squared_gaps[leader, index] * per_weight
        variance = (squares + _VARIANCE * _VARIANCE_WORLDS) / (worlds + _VARIANCE_WORLDS)
        spread = np.sqrt(variance / known * to_come / (to_come + known))
        if index == leader or _expected_gain(scores[leader] - scores[index], spread) > least_gain:
            race.running[kept] = index
            kept += 1
    race.left = kept
    return int(leader)


@jitable
def _start(race: Record, moves: int) -> None:
    """Begin a race between so many moves."""
    race.left, race.weight, race.squared_weight = moves, 0, 0
    for index in range(moves):
        race.running[index], race.totals[index] = index, 0
        race.squared_gaps[index, :] = 0


@separate_jitable(
    VIEW, types.int64[::1], types.float64[::1], types.int64, types.float64, WEIGHT_MATRIX
)
def run_race(
    view: ds.View, moves: ds.Moves, priors: Floats, playouts: int, ambition: float, weights: Shorts
) -> int:
    """The best of `moves`, by at most so many `playouts`. A guess is charged as half of one.

    Each move has a prior, in places. They must be in order, from the best.
    """
    cards = 0
    for count in view.counts:
        cards += count
    left = budget = playouts * _FULL_SHARE // max(_FULL_SHARE, cards)
    least_gain = _LEAST_GAIN * np.sqrt(_VARIANCE / (budget + 1))
    gained, tried = np.empty(view.rules.players), np.empty(_MOST_MOVES, np.int64)
    place = _utility_per_place(view, ambition, gained)
    race, pool = on_stack(_RACE), on_stack(POOL)
    _start(race, min(len(moves), _MOST_MOVES))
    pool.guesses, guesses = 0, max(_SHORTEST_ROUND, int(budget * _FIRST_ROUND))
    while True:
        leader = _eliminate(race, priors, _prior_worlds(cards), (left + 1) / 2, least_gain)
        guesses = min(guesses, _LONGEST_ROUND, left // (race.left + 1))
        if race.left == 1 or guesses < 4:
            return int(moves[leader])
        worlds, importances = draw_worlds(pool, view, guesses, budget, weights)
        for one in range(race.left):
            tried[one] = moves[race.running[one]]
        points = brief_playouts(view, worlds, tried[: race.left], weights)
        for world in range(len(worlds)):
            for one in range(race.left):
                result = _playout_utility(view, points[world, one], ambition, gained)
                race.results[one] = result / place
            _tally(race, importances[world])
        left -= len(worlds) * race.left + guesses // 2
        guesses += guesses // 3
