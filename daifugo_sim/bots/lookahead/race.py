"""Judging between a few moves by playouts."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.stakes import stake
from daifugo_sim.bots.lookahead.interface import brief_playouts, likelihoods, sample_worlds
from daifugo_sim.bots.lookahead.playout import STILL_IN
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

Floats = NDArray[np.float64]

_SHORTEST_ROUND, _LONGEST_ROUND = 10, 2000  # worlds
_GUESSES = 3  # for each world that is played out
_NERVE = 1.5  # standard errors behind the leader at which a move drops out
_DOUBT = 100  # worlds after which a prior counts only twice its due


@jitable
def _likely_worlds(view: ds.View, count: int, weights: Shorts) -> tuple[Worlds, Floats]:
    """Guesses, drawn again by how well they explain the rivals' turns, and how often each came."""
    worlds = sample_worlds(view, _GUESSES * count)
    chances, total = likelihoods(view, worlds, weights), 0.0
    for chance in chances:
        total += chance
    due, kept = view.random(), 0
    for index in range(len(worlds)):
        due += count * chances[index] / total
        if due >= 1:
            for seat in range(worlds.shape[1]):
                worlds[kept, seat] = worlds[index, seat]
            chances[kept], due, kept = int(due), due - int(due), kept + 1
    return worlds[:kept], chances[:kept]


@jitable
def _worth_of(view: ds.View, points: NDArray[np.int64], ambition: float, gained: Floats) -> float:
    """The stake of a playout's result. Those still in share the points that are left."""
    players, still_in = view.rules.players, 0
    left = players * (players - 1) / 2 + players * view.rules.uecda
    for each in points:
        left, still_in = left - max(0, each), still_in + (each == STILL_IN)
    for seat in range(players):
        gained[seat] = left / still_in if points[seat] == STILL_IN else points[seat]
    return stake(view, view.seat, gained, ambition)


@jitable
def _point_worth(view: ds.View, ambition: float, gained: Floats) -> float:
    """The stake of one point, between the last place and the first."""
    points, most, span = np.empty(len(gained), np.int64), len(gained) - 1, 0.0
    for sign in (-1, 1):
        points[:] = STILL_IN
        points[view.seat] = view.rules.uecda + most * (sign > 0)
        span += sign * _worth_of(view, points, ambition, gained)
    return max(1e-3, span) / most


@separate_jitable(
    VIEW, types.int64[::1], types.float64[::1], types.int64, types.float64, WEIGHT_MATRIX
)
def race(
    view: ds.View, moves: ds.Moves, priors: Floats, playouts: int, ambition: float, weights: Shorts
) -> int:
    """The best of the moves, which it reorders. Each has a prior in points, and the first the best.

    All meet the same worlds, and those that are clearly behind drop out.
    """
    running, best, seen, gained = len(moves), 0, 0, np.empty(view.rules.players)
    totals, got, squares = np.zeros(running), np.zeros(running), np.zeros((running, running))
    places, unit = np.arange(running), _point_worth(view, ambition, gained)
    shortest = max(_SHORTEST_ROUND, playouts // (10 * running))
    while 1 < running <= playouts:
        count = min(max(shortest, seen // 2), _LONGEST_ROUND, playouts // running)
        worlds, times = _likely_worlds(view, count, weights)
        points = brief_playouts(view, worlds, moves[:running], weights)
        for world in range(len(worlds)):
            for one in range(running):
                worth = _worth_of(view, points[world, one], ambition, gained)
                got[one] = times[world] * worth / unit
                totals[places[one]] += got[one]
                for other in range(one):
                    squares[places[other], places[one]] += (got[one] - got[other]) ** 2
        seen, playouts, leader = seen + count, playouts - count * running, 0
        for one in range(running):
            got[one] = totals[places[one]] + priors[places[one]] * (seen + _DOUBT)
            leader = one if got[one] > got[leader] else leader
        place, kept = places[leader], 0
        for one in range(running):
            spread = np.sqrt(squares[place, places[one]] + squares[places[one], place])
            if one == leader or got[leader] - got[one] < _NERVE * spread:
                best = kept if one == leader else best
                moves[kept], places[kept], kept = moves[one], places[one], kept + 1
        running = kept
    return int(moves[best])
