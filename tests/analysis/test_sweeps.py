import pytest

import daifugo_sim as ds

LINEUP = ["greedy", "greedy", "greedy", "random"]
FAIRNESS = ["millionaire_stays", "beggar_escapes", "first_winner_wins"]


@pytest.fixture(scope="module")
def swept():
    return ds.sweep(LINEUP, 1000, seed=1)


def test_each_set_has_the_rows_of_simulate_and_the_fairness_of_report(swept):
    assert (len(swept), swept["rules"].nunique(), swept["rules"][0]) == (64, 16, "standard")
    for rules, rows in swept.groupby("rules"):
        results = ds.simulate(LINEUP, 1000, seed=1, rules=rules)
        summary, game = results.summary(), ds.report(results, "game").set_index("measure")
        assert rows[summary.columns].reset_index(drop=True).equals(summary)
        assert rows[FAIRNESS].iloc[0].tolist() == game.loc[FAIRNESS, "value"].tolist()


@pytest.mark.parametrize("name", ["win_rate", "points", *FAIRNESS])
def test_changes_are_from_the_standard_rules(swept, name):
    change = f"{name.removesuffix('_rate')}_change"
    expected = swept[name] - swept.groupby("player")[name].transform("first")
    assert swept[change].tolist() == pytest.approx(expected.tolist())
    widths = swept[f"{change}_high"] - swept[f"{change}_low"]
    assert (widths[:4] == 0).all()
    assert (widths[4:] > 0).all()


def test_shared_deals_make_a_small_change_sharper_than_the_rate_itself(swept):
    row = swept[swept["rules"] == "spade-three"].iloc[0]
    assert row["win_change_high"] - row["win_change_low"] < row["win_high"] - row["win_low"]


def test_rules_that_are_given_are_on_in_every_set():
    rules = ds.sweep(LINEUP, 4, seed=1, rules=["no-exchange", "suit-lock"])["rules"]
    assert rules.nunique() == 8
    assert rules.str.contains("suit-lock.*no-exchange").all()


@pytest.mark.parametrize(("last", "has_wins"), [("greedy", False), ("random", True)])
def test_equal_players_get_no_table_of_wins(daifugo, last, has_wins):
    ran = daifugo(f"sweep greedy greedy {last} -n 60 --seed 1 --vary foul-joker+foul-two")
    assert ("Matches won" in ran.out, "Equal players" in ran.out) == (has_wins, not has_wins)
    assert "Fairness" in ran.out
    assert "each of 2 rule sets" in ran.out
    panels = ds.sweep(["greedy", "greedy", last], 6, seed=1, vary="pass-lock").plot().axes
    assert [axes.get_title().startswith("Matches won") for axes in panels].count(True) == has_wins
