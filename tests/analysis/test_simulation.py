import tracemalloc

import numpy as np
import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.run.pools import Pool

LINEUP = ["greedy", "random", "greedy", "random"]
both_seatings = pytest.mark.parametrize("seats", ["balanced", "fixed"])


@both_seatings
@pytest.mark.parametrize("matches", [1, 3, 4, 5, 67, 1001])
def test_exactly_n_matches_are_played_and_start_a_longer_run(matches, seats):
    short, long = (ds.simulate(LINEUP, n, seed=1, seats=seats) for n in (matches, 1500))
    assert len(short) == matches
    assert short.summary()["matches"].tolist() == [matches] * 4
    assert short.hands.equals(long.hands.head(20 * matches))


@pytest.mark.parametrize(("threads", "chunk_hands"), [(1, 20), (3, 350), (8, 10**6)])
def test_threads_and_chunks_change_nothing(monkeypatch, threads, chunk_hands):
    def answers(threads):
        terms = {"seed": 2, "threads": threads}
        return [
            ds.simulate(LINEUP, 1001, **terms).hands,
            ds.simulate(LINEUP, precision=0.03, **terms).summary(),
            ds.compare("greedy", "random", precision=0.1, **terms).history,
            ds.tournament(LINEUP[:3], 501, **terms).summary(),
            ds.sweep(LINEUP, 41, **terms).summary(),
        ]

    usual = answers(2)
    monkeypatch.setattr(Pool, "chunk_hands", chunk_hands)
    for ours, theirs in zip(answers(threads), usual, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_a_drawn_seed_is_shown_and_repeats_the_run(caplog):
    first = ds.simulate(LINEUP, 50)
    assert f"Seed: {first.seed}" in caplog.messages
    assert ds.simulate(LINEUP, 50, seed=first.seed).hands.equals(first.hands)
    assert len({ds.simulate(LINEUP, 1).seed for _ in range(3)}) > 1


def test_neighbouring_seeds_are_unrelated():
    a, b = (ds.simulate(LINEUP, 2000, seed=seed, seats="fixed").hands for seed in (1, 2))
    a, b = (rows.loc[rows["player"] == 0, "turns"].to_numpy() for rows in (a, b))
    for shift in (-5, -1, 0, 1, 5):
        assert abs(np.corrcoef(a, np.roll(b, shift))[0, 1]) < 0.045


def test_balanced_seats_rotate_a_shuffled_order_through_the_same_deals():
    results = ds.simulate(LINEUP, 4800, seed=1)
    seats = results.matches["seat"].to_numpy().reshape(-1, 4, 4)  # block, match, player
    assert (np.sort(seats, axis=1) == np.arange(4)[:, None]).all()
    behind_player_0 = (seats - seats[..., :1]) % 4
    assert (behind_player_0 == behind_player_0[:, :1]).all()
    _, orders = np.unique(behind_player_0[:, 0], axis=0, return_counts=True)
    assert orders.tolist() == pytest.approx([200] * 6, abs=55)
    jokers = results.hands.query("dealt_joker")
    assert (jokers.groupby(["block", "hand"])["seat"].nunique() == 1).all()


def test_fixed_seats_keep_the_order_and_other_strategies_meet_the_same_cards():
    a, b = (ds.simulate(each, 400, seed=1, seats="fixed").hands for each in (LINEUP, LINEUP[::-1]))
    assert a["seat"].equals(a["player"])
    assert a["block"].equals(a["match"])
    assert a["dealt_joker"].equals(b["dealt_joker"])
    assert not a["title"].equals(b["title"])


@pytest.mark.parametrize(
    ("greedy_players", "turns", "points", "win_rate"),
    [(1, 88.74, 14.400, 0.9927), (2, 79.23, 12.018, 0.5)],
)
def test_known_values(greedy_players, turns, points, win_rate):
    results = ds.simulate((["greedy"] * greedy_players + ["random"] * 3)[:4], 20_000, seed=1)
    row = results.summary().iloc[0]
    assert results.hands["turns"].mean() == pytest.approx(turns, abs=0.2)
    assert row["points"] == pytest.approx(points, abs=row["points_high"] - row["points_low"])
    assert row["win_rate"] == pytest.approx(win_rate, abs=row["win_high"] - row["win_low"])


@both_seatings
def test_the_intervals_hold_the_truth_19_times_in_20(seats):
    players = ["random", "greedy", "greedy", "greedy"]
    truth = ds.simulate(players, 100_000, seed=1000, seats=seats, keep=False).summary()["win_rate"]
    runs = [ds.simulate(players, 200, seed=seed, seats=seats).summary() for seed in range(200)]
    covered = np.array([truth.between(run["win_low"], run["win_high"]) for run in runs])
    assert covered[:, 0].mean() >= 0.93
    assert 0.915 <= covered[:, 1:].mean() <= 0.985  # 95%, give or take the luck of 200 seeds


def test_precision_stops_soon_after_it_is_reached():
    results = ds.simulate(LINEUP, seed=1, precision=0.01)
    rows = results.summary()
    arms = pd.concat([rows["win_high"] - rows["win_rate"], rows["win_rate"] - rows["win_low"]])
    assert 0.009 < arms.max() <= 0.01
    assert rows.equals(ds.simulate(LINEUP, len(results), seed=1).summary())


def test_matches_cap_a_run_to_a_precision():
    results = ds.simulate(LINEUP, 301, seed=1, precision=1e-9)
    assert len(results) == 301
    assert "ran out before a precision of 1e-09" in repr(results)


def test_a_precision_that_proves_to_need_years_is_refused(monkeypatch):
    monkeypatch.setattr("daifugo_sim.run.runner._SECONDS_TO_JUDGE", 0)
    monkeypatch.setattr("daifugo_sim.run.runner._YEAR", 1000)
    with pytest.raises(ds.InputError, match="over a year"):
        ds.simulate(LINEUP, seed=1, precision=2e-6, keep=False)


@both_seatings
def test_the_rows_rebuild_the_summary(seats):
    results = ds.simulate(LINEUP, 2001, seed=1, seats=seats, hands=3)
    matches, hands, summary = results.matches, results.hands, results.summary()
    points = hands.groupby(["match", "player"])["points"].sum().unstack()
    winners = points.eq(points.max(axis=1), axis=0)
    shares = winners.div(winners.sum(axis=1), axis=0)
    assert (points.sum(axis=1) == 18).all()
    assert matches["points"].tolist() == points.stack().tolist()
    assert matches["win"].tolist() == pytest.approx(shares.stack().tolist())
    assert summary["win_rate"].tolist() == pytest.approx(shares.mean().tolist())
    assert summary["points"].tolist() == pytest.approx(points.mean().tolist())
    titles = pd.crosstab(hands["player"], hands["title"], normalize="index").to_numpy()
    assert summary[["millionaire", "rich", "poor", "beggar"]].to_numpy() == pytest.approx(titles)


def test_the_rows_are_small():
    results = ds.simulate(LINEUP, 2000, seed=1)
    for rows in (results.matches, results.hands):
        assert rows.memory_usage(deep=True).sum() / len(rows) < 26
        assert rows["strategy"].cat.categories.tolist() == ["greedy", "random"]
        assert rows["strategy"].head(4).tolist() == LINEUP


def test_without_keep_there_are_only_sums():
    results = ds.simulate(LINEUP, 100, seed=1, keep=False)
    assert results.summary().equals(ds.simulate(LINEUP, 100, seed=1).summary())
    with pytest.raises(ds.InputError, match="keep=True"):
        _ = results.matches


def test_the_limits_themselves_are_usable():
    results = ds.simulate(LINEUP, 5, seed=2**63 - 1, hands=1000, threads=1024)
    assert results.summary()["points"].sum() == pytest.approx(6000)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"players": "greedy"}, TypeError, "must come as a list"),
        ({"players": LINEUP[:2]}, ValueError, "3 to 6 strategies, not 2"),
        ({"matches": 0}, ValueError, "matches must be from 1"),
        ({"matches": 2.5}, TypeError, "whole number"),
        ({"matches": 10**9}, ValueError, "keep=False"),
        ({"seed": "1"}, TypeError, "seed must be a whole number"),
        ({"precision": "fine"}, TypeError, "precision must be a number"),
        ({"record": 1}, TypeError, "record must be a path"),
        ({"out": True}, TypeError, "out must be a path"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        ds.simulate(**{"players": LINEUP} | arguments)


@pytest.mark.parametrize(("table", "documented"), [("matches", 100), ("hands", 450)])
def test_a_long_table_needs_no_more_memory_than_the_docs_say(table, documented):
    results = ds.simulate(["greedy"] * 4, 100_000, seed=1)
    tracemalloc.start()
    try:
        rows, peak = getattr(results, table), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert rows.memory_usage().sum() <= peak < 1.1 * documented * len(results)
