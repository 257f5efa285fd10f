"""Do the intervals and verdicts keep their promises? No figure here depends on timing."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

import daifugo_sim as ds
from benchmarks.engine import named
from benchmarks.measuring import Row
from benchmarks.players import dump

SEEDS = 1000
TRUTH_MATCHES = 3_000_000
"""The run, on a seed of its own, whose rates are taken as the true ones."""

_QUIET: dict[str, Any] = {"threads": 1, "progress": False}


@ds.strategy
def wobbly(view: ds.View, moves: ds.Moves, wasted: int = 0) -> int:
    """`greedy`, but one move in twenty is random. `wasted` changes only which ones."""
    for _ in range(wasted):
        view.random()
    if view.random() < 0.05:
        return int(moves[view.random_below(len(moves))])
    return ds.greedy(view, moves)


def _summary(players: Sequence[Any], matches: int | None, seed: int, **more: Any) -> pd.DataFrame:
    return ds.simulate(players, matches, seed=seed, keep=False, **_QUIET, **more).summary()


def _covered(runs: Sequence[pd.DataFrame], truth: "pd.Series[float]", prefix: str) -> pd.DataFrame:
    """By run and row: whether the interval holds the true value."""
    low, high = f"{prefix}_low", f"{prefix}_high"
    return pd.DataFrame([truth.between(run[low], run[high]) for run in runs])


def _range(covered: pd.DataFrame) -> str:
    return f"{covered.mean().min():.1%} to {covered.mean().max():.1%}"


def _coverage_rows(what: str, runs: Sequence[pd.DataFrame], truth: pd.DataFrame) -> Iterator[Row]:
    wins, is_mid = _covered(runs, truth["win_rate"], "win"), truth["win_rate"].between(0.1, 0.9)
    if is_mid.any():
        yield Row(f"{what}: mid-range win rates", _range(wins.loc[:, is_mid]), "93 to 97%")
    yield Row(f"{what}: win rates near 0 or 1", _range(wins.loc[:, ~is_mid]), "93% or more")
    yield Row(f"{what}: points", _range(_covered(runs, truth["points"], "points")))


def coverage() -> Iterator[Row]:
    """How often `simulate`'s intervals hold the truth: the least and the most over the players."""
    for lineup, seats in itertools.product(("rggg", "grrr"), ("balanced", "fixed")):
        players = named(lineup)
        truth = _summary(players, TRUTH_MATCHES, SEEDS, seats=seats)
        for matches in (200, 10_000):
            runs = [_summary(players, matches, seed, seats=seats) for seed in range(SEEDS)]
            yield from _coverage_rows(f"{lineup}, {seats}, {matches:,} matches", runs, truth)
        if (lineup, seats) == ("rggg", "balanced"):
            runs = [_summary(players, None, seed, precision=0.03) for seed in range(SEEDS)]
            yield from _coverage_rows(f"{lineup}, to a precision of 0.03", runs, truth)


def other_tables() -> Iterator[Row]:
    """The same at three, five and six players, under balanced seating."""
    for lineup, rules in (("ggr", None), ("ggggr", "tycoon"), ("ggggrr", "japanese")):
        players = named(lineup)
        truth = _summary(players, TRUTH_MATCHES, SEEDS, rules=rules)
        for matches in (300, 9_000, None):
            more: dict[str, Any] = {"rules": rules, "precision": None if matches else 0.03}
            runs = [_summary(players, matches, seed, **more) for seed in range(SEEDS)]
            size = f"{matches:,} matches" if matches else "to a precision of 0.03"
            yield from _coverage_rows(f"{lineup}, {rules or 'standard'}, {size}", runs, truth)


def verdicts() -> Iterator[Row]:
    """How often `compare` errs, and how soon it sees a large difference."""
    plain = [ds.compare("greedy", "random", seed=seed, **_QUIET).iloc[0] for seed in range(SEEDS)]
    right = sum(row["verdict"] == "better" for row in plain)
    longest = max(row["matches"] for row in plain)
    yield Row(f"greedy against random, right in {right:,}: most matches", f"{longest:,}", "1,000")

    # One hand is the cheapest match, and these runs go on until they are within the margin.
    twin = wobbly.with_parameters(wasted=1)
    rows = [ds.compare(wobbly, twin, hands=1, seed=seed, **_QUIET).iloc[0] for seed in range(SEEDS)]
    found = collections.Counter(row["verdict"] for row in rows)
    typical = np.median([row["matches"] for row in rows])
    what = f"equals called better or worse (median run {typical:,.0f} matches)"
    yield Row(what, f"{(found['better'] + found['worse']) / SEEDS:.1%}", "5% at most")


def ratings() -> Iterator[Row]:
    """How often `tournament`'s intervals hold the truth. A fit is slow, so it has fewer seeds."""

    def table(matches: int, seed: int) -> pd.DataFrame:
        rows = ds.tournament(["greedy", "random", dump, wobbly], matches, seed=seed, **_QUIET)
        return rows.set_index("strategy").sort_index()

    truth = table(TRUTH_MATCHES // 3, SEEDS)["rating"]
    runs = [table(2000, seed) for seed in range(SEEDS // 4)]
    yield Row("ratings of four strategies, 2,000 matches", _range(_covered(runs, truth, "rating")))


def _wins(strategy: Any) -> pd.DataFrame:
    """A strategy's win in each match against three `greedy`, with the match's block."""
    rows = ds.simulate([strategy, *named("ggg")], 200_000, seed=1, **_QUIET).matches
    return rows.loc[rows["player"] == 0, ["block", "win"]]


def _variance_by_block(rows: pd.DataFrame) -> float:
    """The variance of a match, as it counts when the four of a block share their deals."""
    return float(rows.groupby("block")["win"].sum().to_numpy().var()) / 4


def shared_deals() -> Iterator[Row]:
    """How many times more matches fresh deals would need, for the same precision in a win rate."""
    base = _wins("greedy")
    for strategy in (wobbly, dump):
        rows = _wins(strategy)
        own, greedys = rows["win"].to_numpy().var(), base["win"].to_numpy().var()
        alone = own / _variance_by_block(rows)
        yield Row(f"simulate {strategy.name} and three greedy", f"{alone:.2f}×")
        paired = (own + greedys) / _variance_by_block(rows.assign(win=rows["win"] - base["win"]))
        yield Row(f"compare {strategy.name} greedy", f"{paired:,.2f}×")
