"""The built-in opponents' strength and speed, on a seed that no fit has seen."""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

import daifugo_sim as ds
from benchmarks import charts
from benchmarks.baseline import baseline_rate
from benchmarks.engine import HOUSE_RULES
from benchmarks.measuring import Row, alternate, match_rate
from benchmarks.players import write_released_weights
from daifugo_sim.bots.training.random_rules import random_rule_set
from daifugo_sim.notation.rules import RulesLike, rules_from

SEED = 2026
RELEASED = "the expert of 0.2.0"
CHOICES = "japanese+give=7+discard=T+bomb=Q+skip=5+rank-lock"


def _against(name: str, field: str, matches: int, rules: RulesLike = None) -> dict[str, Any]:
    lineup = [name, *[field] * (rules_from(rules).players - 1)]
    results = ds.simulate(lineup, matches, seed=SEED, rules=rules, keep=False)
    return {str(key): value for key, value in results.summary().iloc[0].items()}


def _shown(row: dict[str, Any]) -> str:
    return f"{row['win_rate']:.1%} ({row['win_low']:.1%} to {row['win_high']:.1%})"


def strength() -> Iterator[Row]:
    """Matches won against three copies of an opponent, where 25% is par."""
    with tempfile.TemporaryDirectory() as folder:
        old = {name: write_released_weights(folder, name) for name in ("standard", "general")}
        for name, field, matches, target in [
            ("tips", "greedy", 100_000, "40%"),
            ("expert", "greedy", 100_000, "81%"),
            ("expert", "tips", 50_000, "38%"),
            ("expert", RELEASED, 400_000, "27%"),
            ("search", "greedy", 1200, "80%"),
            ("search", RELEASED, 6000, "34%"),
        ]:
            row = _against(name, old["standard"] if field == RELEASED else field, matches)
            yield Row(f"{name} against {field}", _shown(row), target)
            if name != "search":
                rival = old["general"] if field == RELEASED else field
                row = _against(name, rival, min(matches // 2, 50_000), HOUSE_RULES)
                yield Row("and with all house rules", _shown(row))


def levels() -> Iterator[Row]:
    """Matches won by each level of `expert` against three `tips`."""
    yield Row("greedy", _shown(_against("greedy", "tips", 40_000)))
    for level in range(1, 11):
        row = _against(f"expert,level={level}", "tips", 40_000)
        yield Row(f"level {level}", _shown(row), "under 10%" * (level == 1))


def responses() -> Iterator[Row]:
    """What two minutes of `train --field` add to `expert`'s win rate against a field."""
    for field, target in [("greedy", "+1%"), ("tips", ""), ("expert", "")]:
        with tempfile.TemporaryDirectory() as folder:
            answer = ds.train(f"{folder}/w.npz", field=field, minutes=2, seed=SEED, progress=False)
        row = answer.iloc[0]
        gain = f"{row['gain']:+.1%} ({row['gain_low']:+.1%} to {row['gain_high']:+.1%})"
        yield Row(f"{field}: {row['before']:.1%} before, {row['after']:.1%} after", gain, target)


def tables() -> Iterator[Row]:
    """Matches won by each against copies of `greedy`, at other tables."""
    named = "tycoon", "president", "japanese", CHOICES, "uecda"
    for rules in (*named, *(f"players={n}" for n in (3, 5, 6))):
        for name, matches in [("tips", 30_000), ("expert", 12_000), ("search", 240)]:
            yield Row(f"{name} at {rules}", _shown(_against(name, "greedy", matches, rules)))


def drawn() -> Iterator[Row]:
    """`expert` against copies of `greedy` at 20 drawn tables, in multiples of par."""
    chance = random.Random(SEED)
    for rules in (random_rule_set(chance) for _ in range(20)):
        row = _against("expert", "greedy", 6000, rules)
        yield Row(str(rules), f"{row['win_rate'] * rules.players:.2f}×", "2×")


def budget() -> Iterator[Row]:
    """`search` against three experts, by its playouts."""
    rows = []
    for playouts, matches in [(0, 8000), (500, 3000), (1500, 3000), (5000, 2000), (15_000, 800)]:
        rows.append(
            _against(f"search,playouts={playouts}", "expert", matches) | {"playouts": playouts}
        )
        yield Row(f"{playouts:,} playouts", _shown(rows[-1]))
    charts.draw_budget(pd.DataFrame(rows))


def speeds() -> Iterator[Row]:
    """One core, as a share of the baseline's speed for four greedy."""
    for name, rival, matches, target in [
        ("tips", "greedy", 20_000, 4),
        ("expert", "greedy", 6000, 8),
        ("expert", "expert", 3000, 12),
        ("search", "greedy", 24, 5000),
    ]:
        ours = partial(match_rate, [name, rival, rival, rival], matches)
        ratio = alternate(ours, partial(baseline_rate, "gggg", 30_000))
        what = f"{name}, three {rival}: {ratio.ours:,.0f}/s"
        yield Row(what, f"1/{1 / ratio.median:,.1f}", f"1/{target:,}")
