"""Bradley-Terry ratings on the Elo scale, with intervals by a Bayesian bootstrap."""

import math

import numpy as np

from daifugo_sim.analysis.stats.moments import Estimate, Floats, Z

_AVERAGE = 1500
_ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # for each strategy over each other, so that every rating is finite
_RESAMPLES = 400


def _fit(wins: Floats, start: Floats | None = None) -> Floats:
    """The Bradley-Terry log strengths for `wins[a, b]`, searched for from `start`."""
    import choix  # it brings SciPy, which is slow to import

    over_others = wins * (1 - np.eye(len(wins)))
    strengths = choix.ilsr_pairwise_dense(over_others, 0, start, max_iter=10_000, tol=1e-6)
    return np.asarray(strengths)


def rate(wins: Floats, seed: int) -> Estimate:
    """Ratings, from `wins[group, a, b]`: how often a beat b in each independent group of blocks."""
    strengths = _fit(wins.sum(axis=0) + _PRIOR_WINS)
    rng = np.random.default_rng(seed)

    def resample() -> Floats:
        reweighted = np.tensordot(rng.exponential(size=len(wins)), wins, 1)
        return _fit(reweighted + rng.exponential(_PRIOR_WINS, wins.shape[1:]), strengths)

    half = Z * np.std([resample() for _ in range(_RESAMPLES)], axis=0, ddof=1)
    return Estimate(strengths, strengths - half, strengths + half).scaled(_ELO, _AVERAGE)
