"""`tournament`: how do many strategies rank?"""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section, count, plus_minus, texts, with_interval
from daifugo_sim.analysis.moments import Moments
from daifugo_sim.analysis.ratings import rate
from daifugo_sim.analysis.summary import score_columns
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.batch.runner import Runner, match_count
from daifugo_sim.batch.scores import POINTS, scores_of
from daifugo_sim.batch.tables import tables_for
from daifugo_sim.core.dealing import BLOCK
from daifugo_sim.core.table import SEATS
from daifugo_sim.game.setup import announce, setup_from
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.players.lookup import StrategyLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GROUPS = 251  # for the bootstrap; a prime, so that no group keeps one place in the rounds
_GRID_COLUMNS = 16


class Tournament(Answer):
    """One row for each strategy, best first.

    `head_to_head` has the share of meetings in which a row's strategy outscored a column's.
    """

    _metadata = [*Answer._metadata, "head_to_head"]  # noqa: RUF012

    head_to_head: pd.DataFrame

    def _sections(self) -> list[Section]:
        places = texts(range(1, len(self) + 1))
        ratings, spans = with_interval(self, "rating")
        wins = self.rename(columns={"win_rate": "win"})
        columns = {
            "#": places,
            "strategy": texts(self["strategy"]),
            "rating": ratings,
            "95% interval": spans,
        }
        columns |= {"wins, %": plus_minus(wins, "win", "%"), "points": plus_minus(self, "points")}
        sections, shares = [Section(columns, labels=2)], self.head_to_head.to_numpy().T
        cells = [
            ["" if np.isnan(share) else f"{100 * share:.0f}" for share in each] for each in shares
        ]
        for first in range(0, len(self), _GRID_COLUMNS):
            grid = dict(list(zip(places, cells, strict=True))[first : first + _GRID_COLUMNS])
            names = {"strategy": columns["strategy"]} if len(self) <= 10 else {}
            title = "Head to head: % of meetings in which the row outscored the column"
            sections.append(
                Section({"#": places} | names | grid, 1 + len(names), title * (not first))
            )
        return sections

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(8 + len(self) / 4, 2.2 + len(self) / 3)
        ratings, grid = figure.subplots(1, 2)
        names = [f"{place} {name}" for place, name in enumerate(self["strategy"], 1)]
        figures.dots(ratings, self, "rating", names, self["rating"].mean())
        places = pd.RangeIndex(1, len(self) + 1)
        figures.grid(grid, pd.DataFrame(self.head_to_head.to_numpy(), places, places), 0.5)
        ratings.set_title("Rating")
        grid.set_title("How often the row outscored the column")


@dataclasses.dataclass(frozen=True)
class _Job:
    """Each strategy's scores, and its half-wins over each other in each group of blocks."""

    plan: Plan

    def __call__(self, first: int, stop: int) -> tuple[Moments, NDArray[np.int64]]:
        entrants, rows = len(self.plan.strategies), np.arange(stop - first)
        tables = tables_for(self.plan.setup.seed, entrants, first // BLOCK, -(-stop // BLOCK))
        scores, seated = (
            scores_of(self.plan.play(first, len(rows), tables=tables)),
            tables[rows // BLOCK],
        )

        amounts = np.zeros((len(rows), entrants, scores.shape[2]), np.int32)
        seats = np.zeros((len(rows), entrants, 1), np.int32)
        for player in range(SEATS):
            amounts[rows, seated[:, player]] += scores[:, player]
            seats[rows, seated[:, player]] += 1

        points, group = scores[..., POINTS], (first + rows) // BLOCK % _GROUPS
        halves = 1 + np.sign(points[:, :, None] - points[:, None, :])
        pairs = (group[:, None, None] * entrants + seated[:, :, None]) * entrants + seated[
            :, None, :
        ]
        wins = np.bincount(pairs.ravel(), halves.ravel(), _GROUPS * entrants**2).astype(np.int64)
        return Moments.of(amounts, self.plan.setup, seats), wins.reshape(
            _GROUPS, entrants, entrants
        )


def _distinct(names: list[str]) -> list[str]:
    """The names, with a number after any that comes again."""
    copies = [names[:index].count(name) for index, name in enumerate(names)]
    return [f"{name} ({n + 1})" if n else name for name, n in zip(names, copies, strict=True)]


def tournament(
    strategies: Sequence[StrategyLike],
    matches: int | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 5,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Tournament:
    """Rate 2 to 32 strategies, seated evenly against each other for 100,000 matches in all."""
    entrants = sorted(strategies_from(strategies, 2, 32), key=lambda strategy: strategy.name)
    plan, cap = Plan(tuple(entrants), setup_from(seed, rules, hands)), match_count(matches)
    totals: list[Any] = [None, 0]

    def add(result: tuple[Moments, NDArray[np.int64]]) -> None:
        totals[:] = totals[0] + result[0], totals[1] + result[1]

    with Runner([plan], threads, scheduler, progress) as runner:
        announce(plan.setup, seed)
        runner.add_up(runner.chunks(_Job(plan), 0, cap), add, cap)
    scores, wins = totals[0], totals[1] / 2
    if scores is None:
        return runner.deliver(None)

    names = _distinct([strategy.name for strategy in entrants])
    columns = rate(wins, plan.setup.seed).columns("rating") | score_columns(
        scores, plan.setup.hands
    )
    rows = pd.DataFrame({"strategy": names} | columns).rename(columns={"matches": "seats"})
    rows = rows.sort_values("rating", ascending=False, kind="stable", ignore_index=True)
    beat = pd.DataFrame(wins.sum(axis=0) * (1 - np.eye(len(names))), names, names)
    answer, order = Tournament(rows), rows["strategy"].tolist()
    answer.head_to_head = (beat / (beat + beat.T)).loc[order, order]
    answer._about(plan.setup, count(int(rows["seats"].sum()) // SEATS, "match"), runner.interrupted)
    return runner.deliver(answer)
