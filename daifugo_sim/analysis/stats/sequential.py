"""An interval that stays valid however often it is looked at.

This is the empirical-Bernstein confidence sequence of Howard, Ramdas, McAuliffe and Sekhon,
"Time-uniform, nonparametric, nonasymptotic confidence sequences", with a discrete mixture.
docs/statistics.md states it.
"""

import math

import numpy as np

from daifugo_sim.analysis.stats.moments import Moments

_SPAN = 2  # observations lie from -1 to 1
_STEPS = np.arange(60)
_BETS = 0.95 * 2.0 ** (-_STEPS / 2) / _SPAN
_COSTS = (-np.log1p(-_SPAN * _BETS) - _SPAN * _BETS) / _SPAN**2
_WEIGHTS = (_STEPS + 8.0) ** -2 / np.sum((_STEPS + 8.0) ** -2)
_THRESHOLD = math.log(2 / 0.05)  # each side takes half of the 5%


def boundary(variance: float) -> float:
    """How far a sum may ever stray from its mean, given its squared prediction errors so far."""
    offsets = np.log(_WEIGHTS) - _COSTS * variance
    stray = float(np.min((_THRESHOLD - offsets) / _BETS))
    for _ in range(6):  # Newton's method comes down from above, so stopping early is safe
        terms = np.exp(offsets + _BETS * stray - _THRESHOLD)
        stray -= math.log(terms.sum()) * terms.sum() / float(terms @ _BETS)
    return stray


class ConfidenceSequence:
    """The mean difference in a match, where one match's is at most `most` either way.

    An observation is a block. Each is predicted by the mean at the look before it.
    """

    def __init__(self, most: int, block: int) -> None:
        self._unit, self._block = block * most, block
        self._sums = np.zeros(5, object)
        self._prediction = self._variance = 0.0

    def look(self, differences: Moments) -> tuple[float, float]:
        """The mean of all blocks so far and the radius around it, as shares of `most`."""
        xx, xm, mm = (differences.sums - self._sums)[2:]
        guess = self._prediction / self._block  # for each match, since the last block may be short
        self._variance += max(0, xx / self._unit**2 - 2 * guess * xm / self._unit + guess**2 * mm)
        self._sums = differences.sums
        blocks = int(differences.trials) / self._block
        self._prediction = differences.sums[0] / self._unit / blocks
        return self._prediction, boundary(self._variance) / blocks
