"""The built-in opponents' strength and speed, on a seed that no fit has seen."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

import daifugo_sim as ds
from benchmarks import charts
from benchmarks.baseline import baseline_rate
from benchmarks.engine import HOUSE_RULES
from benchmarks.measuring import Row, alternate, match_rate
from daifugo_sim.notation.rules import RulesLike, rules_from

SEED = 2026


def _against(name: str, field: str, matches: int, rules: RulesLike = None) -> dict[str, Any]:
    lineup = [name, *[field] * (rules_from(rules).players - 1)]
    results = ds.simulate(lineup, matches, seed=SEED, rules=rules, keep=False)
    return {str(key): value for key, value in results.summary().iloc[0].items()}


def _shown(row: dict[str, Any]) -> str:
    return f"{row['win_rate']:.1%} ({row['win_low']:.1%} to {row['win_high']:.1%})"


def strength() -> Iterator[Row]:
    """Matches won against three copies of an opponent, where 25% is par."""
    for name, field, matches, target in [
        ("tips", "greedy", 100_000, "40%"),
        ("expert", "greedy", 50_000, "60%"),
        ("expert", "tips", 50_000, "38%"),
        ("search", "greedy", 4000, "80%"),
        ("search", "tips", 2000, ""),
        ("search", "expert", 6000, "40%"),
    ]:
        yield Row(f"{name} against {field}", _shown(_against(name, field, matches)), target)
        yield Row(
            "and with all house rules", _shown(_against(name, field, matches // 2, HOUSE_RULES))
        )


def tables() -> Iterator[Row]:
    """Matches won by each against copies of `greedy`, at other tables."""
    for rules in (
        "tycoon",
        "president",
        "japanese",
        "uecda",
        "players=3",
        "players=5",
        "players=6",
    ):
        for name, matches in [("tips", 30_000), ("expert", 12_000), ("search", 600)]:
            yield Row(f"{name} at {rules}", _shown(_against(name, "greedy", matches, rules)))


def budget() -> Iterator[Row]:
    """`search` against three experts, by its playouts."""
    rows = []
    for playouts, matches in [(0, 8000), (100, 8000), (400, 6000), (1600, 4000), (6400, 2000)]:
        rows.append(
            _against(f"search,playouts={playouts}", "expert", matches) | {"playouts": playouts}
        )
        yield Row(f"{playouts:,} playouts", _shown(rows[-1]))
    charts.draw_budget(pd.DataFrame(rows))


def speeds() -> Iterator[Row]:
    """One core against three greedy, as a share of the baseline's speed for four greedy."""
    for name, matches, target in [("tips", 20_000, 4), ("expert", 6000, 8), ("search", 40, 2500)]:
        ours = partial(match_rate, [name, "greedy", "greedy", "greedy"], matches)
        ratio = alternate(ours, partial(baseline_rate, "gggg", 30_000))
        yield Row(f"{name}: {ratio.ours:,.0f}/s", f"1/{1 / ratio.median:,.1f}", f"1/{target:,}")
