import numpy as np
import pytest

import daifugo_sim as ds
from benchmarks.calibration import wobbly
from daifugo_sim.analysis.stats.ratings import rate
from daifugo_sim.run.pairings import pairings_for


def test_the_ladder_and_its_grid_do_not_depend_on_the_order_typed():
    answer = ds.tournament(["random", wobbly, "greedy"], 6000, seed=1)
    assert answer["strategy"].tolist() == ["greedy", "wobbly", "random"]
    assert answer["rating"].mean() == pytest.approx(1500)
    assert answer["appearances"].tolist() == [8000] * 3
    assert answer["win_rate"].mean() == pytest.approx(0.25)
    grid = answer.head_to_head
    assert grid.loc["greedy", "random"] > 0.95
    assert (grid + grid.T).fillna(1).to_numpy() == pytest.approx(1)
    other = ds.tournament(["greedy", "random", wobbly], 6000, seed=1)
    assert other.equals(answer)
    assert other.head_to_head.equals(grid)


def test_32_equals_have_intervals_that_hold_the_average():
    answer = ds.tournament(["random"] * 32, 6400, seed=1)
    assert answer["strategy"].is_unique
    assert ((answer["rating_low"] < 1500) & (answer["rating_high"] > 1500)).sum() >= 26
    assert (answer["rating_high"] - answer["rating_low"]).mean() < 6 * answer["rating"].std()


def test_one_match_still_rates_everyone_and_says_how_roughly():
    answer = ds.tournament(["greedy", "random"] * 3, 1, seed=1)
    assert np.isfinite(answer[["rating", "rating_low", "rating_high"]]).all(axis=None)
    assert "rough" in answer.notes[-1]


def test_ten_to_one_is_400_points():
    ratings = rate(np.tile([[0, 1000.0], [100, 0]], (251, 1, 1)), seed=1).value
    assert ratings.tolist() == pytest.approx([1700, 1300], abs=0.01)


def test_one_that_always_wins_has_a_finite_rating():
    wins = np.tile(np.triu(np.full((3, 3), 1e4), 1), (251, 1, 1))
    value, low, high = rate(wins, seed=1)
    assert value[0] > value[1] > value[2]
    assert np.isfinite([low, high]).all()


@pytest.mark.parametrize("entrants", [2, 3, 4, 5, 32])
def test_everyone_sits_equally_often_and_meets_everyone(entrants):
    tables = pairings_for(1, entrants, 4, 0, 2000 * entrants)
    assert (pairings_for(1, entrants, 4, 7, 99) == tables[7:99]).all()
    assert set(np.bincount(tables[:entrants].ravel())) == {4}
    present = (tables[:, :, None] == np.arange(entrants)).sum(axis=1)
    meetings = (present.T.astype(float) @ present)[np.triu_indices(entrants, 1)]
    assert meetings == pytest.approx(meetings.mean(), rel=0.2)
