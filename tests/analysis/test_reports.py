"""Each table, against the same thing worked out by pandas from the rows."""

import pandas as pd
import pytest

import daifugo_sim as ds

LINEUP = ["greedy", "random", "greedy", "random"]


@pytest.fixture(scope="module")
def results():
    return ds.simulate(LINEUP, 1003, seed=1, hands=4, rules="fallen-millionaire")


@pytest.fixture(scope="module")
def hands(results):
    rows = results.hands
    return rows.assign(next_title=rows.groupby(["match", "player"])["title"].shift(-1))


def test_by_player(results):
    assert ds.report(results).summary().equals(results.summary())


def test_by_seat(results):
    groups, table = results.matches.groupby(["player", "seat"]), ds.report(results, "seat")
    assert table["matches"].tolist() == groups.size().tolist()
    assert table["win_rate"].tolist() == pytest.approx(groups["win"].mean().tolist())
    assert table["points"].tolist() == pytest.approx(groups["points"].mean().tolist())


def test_by_seat_leaves_out_seats_never_taken():
    table = ds.report(ds.simulate(LINEUP, 9, seed=1, seats="fixed"), "seat")
    assert table["seat"].tolist() == table["player"].tolist() == [0, 1, 2, 3]


def test_by_hand(results, hands):
    groups, table = hands.groupby(["player", "hand"])["points"], ds.report(results, "hand")
    assert table["points"].tolist() == pytest.approx(groups.mean().tolist())
    assert table["rich"].tolist() == pytest.approx(groups.agg(lambda p: (p == 2).mean()).tolist())


def test_by_title(results, hands):
    table = ds.report(results, "title")
    counts = pd.crosstab(hands["title"], hands["next_title"]).stack()
    assert table.set_index(["title", "next_title"])["hands"].to_dict() == counts.to_dict()
    assert table["rate"].tolist() == pytest.approx((counts / (3 * 1003)).tolist())


def test_the_game(results, hands):
    expected = {name: hands[name].mean() for name in ("turns", "revolutions", "eight_stops")}
    for joker in ("dealt_joker", "held_joker"):
        expected[joker] = hands.groupby(joker)["points"].mean().diff().iloc[1]
    stays = (hands["title"] == hands["next_title"])[hands["hand"] < 4]
    expected["millionaire_stays"] = stays[hands["title"] == "Millionaire"].mean()
    expected["beggar_escapes"] = 1 - stays[hands["title"] == "Beggar"].mean()
    firsts = hands.query("hand == 1 and title == 'Millionaire'")[["match", "player"]]
    expected["first_winner_wins"] = firsts.merge(results.matches)["win"].mean()
    table = ds.report(results, "game").set_index("measure")
    assert table["value"].to_dict() == pytest.approx(expected)
    assert ((table["low"] < table["value"]) & (table["value"] < table["high"])).all()


def test_matches_of_one_hand_have_no_changes_of_title():
    results = ds.simulate(LINEUP, 9, seed=1, hands=1)
    assert "millionaire_stays" not in ds.report(results, "game")["measure"].tolist()
    with pytest.raises(ds.InputError, match="one hand each"):
        ds.report(results, "title")


def test_bad_arguments(results):
    with pytest.raises(ds.InputError, match="Did you mean seat"):
        ds.report(results, "seats")
    with pytest.raises(TypeError, match="path of a saved run, or Results, not DataFrame"):
        ds.report(results.summary())
