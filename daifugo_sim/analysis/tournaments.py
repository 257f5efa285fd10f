"""`tournament`: how do many strategies rank?"""

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.analysis.stats.ratings import rate
from daifugo_sim.analysis.summary import points_possible, score_columns
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures, programs
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, plus_minus, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count
from daifugo_sim.external.host import Host
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.players.naming import told_apart
from daifugo_sim.run.lineups import admitting_programs, strategies_from
from daifugo_sim.run.pairings import pairings_for
from daifugo_sim.run.runner import Runner, match_count
from daifugo_sim.run.scores import POINTS, scores_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GROUPS = 251  # for the bootstrap; a prime, so that no group keeps one place in the rounds
_FEW_ROUNDS = 10
_GRID_COLUMNS = 16
_NAMED_IN_GRID = 10


class Tournament(Answer):
    """One row for each strategy, best first.

    `head_to_head` has the share of meetings in which a row's strategy outscored a column's.
    """

    _metadata = [*Answer._metadata, "head_to_head"]  # noqa: RUF012

    head_to_head: pd.DataFrame

    def _sections(self) -> list[Section]:
        places = texts(range(1, len(self) + 1))
        labels = {"#": places, "strategy": texts(self["strategy"])}
        ratings, spans = with_interval(self, "rating")
        standing = {
            "rating": ratings,
            "95% interval": spans,
            "wins, %": plus_minus(self, "win_rate", "%", possible=(0, 1)),
        }
        games = self._setup.hands if self._setup.rules.uecda else 1  # the contest's own measure
        least, most = points_possible(self._setup)
        standing["points\na game" if self._setup.rules.uecda else "points"] = plus_minus(
            self.filter(like="points") / games, "points", possible=(least / games, most / games)
        )
        sections = [Section(labels | standing, labels=2)]

        if len(self) > _NAMED_IN_GRID:
            del labels["strategy"]
        percentages = 100 * self.head_to_head.to_numpy()
        title = "Head to head: % of meetings in which the row outscored the column"
        for first in range(0, len(self), _GRID_COLUMNS):
            shown = range(len(self))[first : first + _GRID_COLUMNS]
            grid = {places[column]: texts(percentages[:, column], ".0f") for column in shown}
            sections.append(Section(labels | grid, len(labels), "" if first else title))
        return sections

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(8 + len(self) / 4, 2.2 + len(self) / 3)
        ratings, grid = figure.subplots(1, 2, width_ratios=(1, max(1, len(self) / 12)))
        names = [f"{place} {name}" for place, name in enumerate(self["strategy"], 1)]
        figures.dots(ratings, self, "rating", names, self["rating"].mean())
        places = pd.RangeIndex(1, len(self) + 1)
        figures.grid(grid, pd.DataFrame(self.head_to_head.to_numpy(), places, places), 0.5)
        ratings.set_title("Rating, with 95% interval")
        grid.set_title("How often the row outscored the column")


_Sums = tuple[Moments, NDArray[np.int64]]


@dataclasses.dataclass(frozen=True)
class _Job:
    """Each strategy's scores, and its half-wins over each other in each group of blocks."""

    plan: Plan
    host: Host | None

    def __call__(self, first: int, stop: int) -> _Sums:
        entrants = len(self.plan.strategies)
        rows = np.arange(stop - first)
        block = self.plan.setup.players  # matches, in which one line-up goes round the seats
        stop_block = -(-stop // block)  # rounded up
        lineups = pairings_for(self.plan.setup.seed, entrants, block, first // block, stop_block)
        scores = scores_of(play_chunk(self.plan, first, len(rows), lineups=lineups, host=self.host))
        seated = lineups[rows // block]  # by match and player: the entrant

        amounts = np.zeros((len(rows), entrants, scores.shape[2]), np.int32)
        appearances = np.zeros((len(rows), entrants, 1), np.int32)
        for player in range(block):
            amounts[rows, seated[:, player]] += scores[:, player]
            appearances[rows, seated[:, player]] += 1

        # In each match, a player has 2, 1 or 0 halves of a win over each other, by their points.
        points = scores[..., POINTS]
        groups = ((first + rows) // block) % _GROUPS
        halves = 1 + np.sign(points[:, :, None] - points[:, None, :])
        shape = _GROUPS, entrants, entrants
        pairs = groups[:, None, None], seated[:, :, None], seated[:, None, :]
        cells = np.ravel_multi_index(pairs, shape)
        half_wins = np.bincount(cells.ravel(), halves.ravel(), math.prod(shape)).astype(np.int64)
        return Moments.of(amounts, self.plan.setup, appearances), half_wins.reshape(shape)


def _distinct(names: list[str]) -> list[str]:
    """The names, with a number after any that comes again."""
    copies = [names[:index].count(name) for index, name in enumerate(names)]
    return [f"{name} ({n + 1})" if n else name for name, n in zip(names, copies, strict=True)]


@noting_its_call
def tournament(
    strategies: Sequence[StrategyLike],
    matches: Count | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    timeout: float = 60,
) -> Tournament:
    """Rate 2 to 32 strategies, seated evenly against each other for 100,000 matches in all.

    `timeout` is as for `simulate`.
    """
    entrants = sorted(strategies_from(strategies, 2, 32), key=lambda strategy: strategy.name)
    [plan] = admitting_programs(
        [Plan(told_apart(entrants), setup_from(seed, rules, hands))], timeout
    )
    cap = match_count(matches)
    total = Total[_Sums]()
    with Runner([plan], threads, scheduler, progress) as runner:
        announce(plan.setup, seed)
        runner.add_up(runner.chunks(_Job(plan, runner.host), 0, cap), total.add, cap)
    if total.value is None:
        return runner.deliver(None)

    scores, half_wins = total.value
    names = _distinct([strategy.name for strategy in plan.strategies])
    ratings = rate(half_wins / 2, plan.setup.seed).columns("rating")
    rows = pd.DataFrame({"strategy": names} | ratings | score_columns(scores, plan.setup))
    rows = rows.rename(columns={"matches": "appearances"})
    rows = rows.sort_values("rating", ascending=False, kind="stable", ignore_index=True)
    answer = Tournament(rows)

    beat = pd.DataFrame(half_wins.sum(axis=0) * (1 - np.eye(len(names))), names, names)
    order = answer["strategy"].tolist()
    answer.head_to_head = (beat / (beat + beat.T)).loc[order, order]
    played = int(rows["appearances"].sum()) // plan.setup.players
    notes = []
    if played < _FEW_ROUNDS * plan.setup.players * len(names):
        notes.append("With so few matches for each strategy, the ratings' intervals are rough.")
    stats = programs.rows_of(runner.client_stats)
    answer._about(plan.setup, count(played, "match"), runner.interrupted, *notes, programs=stats)
    return runner.deliver(answer)
