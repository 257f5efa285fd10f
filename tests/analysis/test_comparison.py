import pytest

import daifugo_sim as ds
from benchmarks.calibration import wobbly


@pytest.mark.parametrize("seed", range(5))
def test_greedy_beats_random_within_a_thousand_matches(seed):
    answer = ds.compare("greedy", "random", seed=seed)
    assert answer["verdict"].item() == "better"
    assert answer["matches"].item() <= 1000
    assert "overstate" in answer.notes[-2]
    assert answer.notes[-1] == "greedy is better than random."


def test_swapping_them_mirrors_the_answer():
    ab = ds.compare("greedy", "random", seed=1).iloc[0]
    ba = ds.compare("random", "greedy", seed=1).iloc[0]
    assert (ba["verdict"], ba["difference"], ba["low"]) == ("worse", -ab["difference"], -ab["high"])


def test_each_gets_what_simulate_gives_it_on_that_seed():
    terms = {"seed": 1, "matches": 101, "rules": "jack-back", "hands": 3}
    row = ds.compare("greedy", "random", field="random", metric="points", **terms).iloc[0]
    for name in "ab":
        alone = ds.simulate([row[name], *["random"] * 3], **terms).summary()
        assert row[f"{name}_value"] == alone["points"][0]
    assert row["difference"] == pytest.approx(row["a_value"] - row["b_value"])


def test_a_strategy_equals_itself_within_the_default_margin():
    row = ds.compare("random", "random", field="random", seed=1).iloc[0]
    assert (row["verdict"], row["difference"], row["margin"]) == ("equal", 0, 0.005)
    assert -0.005 <= row["low"] < 0 < row["high"] <= 0.005


def test_equals_that_choose_differently_are_seldom_told_apart():
    twin = wobbly.with_parameters(wasted=1)
    rows = [ds.compare(wobbly, twin, hands=1, margin=0.05, seed=seed).iloc[0] for seed in range(60)]
    assert sum(row["verdict"] != "equal" for row in rows) <= 3
    assert sum(row["difference"] != 0 for row in rows) > 45


def test_a_cap_leaves_it_undecided():
    row = ds.compare("greedy", "random", seed=1, matches=9).iloc[0]
    assert (row["verdict"], row["matches"]) == ("undecided", 9)
    assert -1 <= row["low"] < 0 < row["high"] <= 1


def test_precision_plays_on_until_the_size_is_known():
    answer = ds.compare("greedy", "random", seed=1, precision=0.01)
    row = answer.iloc[0]
    assert row["low"] < 0.25 - 0.00007 < row["high"] <= row["difference"] + 0.01
    assert answer.history["matches"].is_monotonic_increasing
    assert answer.history.iloc[-1]["low"] == row["low"]
    assert "overstate" not in repr(answer)
    capped = ds.compare("greedy", "random", seed=1, precision=0.001, matches=1000)
    assert "before a precision of 0.001" in repr(capped)


def test_points_are_suggested_when_both_almost_never_win():
    assert "metric='points'" in repr(ds.compare("random", "random", seed=1, matches=2000))
    assert "metric=" not in repr(ds.compare("greedy", "random", seed=1))


def test_the_plot_keeps_to_differences_that_are_possible():
    low, high = ds.compare("greedy", "random", seed=1).plot().axes[0].get_ylim()
    assert -1.1 < low < 0 < high < 1.1


def test_a_field_may_name_each_opponent(daifugo):
    field = ["random", "greedy", "random", "random"]
    row = ds.compare("greedy", "random", field=field, matches=100, seed=1).iloc[0]
    alone = ds.simulate(["greedy", *field], 100, seed=1).summary()
    assert (row["a_value"], row["field"]) == (alone["win_rate"][0], " + ".join(field))
    ran = daifugo("compare greedy random --field greedy --field random --rule players=4")
    assert (ran.status, "table of 3" in ran.err) == (2, True)
