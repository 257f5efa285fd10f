"""One decision's pool of weighed guesses at the hidden cards.

A guess counts by the likelihood of the rivals' turns in it. Taken whole, that would leave a handful
of guesses with all the weight, and would trust the rivals to play like the evaluator. So it is
raised to a power below 1. All of a decision's rounds share that power and one scale, so a round
with only poor guesses counts for little.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.lookahead.interface import likelihoods, sample_worlds
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type

Floats = NDArray[np.float64]

_MOST_POWER = 0.55
_LOST_SHARE = 0.35  # n guesses are to count like n ** (1 - this) of equal weight
_LEAST_WEIGHT = 2.0  # of a world that is played out, in mean importances

POOL = record_type(
    "guesses",  # so far
    power=np.float64,
    centre=np.float64,  # the mean log likelihood of the first round
    importance=np.float64,  # of all the guesses together
)


@jitable
def _set_scale(pool: Record, logs: Floats, planned: int) -> None:
    """Choose the power from the first guesses' log likelihoods. More `planned` allow a higher.

    If the logs of n weights have a variance v, they count like n / exp(v) of equal weight.
    """
    total = squares = 0.0
    for log in logs:
        total += log
        squares += log * log
    pool.centre, pool.importance = total / len(logs), 0
    variance = max(1e-9, squares / len(logs) - pool.centre**2)
    pool.power = min(_MOST_POWER, np.sqrt(_LOST_SHARE * np.log(planned) / variance))


@jitable
def draw_worlds(
    pool: Record, view: ds.View, count: int, planned: int, weights: Shorts
) -> tuple[Worlds, Floats]:
    """Add `count` guesses to a pool. Gives those that are to be played out, and their weights.

    A light guess is kept only now and then, and then weighs more to make up for that. The draw is
    systematic: the chances are laid end to end, and each whole number picks the one it falls in.
    """
    worlds = sample_worlds(view, count)
    importances = likelihoods(view, worlds, weights)
    for index in range(count):
        importances[index] = np.log(importances[index])
    if not pool.guesses:
        _set_scale(pool, importances, planned)
    for index in range(count):
        importances[index] = np.exp(pool.power * (importances[index] - pool.centre))
        pool.importance += importances[index]
    pool.guesses += count
    least = _LEAST_WEIGHT * pool.importance / pool.guesses
    position, kept = view.random(), 0
    for index in range(count):
        position += min(1.0, importances[index] / least)
        if position >= 1:
            position -= 1
            for seat in range(worlds.shape[1]):
                worlds[kept, seat] = worlds[index, seat]
            importances[kept] = max(importances[index], least)
            kept += 1
    return worlds[:kept], importances[:kept]
