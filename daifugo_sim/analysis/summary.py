"""The rows of `simulate`: how each player fared."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from daifugo_sim.analysis.stats.moments import Estimate, Moments
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import plus_minus, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.notation.cards import TITLE_NAMES
from daifugo_sim.players.program import PREFIXES
from daifugo_sim.run.scores import POINTS, TITLES, WHOLE_WIN, WIN, Counts, by_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def win_rates(scores: Moments) -> Estimate:
    """Win rates, from sums of `scores_of`."""
    return scores[..., WIN].estimate(0, WHOLE_WIN).scaled(1 / WHOLE_WIN)


def _swing(setup: Setup) -> float:
    """How far one unusual match would move a player's points."""
    swing = (setup.most_points - setup.least_points) / 2
    # The luck of the contest's long matches grows only with their root.
    return swing * float(min(1, (5 / setup.hands) ** 0.5)) if setup.rules.uecda else swing


def score_columns(scores: Moments, setup: Setup, copies: int = 1) -> dict[str, Any]:
    """The columns of a summary after its labels, from sums of `scores_of`.

    Where the sums are of so many `copies` together, the figures are for each.
    """
    least, most = int(setup.points[:, -copies:].sum()), int(setup.points[:, :copies].sum())
    points = scores[..., POINTS].estimate(least, most, _swing(setup)).scaled(1 / copies)
    titles = by_title(scores[..., TITLES:].mean / (setup.hands * copies))
    return {
        "matches": scores[..., WIN].trials.ravel(),
        **win_rates(scores).scaled(1 / copies).columns("win_rate", "win_"),
        **points.columns("points"),
        **{name: shares.ravel() for name, shares in titles.items()},
    }


def _copies(names: Sequence[str]) -> list[list[int]]:
    """The players of each program that has several. Alone at a table, they would tell nothing."""
    programs = dict.fromkeys(name for name in names if name.startswith(PREFIXES))
    found = ([n for n, each in enumerate(names) if each == name] for name in programs)
    return [players for players in found if 1 < len(players) < len(names)]


def summed(scores: Counts, names: Sequence[str], setup: Setup) -> Moments:
    """The sums of `scores_of` for each player, and then for each program's copies together.

    Copies take points from each other, so their intervals could not be joined afterwards.
    """
    together = [scores[:, players].sum(1, keepdims=True) for players in _copies(names)]
    return Moments.of(np.concatenate([scores, *together], 1) if together else scores, setup)


def points_possible(setup: Setup) -> tuple[int, int]:
    """The fewest and the most points of a match."""
    return setup.least_points, setup.most_points


def player_columns(names: Sequence[str], each: int = 1) -> dict[str, list[Any]]:
    """The labels of a table with `each` rows for every player."""
    players = [player for player in range(len(names)) for _ in range(each)]
    return {"player": players, "strategy": [names[player] for player in players]}


def player_labels(rows: pd.DataFrame) -> list[str]:
    """Each row's player number and strategy, which together tell two copies apart."""
    return [f"{n} {name}" for n, name in zip(rows["player"], rows["strategy"], strict=True)]


def title_shares(rows: pd.DataFrame) -> dict[str, list[str]]:
    """The shares of titles, in one narrow column."""
    held = [title for title in map(str.lower, TITLE_NAMES) if title in rows and rows[title].any()]
    shares = rows[held].to_numpy()
    letters = " ".join(f"{title[0].upper():>3}" for title in held)
    cells = [" ".join(f"{100 * share:3.0f}" for share in row) for row in shares]
    return {f"% of hands\n{letters}": cells}


class Summary(Answer):
    """One row for each player. As a table for people, a program's copies share one."""

    _metadata = [*Answer._metadata, "_pooled"]  # noqa: RUF012

    _pooled: pd.DataFrame

    @classmethod
    def of(cls, sums: Moments, names: Sequence[str], setup: Setup) -> Self:
        """The summary of what `summed` gives."""
        answer = cls(player_columns(names) | score_columns(sums[: len(names)], setup))
        pooled = answer.summary().astype({"player": str})
        for row, players in enumerate(_copies(names), len(names)):
            columns = score_columns(sums[row : row + 1], setup, len(players))
            pooled.loc[players[0], list(columns)] = [each[0] for each in columns.values()]
            is_a_range = players[-1] - players[0] == len(players) - 1 > 1
            label = f"{players[0]}-{players[-1]}" if is_a_range else ",".join(map(str, players))
            pooled.loc[players[0], "player"] = label
            pooled = pooled.drop(players[1:])
        answer._pooled = pooled.reset_index(drop=True)
        return answer

    def _sections(self) -> list[Section]:
        rows = self._pooled
        labels = {"#": texts(rows["player"]), "strategy": texts(rows["strategy"])}
        wins, spans = with_interval(rows, "win_rate", "%")
        columns = labels | {"wins": wins, "95% interval": spans}
        if not self._setup.rules.uecda:
            columns["points"] = plus_minus(rows, "points", possible=points_possible(self._setup))
        sections = [Section(columns | title_shares(rows), labels=2)]
        if self._setup.rules.uecda:  # the contest's own measure
            points, spans = with_interval(rows.filter(like="points") / self._setup.hands, "points")
            sections.append(Section(labels | {"points a game": points, "95% interval": spans}, 2))
        return sections

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(1 + len(self) / 2)
        wins, points = figure.subplots(1, 2, sharey=True)
        figures.dots(wins, self, "win_rate", player_labels(self), 1 / len(self))
        figures.dots(points, self, "points", player_labels(self), self["points"].mean())
        figures.percent(wins.xaxis)
        wins.set_title("Matches won, with 95% interval")
        points.set_title("Points in a match")
