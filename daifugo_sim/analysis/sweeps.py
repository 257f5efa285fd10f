"""`sweep`: what does each house rule change?"""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section, count, plus_minus
from daifugo_sim.analysis.fairness import FAIRNESS, fairness_of, fairness_rates
from daifugo_sim.analysis.moments import Moments
from daifugo_sim.analysis.summary import player_columns, player_labels, score_columns
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.batch.runner import Runner, match_count
from daifugo_sim.batch.scores import POINTS, WHOLE_WIN, WIN, scores_of
from daifugo_sim.core.table import BEGGAR, SEATS
from daifugo_sim.game.setup import announce, setup_from
from daifugo_sim.notation.rules import HOUSE_RULE_SETS, RULE_NAMES, RulesLike, rules_of
from daifugo_sim.players.lookup import StrategyLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LETTERS = dict(zip("JLSF", RULE_NAMES, strict=False))
_KEY = ", ".join(f"{letter} {name}" for letter, name in _LETTERS.items()) + "."


class Sweep(Answer):
    """The rows of `simulate` under each rule set, with their changes from the first set."""

    def _of_player(self, player: int) -> pd.DataFrame:
        return self.summary().iloc[player::SEATS].rename(columns={"win_rate": "win"})

    def _codes(self) -> list[str]:
        sets = self["rules"].iloc[::SEATS]
        return [
            "".join(key if name in each else "-" for key, name in _LETTERS.items()) for each in sets
        ]

    def _sections(self) -> list[Section]:
        def cells(rows: pd.DataFrame, name: str) -> list[str]:
            changes = plus_minus(rows.iloc[1:], f"{name}_change", "%", "+", most_digits=1)
            values = [f"{100 * value:.1f}" for value in rows[name].iloc[1:]]
            rest = [f"{v} ({c})" if c else "" for v, c in zip(values, changes, strict=True)]
            return plus_minus(rows.iloc[:1], name, "%", most_digits=1) + rest

        labels = [figures.label(name, 16) for name in player_labels(self.iloc[:SEATS])]
        wins = {label: cells(self._of_player(player), "win") for player, label in enumerate(labels)}
        fairness = {title: cells(self._of_player(0), name) for name, title in FAIRNESS.items()}
        return [
            Section(
                {"rules": self._codes()} | columns, title=f"{title}, % (change from the first row)"
            )
            for title, columns in (("Matches won", wins), ("Fairness", fairness))
        ]

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(12, 6.5)
        panels, sets = figure.subplots(1, 1 + len(FAIRNESS), sharey=True), self._of_player(0)
        names = [each.replace("fallen-millionaire", "fallen") for each in sets["rules"]]
        for axes, (name, title) in zip(panels[1:], FAIRNESS.items(), strict=True):
            figures.dots(axes, sets, f"{name}_change", names, 0)
            axes.set_title(f"{title}\n(change from {sets[name].iloc[0]:.1%})")
        for player, name in enumerate(player_labels(self.iloc[:SEATS])):
            rows, places = self._of_player(player), np.arange(len(sets)) + (player - 1.5) / 6
            style = {
                "color": figures.COLOURS[player],
                "label": figures.label(name),
                "markersize": 3,
            }
            panels[0].errorbar(
                rows["win_change"], places, xerr=figures.arms(rows, "win_change"), fmt="o", **style
            )
        panels[0].axvline(0, color="#999", linewidth=1, linestyle=":")
        panels[0].set_yticks(range(len(names)), names)
        panels[0].set_title("Matches won\n(change)")
        panels[0].grid(True)
        figure.legend(loc="outside upper left", ncols=SEATS)
        for axes in panels:
            figures.percent(axes.xaxis)
            axes.locator_params("x", nbins=4)


@dataclasses.dataclass(frozen=True)
class _Job:
    """By rule set: sums of the scores, of their changes, of fairness, and of its changes."""

    plans: tuple[Plan, ...]

    def __call__(self, first: int, stop: int) -> list[list[Moments]]:
        sums: list[list[Moments]] = []
        for plan in self.plans:
            chunk = plan.play(first, stop - first)
            scores = scores_of(chunk)
            fairness = fairness_of(chunk, scores)
            if not sums:
                base_scores, base_fairness = scores, fairness
            amounts = (scores, scores - base_scores, fairness, fairness - base_fairness)
            sums.append([Moments.of(each, plan.setup) for each in amounts])
        return sums


def _rows(plan: Plan, sums: Sequence[Moments], is_base: bool) -> pd.DataFrame:
    scores, changes, fairness, fairness_changes = sums
    hands, most, exact = plan.setup.hands, BEGGAR * plan.setup.hands, 0 if is_base else 1
    columns: dict[str, Any] = {"rules": str(rules_of(plan.setup.rules))}
    columns |= player_columns([each.name for each in plan.strategies]) | score_columns(
        scores, hands
    )
    wins = changes[..., WIN].estimate(-WHOLE_WIN, WHOLE_WIN, swing=WHOLE_WIN)
    columns |= wins.scaled(exact / WHOLE_WIN).columns("win_change")
    columns |= (
        changes[..., POINTS]
        .estimate(-most, most, swing=most / 2)
        .scaled(exact)
        .columns("points_change")
    )
    shifts = fairness_rates(fairness_changes, hands, signed=True)
    for name, rate in fairness_rates(fairness, hands).items():
        shared = rate.columns(name) | shifts[name].scaled(exact).columns(f"{name}_change")
        columns |= {key: value.item() for key, value in shared.items()}
    return pd.DataFrame(columns)


def sweep(
    players: Sequence[StrategyLike],
    matches: int | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 5,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Sweep:
    """Play a line-up for 100,000 matches under each of the 16 rule sets, all on the same deals.

    Any `rules` given are on in every set.
    """
    strategies, setup = strategies_from(players, SEATS, SEATS), setup_from(seed, rules, hands)
    sets = sorted(
        {bits | setup.rules for bits in range(HOUSE_RULE_SETS)},
        key=lambda bits: (bits.bit_count(), bits),
    )
    plans, cap = (
        [Plan(strategies, setup._replace(rules=bits)) for bits in sets],
        match_count(matches),
    )
    totals: list[list[Any]] = [[None] * 4 for _ in plans]

    def add(sums: list[list[Moments]]) -> None:
        for total, more in zip(totals, sums, strict=True):
            total[:] = (a + b for a, b in zip(total, more, strict=True))

    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        runner.add_up(runner.chunks(_Job(tuple(plans)), 0, cap), add, cap)
    if totals[0][0] is None:
        return runner.deliver(None)
    parts = [_rows(plan, sums, plan is plans[0]) for plan, sums in zip(plans, totals, strict=True)]
    answer = Sweep(pd.concat(parts, ignore_index=True))
    played = (
        f"{count(int(answer['matches'].iloc[0]), 'match')} under each of {len(plans)} rule sets"
    )
    answer._about(setup, played, runner.interrupted, _KEY)
    answer.notes[0] = answer.notes[0].replace(", standard rules", "")
    return runner.deliver(answer)
