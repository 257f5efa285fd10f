"""The rows of `simulate`: how each player fared."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section
from daifugo_sim.analysis.formatting import plus_minus, texts, with_interval
from daifugo_sim.analysis.moments import Estimate, Moments
from daifugo_sim.batch.scores import POINTS, TITLE_COLUMNS, TITLES, WHOLE_WIN, WIN
from daifugo_sim.core.table import BEGGAR, SEATS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def win_rates(scores: Moments) -> Estimate:
    """Win rates, from sums of `scores_of`."""
    return scores[..., WIN].estimate(0, WHOLE_WIN).scaled(1 / WHOLE_WIN)


def score_columns(scores: Moments, hands: int) -> dict[str, Any]:
    """The columns of a summary after its labels, from sums of `scores_of`."""
    most = BEGGAR * hands
    titles = scores[..., TITLES:].mean / hands
    return {
        "matches": scores[..., WIN].trials.ravel(),
        **win_rates(scores).columns("win_rate", "win_"),
        **scores[..., POINTS].estimate(0, most, swing=most / 2).columns("points"),
        **{name: titles[..., n].ravel() for n, name in enumerate(TITLE_COLUMNS)},
    }


def player_columns(names: Sequence[str], each: int = 1) -> dict[str, list[Any]]:
    """The labels of a table with `each` rows for every player."""
    players = [player for player in range(SEATS) for _ in range(each)]
    return {"player": players, "strategy": [names[player] for player in players]}


def player_labels(rows: pd.DataFrame) -> list[str]:
    """Number and strategy, which tell two copies of a strategy apart."""
    return [f"{n} {name}" for n, name in zip(rows["player"], rows["strategy"], strict=True)]


def title_shares(rows: pd.DataFrame) -> dict[str, list[str]]:
    """The shares of titles, in one narrow column."""
    shares = rows[list(TITLE_COLUMNS)].to_numpy()
    cells = [" ".join(f"{100 * share:3.0f}" for share in row) for row in shares]
    return {"% of hands\n  M   R   P   B": cells}


class Summary(Answer):
    """One row for each of the four players."""

    def _sections(self) -> list[Section]:
        wins, spans = with_interval(self, "win_rate", "%")
        columns = {"#": texts(self["player"]), "strategy": texts(self["strategy"])}
        columns |= {"wins": wins, "95% interval": spans, "points": plus_minus(self, "points")}
        return [Section(columns | title_shares(self), labels=2)]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(3)
        wins, points = figure.subplots(1, 2, sharey=True)
        figures.dots(wins, self, "win_rate", player_labels(self), 1 / SEATS)
        figures.dots(points, self, "points", player_labels(self), self["points"].mean())
        figures.percent(wins.xaxis)
        wins.set_title("Matches won, with 95% interval")
        points.set_title("Points in a match")
