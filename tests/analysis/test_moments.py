import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from daifugo_sim.analysis.stats.moments import Moments, Total, Z
from daifugo_sim.core.match.setup import MAX_MATCHES
from daifugo_sim.notation.setup import setup_from

BALANCED, FIXED = (setup_from(1, None, 5, seats) for seats in ("balanced", "fixed"))
AMOUNTS = st.lists(st.integers(0, 12), min_size=1, max_size=40).map(np.array)


def sums(amounts, setup=BALANCED):
    return Moments.of(np.asarray(amounts)[:, None], setup)


@given(AMOUNTS, st.integers(1, 9))
def test_sums_are_the_same_however_the_blocks_are_cut(amounts, blocks):
    total = Total()
    for first in range(0, len(amounts), 4 * blocks):
        total.add(sums(amounts[first : first + 4 * blocks]))
    assert total.value.sums.tolist() == sums(amounts).sums.tolist()


@given(AMOUNTS, st.sampled_from([BALANCED, FIXED]))
def test_an_interval_is_possible_has_width_and_holds_its_mean(amounts, setup):
    value, low, high = (part.item() for part in sums(amounts, setup).estimate(0, 12))
    assert value == pytest.approx(amounts.mean())
    assert 0 <= low <= value <= high <= 12
    assert low < high


@pytest.mark.parametrize(("setup", "observations"), [(FIXED, 400_000), (BALANCED, 100_000)])
def test_a_block_of_matches_that_go_alike_counts_as_one(setup, observations):
    wins = np.random.default_rng(1).random(observations) < 0.3
    estimate = sums(wins.repeat(400_000 // observations), setup).estimate(0, 1)
    assert estimate.reach == pytest.approx(Z * (0.3 * 0.7 / observations) ** 0.5, rel=0.01)


@pytest.mark.parametrize("rate", [0.002, 0.02, 0.3, 0.5, 0.99])
def test_coverage_of_a_known_rate(rate):
    wins = np.random.default_rng(1).random((200, 4000)) < rate
    _, low, high = Moments.of(wins, BALANCED).estimate(0, 1)
    covered = np.mean((low <= rate) & (rate <= high))
    assert 0.93 <= covered <= (0.97 if 0.1 < rate < 0.9 else 1)


def test_nothing_overflows_at_the_limit_on_matches():
    longest = Moments(sums([3000, 0, 3000, 3000, 0, 0, 0, 3000]).sums * (MAX_MATCHES // 8))
    estimate = longest.estimate(0, 3000)
    assert longest.trials.item() == MAX_MATCHES
    assert estimate.value.item() == 1500
    assert estimate.reach == pytest.approx(Z * 750 / (MAX_MATCHES / 4) ** 0.5, rel=0.01)
