"""Each player's results by seat, and by hand."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis.results import Results
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.analysis.summary import player_columns, player_labels, score_columns, title_shares
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import plus_minus, texts
from daifugo_sim.display.tables import Section
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.run.scores import by_title, scores_of, seats_of, titles_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Split(Answer):
    """Several rows for each player, drawn as one line each."""

    @property
    def _by(self) -> str:
        return "seat" if "seat" in self else "hand"

    def _sections(self) -> list[Section]:
        columns = {"#": texts(self["player"]), "strategy": texts(self["strategy"])}
        columns[self._by] = texts(self[self._by])
        if self._by == "seat":
            columns["wins, %"] = plus_minus(self, "win_rate", "%")
        columns["points"] = plus_minus(self, "points")
        return [Section(columns | title_shares(self), labels=3)]

    def _draw(self, figure: "Figure") -> None:
        axes = figure.subplots()
        name = "win_rate" if self._by == "seat" else "points"
        for player in range(players := self["player"].nunique()):
            rows = self.summary()[self["player"] == player]
            nudge = (player - (players - 1) / 2) / 30  # so that no bar hides another
            places = rows[self._by] + nudge
            style = figures.player_style(player, player_labels(rows)[0])
            axes.errorbar(places, rows[name], figures.arms(rows, name), fmt="o-", **style)
        axes.set(xlabel=self._by, title="Points in a hand")
        axes.locator_params("x", integer=True, min_n_ticks=1)
        axes.grid(True, axis="y")
        figure.legend(loc="outside right upper")
        if self._by == "seat":
            axes.set_title("Matches won")
            figures.percent(axes.yaxis)


def by_seat(results: Results) -> Answer:
    """The summary, for each seat that a player has had."""
    players = results._setup.players

    def measure(chunk: Chunk) -> Moments:
        scores, seats = scores_of(chunk), seats_of(chunk).ravel()
        amounts, trials = np.zeros((2, seats.size * players, scores.shape[-1]), np.int32)
        cells = players * np.arange(seats.size) + seats  # by match, player and seat
        amounts[cells], trials[cells] = scores.reshape(seats.size, -1), 1
        shape = (len(scores), players, players, -1)
        return Moments.of(amounts.reshape(shape), results._setup, trials.reshape(shape))

    labels = player_columns(results._names, players) | {"seat": list(range(players)) * players}
    rows = pd.DataFrame(labels | score_columns(results._add_up(measure), results._setup))
    return _Split(rows[rows["matches"] > 0].reset_index(drop=True))


def by_hand(results: Results) -> Answer:
    """Each player's points and titles in each hand of a match."""
    players = results._setup.players

    def measure(chunk: Chunk) -> Moments:
        titles = titles_of(chunk)
        amounts = [chunk.points_for(titles), *(titles == title for title in range(players))]
        return Moments.of(np.stack(amounts, axis=-1).transpose(0, 2, 1, 3), results._setup)

    sums, hands = results._add_up(measure), results._setup.hands
    worth = results._setup.points.astype(int)  # each hand has its own range
    points, titles = sums[..., 0], by_title(sums[..., 1:].mean)
    columns: dict[str, Any] = {
        **player_columns(results._names, hands),
        "hand": list(range(1, hands + 1)) * players,
        "matches": points.trials.ravel(),
        **points.estimate(worth[:, -1], worth[:, 0]).columns("points"),
        **{name: shares.ravel() for name, shares in titles.items()},
    }
    return _Split(columns)
