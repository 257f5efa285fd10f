import numpy as np
import pytest

from daifugo_sim.analysis.stats.moments import Moments, Z
from daifugo_sim.analysis.stats.sequential import ConfidenceSequence, boundary
from daifugo_sim.notation.setup import setup_from

SETUP = setup_from(1, None, 5)


def looks(differences, every):
    sequence = ConfidenceSequence(1, 4)
    for stop in range(every, len(differences) + 1, every):
        yield sequence.look(Moments.of(differences[:stop, None], SETUP)[0])


@pytest.mark.parametrize("chances", [(0.2, 0.6, 0.2), (0.0, 0.99, 0.01), (0.5, 0.0, 0.5)])
def test_it_seldom_misses_at_any_of_many_looks(chances):
    random, truth = np.random.default_rng(1), chances[2] - chances[0]
    runs = random.choice([-1, 0, 1], (100, 1000), p=chances).repeat(4, axis=1)
    missed = [any(abs(mean - truth) > radius for mean, radius in looks(run, 100)) for run in runs]
    assert np.mean(missed) <= 0.05


@pytest.mark.parametrize("variance", [1e2, 1e4, 1e6, 1e9])
def test_looking_costs_about_a_doubling_of_the_width(variance):
    assert 1.4 < boundary(variance) / (Z * variance**0.5) < 2.4


def test_a_short_last_block_counts_for_its_matches():
    ((mean, _),) = looks(np.array([1, 1, 1, 1, 0]), 5)
    assert mean == pytest.approx(0.8)
