"""Every question at three, five and six players, checked against the matches' own records."""

import numpy as np
import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.run.pools import Pool

TITLES = {
    3: "Millionaire Commoner Beggar",
    5: "Millionaire Rich Commoner Poor Beggar",
    6: "Millionaire Rich Commoner Commoner Poor Beggar",
}


def lineup(players):
    return (["greedy", "random"] * 3)[:players]


@pytest.fixture(
    scope="module", params=[(3, "japanese"), (5, "president"), (6, "tycoon+stop=28"), (5, "uecda")]
)
def run(request, tmp_path_factory):
    """Results, and a row for each seat in each hand of their records."""
    (players, rules), file = request.param, tmp_path_factory.mktemp("run") / "records"
    results = ds.simulate(lineup(players), 30 * players + 1, seed=3, rules=rules, record=file)
    rows = [
        (record["match"], number, seat, name, hand["finish"].index(seat), dealt.count("JK"))
        for record in ds.read_records(file)
        for number, hand in enumerate(record["hands"], 1)
        for seat, (name, dealt) in enumerate(zip(record["players"], hand["deal"], strict=True))
    ]
    told = pd.DataFrame(rows, columns=["match", "hand", "seat", "strategy", "place", "jokers"])
    told["title"] = [TITLES[players].split()[place] for place in told["place"]]
    told["points"] = players - (rules != "uecda") - told["place"]
    told["dealt_joker"] = told["jokers"] > 0
    assert ds.verify(file)
    return results, told, list(ds.read_records(file))


def test_the_rows_are_those_of_the_records(run):
    results, told, records = run
    hands = results.hands.sort_values(["match", "hand", "seat"])
    for column in ("match", "hand", "seat", "strategy", "title", "points", "dealt_joker"):
        assert hands[column].tolist() == told[column].tolist(), column
    turns = [len(hand["turns"]) for record in records for hand in record["hands"]]
    assert hands.query("seat == 0")["turns"].tolist() == turns
    for row in results.matches.itertuples():
        points = records[row.match]["points"]
        assert row.win == pytest.approx((row.points == max(points)) / points.count(max(points)))


def test_a_block_has_each_player_in_each_seat_on_the_same_deals(run):
    results, _, records = run
    players, rows = results.rules.players, results.matches.query("block < 30")
    assert (rows.groupby(["block", "player"])["seat"].nunique() == players).all()
    deals = [tuple(record["hands"][0]["deal"]) for record in records]
    assert [len({*deals[: players + more]}) for more in (0, 1)] == [1, 2]


def test_the_summary_and_the_reports_add_the_rows_up(run):
    results, hands = run[0], run[0].hands
    shares = pd.crosstab(hands["player"], hands["title"].astype(str), normalize="index")
    by_hand = ds.report(results, "hand").summary().groupby("player").mean(numeric_only=True)
    for table in (results.summary(), by_hand):
        for title in shares:
            np.testing.assert_allclose(table[title.lower()], shares[title])
    np.testing.assert_allclose(by_hand["points"], hands.groupby("player")["points"].mean())
    assert results.summary()["win_rate"].sum() == pytest.approx(1)
    by_seat = results.matches.groupby(["player", "seat"])["points"].mean()
    np.testing.assert_allclose(ds.report(results, "seat")["points"], by_seat)

    later = hands.groupby(["match", "player"])["title"].shift(-1)
    rates = pd.crosstab(hands["title"], later, normalize="index", dropna=True).stack()
    np.testing.assert_allclose(ds.report(results, "title")["rate"], rates)


def test_a_jokers_worth_is_its_holders_lead_over_the_others(run):
    results, told, _ = run
    game, players = ds.report(results, "game").set_index("measure")["value"], results.rules.players
    if results.rules.jokers:
        points = np.average(told["points"], weights=told["jokers"])
        others = (players * told["points"].mean() - points) / (players - 1)
        assert game["dealt_joker"] == pytest.approx(points - others)
    else:
        assert {"dealt_joker", "held_joker", "eight_stops"}.isdisjoint(game.index)


def test_the_intervals_count_a_block_once():
    """Six copies of `greedy` play one match six times, so balanced seats learn a sixth as much."""
    runs = [
        ds.simulate(["greedy"] * 6, 6000, seed=1, seats=seats) for seats in ("balanced", "fixed")
    ]
    turns = [ds.report(each, "game").iloc[0] for each in runs]
    balanced, fixed = (row["high"] - row["low"] for row in turns)
    assert balanced / fixed == pytest.approx(6**0.5, rel=0.1)


@pytest.mark.parametrize("players", [3, 5, 6])
def test_no_answer_depends_on_chunks_or_threads(players, monkeypatch):
    def answers(threads):
        shared = {"seed": 2, "threads": threads, "rules": f"players={players}"}
        return [
            ds.simulate(lineup(players), precision=0.03, **shared).summary(),
            ds.compare("greedy", "random", metric="points", precision=0.3, **shared),
            ds.tournament(["greedy", "random"], 701, **shared),
        ]

    usual = answers(1)
    assert usual[0]["matches"][0] % players == usual[1]["matches"][0] % players == 0
    assert usual[1]["b_value"][0] < usual[1]["a_value"][0] == 5 * (players - 1) / 2
    assert usual[2]["appearances"].sum() == 701 * players
    monkeypatch.setattr(Pool, "chunk_hands", 170)
    for first, second in zip(usual, answers(3), strict=True):
        pd.testing.assert_frame_equal(pd.DataFrame(first), pd.DataFrame(second))


def test_tune_finds_the_better_value():
    @ds.strategy(jit=False, ranges={"shy": (0, 1)})
    def shy(view, moves, shy=0.6):
        return moves[int(moves[0] == ds.PASS and view.random() > shy)]

    tuned = ds.tune(
        shy, metric="points", generations=3, matches=180, rules="players=5", hands=1, seed=1
    )
    assert tuned.best.parameters["shy"] < 0.6
    assert 0 < tuned["before"][0] < tuned["after"][0] < 4


def test_a_sweep_plays_each_mix_as_simulate_would():
    vary = ["jokers", "pass-lock"]
    swept = ds.sweep(lineup(5), 50, seed=1, rules="skip=5", vary=vary).summary()
    added = [
        "",
        "+jokers=0",
        "+jokers=2",
        "+pass-lock",
        "+jokers=0+pass-lock",
        "+jokers=2+pass-lock",
    ]
    for (rules, rows), more in zip(swept.groupby("rules", sort=False), added, strict=True):
        alone = ds.simulate(lineup(5), 50, seed=1, rules=f"skip=5{more}")
        assert (rules, list(rows["points"])) == (str(alone.rules), list(alone.summary()["points"]))
        np.testing.assert_allclose(rows["points_change"], rows["points"] - [*swept["points"][:5]])


@pytest.mark.parametrize(
    ("vary", "status", "words"),
    [
        ("tycoon --vary president", 0, "each of 3 rule sets"),
        ("spade-three=off --rule tycoon", 0, "spade-three=off"),
        ("spade-three --rule tycoon", 0, "--vary NAME=off"),
        ("skip", 2, "--vary skip=VALUE"),
        ("players=3", 2, "The line-up sets players"),
        ("sequence-revolution --vary jokers --vary leader --vary sequence-jokers", 2, "Vary fewer"),
    ],
)
def test_what_a_sweep_may_vary(daifugo, vary, status, words):
    ran = daifugo(f"sweep {'greedy ' * 6} -n 12 --seed 1 --vary {vary}")
    assert ran.status == status
    assert words in " ".join((ran.out + ran.err).split())


def test_six_players_fit_the_screen_and_the_plots(daifugo):
    six = f"{'greedy random ' * 3} -n 600 --seed 1 --rule japanese"
    lines = [f"simulate {six} --out run", f"sweep {six} --vary skip=5", f"sweep {six}"]
    for line in lines + [f"report run --by {by}" for by in ("seat", "title")]:
        ran = daifugo(f"{line} --plot plot.svg")
        assert (ran.status, max(map(len, ran.out.splitlines())) <= 80) == (0, True), line
