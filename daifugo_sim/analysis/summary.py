"""The rows of `simulate`: how each player fared."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from daifugo_sim.analysis.stats.moments import Estimate, Moments
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer, Section
from daifugo_sim.display.formatting import plus_minus, texts, with_interval
from daifugo_sim.notation.cards import TITLE_NAMES
from daifugo_sim.run.scores import POINTS, TITLES, WHOLE_WIN, WIN, by_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def win_rates(scores: Moments) -> Estimate:
    """Win rates, from sums of `scores_of`."""
    return scores[..., WIN].estimate(0, WHOLE_WIN).scaled(1 / WHOLE_WIN)


def score_columns(scores: Moments, setup: Setup) -> dict[str, Any]:
    """The columns of a summary after its labels, from sums of `scores_of`."""
    least, most = setup.least_points, setup.most_points
    swing = (most - least) / 2
    if setup.rules.uecda:  # the luck of the contest's long matches grows only with their root
        swing *= min(1, (5 / setup.hands) ** 0.5)
    titles = by_title(scores[..., TITLES:].mean / setup.hands)
    return {
        "matches": scores[..., WIN].trials.ravel(),
        **win_rates(scores).columns("win_rate", "win_"),
        **scores[..., POINTS].estimate(least, most, swing).columns("points"),
        **{name: shares.ravel() for name, shares in titles.items()},
    }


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
    """One row for each player."""

    def _sections(self) -> list[Section]:
        wins, spans = with_interval(self, "win_rate", "%")
        columns = {"#": texts(self["player"]), "strategy": texts(self["strategy"])}
        columns |= {"wins": wins, "95% interval": spans, "points": plus_minus(self, "points")}
        return [Section(columns | title_shares(self), labels=2)]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(1 + len(self) / 2)
        wins, points = figure.subplots(1, 2, sharey=True)
        figures.dots(wins, self, "win_rate", player_labels(self), 1 / len(self))
        figures.dots(points, self, "points", player_labels(self), self["points"].mean())
        figures.percent(wins.xaxis)
        wins.set_title("Matches won, with 95% interval")
        points.set_title("Points in a match")
