"""The rows of `join`: how each player at a server fared."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.analysis.summary import player_labels
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.external.uecda.client import Played, disagreements_in

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BLOCK = 25  # games that count as one observation, since each hands its titles to the next


class Standings(Answer):
    """One row for each player id. `points` are for a game."""

    def _sections(self) -> list[Section]:
        points, spans = with_interval(self, "points")
        columns = {"id": texts(self["player"]), "strategy": texts(self["strategy"])}
        columns |= {"total": texts(self["total"], ",g"), "points a game": points}
        return [Section(columns | {"95% interval": spans}, labels=2)]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(1 + len(self) / 2)
        figures.dots(axes := figure.subplots(), self, "points", player_labels(self), 3)
        axes.set_title("Points a game, with 95% interval")


def points_a_game(points: np.ndarray) -> dict[str, np.ndarray]:
    """Columns of means and intervals, from a row of points for each game. They may be halves."""
    halves = Moments.in_blocks(2 * points, _BLOCK)
    return halves.estimate(2, 10, swing=4).scaled(1 / 2).columns("points")


def standings(
    games: Sequence[Played], own: int, name: str, setup: Setup, partial: bool, recorded: bool
) -> Standings:
    """The standings after these games, in which the strategy called `name` had the id `own`."""
    points = np.array([each.points for each in games])
    ids = range(points.shape[1])
    labels = {"player": ids, "strategy": [name if each == own else "" for each in ids]}
    totals = {"games": len(games), "total": points.sum(axis=0)}
    answer = Standings(labels | totals | points_a_game(points))
    notes = [f"{'PARTIAL: ' * partial}{count(len(games), 'game')}, {setup.rules} rules."]
    notes += disagreements_in(games)
    if untold := sum(not each.is_known for each in games):
        notes.append(
            f"The server never told how the lots fell in {count(untold, 'drawn game')}, "
            "so those who were still in share the points here."
        )
    if missing := recorded * sum(each.record is None for each in games):
        notes.append(
            f"The records lack {count(missing, 'game')} that a client cannot know whole, "
            "or that uecda would not allow."
        )
    notes.append(f"{name} scored {points[:, own].mean():.2f} points a game, where par is 3.")
    answer._finish(setup, partial, notes)
    return answer
