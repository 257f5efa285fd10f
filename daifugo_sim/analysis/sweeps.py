"""`sweep`: what does each rule change?"""

import dataclasses
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.changes import SAME_EXPERT, change_cells, first_label, unchanged
from daifugo_sim.analysis.stats.fairness import FAIRNESS, fairness_of, fairness_rates
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.analysis.summary import player_columns, player_labels, score_columns
from daifugo_sim.analysis.variations import Vary, variations
from daifugo_sim.bots.evaluator.weights import shared_by
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import DEFAULT_HANDS, HOUSE_RULES, Rules
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, folded, texts
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.run.lineups import plan_for
from daifugo_sim.run.runner import Runner, match_count
from daifugo_sim.run.scores import POINTS, WHOLE_WIN, WIN, scores_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LETTERS = dict(zip("JLSF", HOUSE_RULES, strict=True))
_KEY = ", ".join(f"{letter} {name}" for letter, name in _LETTERS.items()) + "."
_EQUALS = "Equal players win equally. daifugo balance says more of each rule."


def _code(rules: Rules) -> str:
    """The house rules of a set in four characters, such as `J--F`."""
    return "".join(letter if rules[name] else "-" for letter, name in _LETTERS.items())


class Sweep(Answer):
    """The rows of `simulate` under each rule set, with their changes from the first set."""

    _metadata = [*Answer._metadata, "_added", "_codes", "_are_equal"]  # noqa: RUF012

    _added: list[str]  # what each set has beyond the first
    _codes: list[str]  # each set's `_code`, if it is the house rules that vary
    _are_equal: bool  # whether all players are the same, so that their wins say nothing

    def _by_player(self) -> dict[str, pd.DataFrame]:
        players = len(self) // len(self._added)
        labels = player_labels(self.iloc[:players])
        return {label: self.iloc[player::players] for player, label in enumerate(labels)}

    def _win_sections(self, codes: dict[str, list[str]]) -> list[Section]:
        wins = [
            (figures.label(label, 16), change_cells(rows, "win_rate", "win_change"))
            for label, rows in self._by_player().items()
        ]
        parts = -(-len(wins) // (4 if self._codes else 3))  # so many columns fit 80 characters
        each = -(-len(wins) // parts)
        title = "Matches won, % (change from the first row)"
        return [
            Section(codes | dict(wins[first : first + each]), title="" if first else title)
            for first in range(0, len(wins), each)
        ]

    def _sections(self) -> list[Section]:
        sets = self[self["player"] == 0]
        codes = {"rules": self._codes or self._added}
        sections = [] if self._are_equal else self._win_sections(codes)
        fairness = {
            title: change_cells(sets, name, f"{name}_change") for name, title in FAIRNESS.items()
        }
        if sets["millionaire_stays"].notna().all():  # else no hand had a next one
            title = "Fairness, % (change from the first row)"
            sections.append(Section(codes | fairness, title=title))
        return sections

    def _draw(self, figure: "Figure") -> None:
        names = [folded(each.replace("fallen-millionaire", "fallen"), 48) for each in self._added]
        lines = max(name.count("\n") + 1 for name in names)
        figure.set_size_inches(12, 2.5 + len(names) * (0.1 + 0.15 * lines))
        panels = figure.subplots(1, len(FAIRNESS) + (not self._are_equal), sharey=True)
        sets = self[self["player"] == 0]
        for axes, (name, title) in zip(panels[-len(FAIRNESS) :], FAIRNESS.items(), strict=True):
            figures.dots(axes, sets, f"{name}_change", names, 0, "#444")  # no player's
            start = texts(sets[name], ".1%")[0]
            axes.set_title(f"{title}\n(change from {start})" if start else title)
        if not self._are_equal:
            self._draw_wins(panels[0])
            figure.legend(loc="outside upper left", ncols=len(self) // len(sets))
        panels[0].set_yticks(range(len(names)), names)
        for axes in panels:
            figures.percent(axes.xaxis)
            axes.locator_params("x", nbins=4)

    def _draw_wins(self, wins: "Axes") -> None:
        by_player = self._by_player()
        for player, (label, rows) in enumerate(by_player.items()):
            places = np.arange(len(rows)) + ((player + 0.5) / len(by_player) - 0.5) / 1.5
            style: dict[str, Any] = figures.player_style(player, label) | {"capsize": 0}
            arms = figures.arms(rows, "win_change")
            wins.errorbar(rows["win_change"], places, xerr=arms, fmt="o", **style)
        wins.axvline(0, color="#999", linewidth=1, linestyle=":")
        wins.plot([-0.01, 0.01], [0, 0], alpha=0)  # never zoom in on changes too small to matter
        wins.set_title("Matches won\n(change)")
        wins.grid(True)


@dataclasses.dataclass(frozen=True)
class _Job:
    """By rule set: sums of the scores, of their changes, of fairness, and of its changes."""

    plans: tuple[Plan, ...]

    def __call__(self, first: int, stop: int) -> list[list[Moments]]:
        sums: list[list[Moments]] = []
        for plan in self.plans:
            chunk = play_chunk(plan, first, stop - first)
            scores = scores_of(chunk)
            fairness = fairness_of(chunk, scores)
            if not sums:
                base_scores, base_fairness = scores, fairness
            amounts = (scores, scores - base_scores, fairness, fairness - base_fairness)
            sums.append([Moments.of(each, plan.setup) for each in amounts])
        return sums


def _rows(first: Setup, plan: Plan, sums: Sequence[Moments]) -> pd.DataFrame:
    """A row for each player under one rule set, from its sums in a `_Job` and the `first` set."""
    scores, changes, fairness, fairness_changes = sums
    hands, setup = plan.setup.hands, plan.setup
    most = max(setup.most_points - first.least_points, first.most_points - setup.least_points)
    wins = changes[..., WIN].estimate(-WHOLE_WIN, WHOLE_WIN, swing=WHOLE_WIN).scaled(1 / WHOLE_WIN)
    points = changes[..., POINTS].estimate(-most, most, swing=most / 2)
    columns: dict[str, Any] = {
        "rules": str(plan.setup.rules),
        **player_columns([strategy.name for strategy in plan.strategies]),
        **score_columns(scores, plan.setup),
        **wins.columns("win_change"),
        **points.columns("points_change"),
    }
    shifts = fairness_rates(fairness_changes, hands, signed=True)
    for name, rate in fairness_rates(fairness, hands).items():
        for_all_players = rate.columns(name) | shifts[name].columns(f"{name}_change")
        columns |= {key: value.item() for key, value in for_all_players.items()}
    return pd.DataFrame(columns)


@noting_its_call
def sweep(
    players: Sequence[StrategyLike],
    matches: Count | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    vary: Vary = HOUSE_RULES,
) -> Sweep:
    """Play a line-up for 100,000 matches under each mix of some options, all on the same deals.

    `vary` has names as `rules` takes them, by default the four house rules, and they go on top of
    any `rules`. An option with a few values, such as `jokers`, tries each unless given one. Names
    joined by `+` go on and off together. Under `uecda` the default is `no-exchange`, its only
    option.
    """
    base = plan_for(players, seed, rules, hands, "balanced")
    vary = ["no-exchange"] if vary == HOUSE_RULES and base.setup.rules.uecda else vary
    sets = variations(base.setup.rules, vary)
    setup = base.setup._replace(weights=shared_by(sets))
    plans = [Plan(base.strategies, setup._replace(rules=each)) for each in sets]
    cap = match_count(matches)
    total = Total[list[list[Moments]]]()
    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        runner.add_up(runner.chunks(_Job(tuple(plans)), 0, cap), total.add, cap)
    if total.value is None:
        return runner.deliver(None)

    first, *rest = map(functools.partial(_rows, setup), plans, total.value)
    answer = Sweep(pd.concat([unchanged(first), *rest], ignore_index=True))
    each = count(int(first["matches"].iloc[0]), "match")
    played = f"{each} under each of {count(len(plans), 'rule set')}"
    answer._added = [" + ".join(added) or first_label(setup.rules) for added in sets.values()]
    answer._codes = [*map(_code, sets)] if vary == HOUSE_RULES else []
    answer._are_equal = first["strategy"].nunique() == 1
    notes = [_KEY] if answer._codes else []
    if len(sets) == 1:
        notes = [
            "The rules have that already. To try without an option, use "
            f"{argument('vary', 'NAME=off')}."
        ]
    if answer._are_equal:
        notes.append(_EQUALS)
    if plans[0].has_other_weights:
        notes.append(SAME_EXPERT)
    answer._about(setup, played, runner.interrupted, *notes)
    answer.notes[0] = answer.notes[0].replace(", standard rules", "")
    return runner.deliver(answer)
