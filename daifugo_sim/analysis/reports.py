"""`report`: a run split by seat, hand or title, and what it shows of the game itself."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section, plus_minus, texts, with_interval
from daifugo_sim.analysis.fairness import FAIRNESS, fairness_of, fairness_rates
from daifugo_sim.analysis.moments import Estimate, Moments
from daifugo_sim.analysis.results import Results, load
from daifugo_sim.analysis.summary import (
    Summary,
    player_columns,
    player_labels,
    score_columns,
    title_shares,
)
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.scores import TITLE_COLUMNS, scores_of, seats_by_title, seats_of, titles_of
from daifugo_sim.core import outcome
from daifugo_sim.core.table import BEGGAR, MAX_TURNS, SEATS
from daifugo_sim.errors import InputError, one_of
from daifugo_sim.game.reading import PathLike
from daifugo_sim.notation.cards import TITLE_NAMES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FOUR = np.arange(SEATS, dtype=np.int8)


class _Split(Answer):
    """Several rows for each player, drawn as one line each."""

    def _draw(self, figure: "Figure") -> None:
        axes, by = figure.subplots(), str(self.columns[2])
        name, prefix = ("win_rate", "win_") if by == "seat" else ("points", None)
        for player in range(SEATS):
            rows = self.summary()[self["player"] == player]
            style: dict[str, Any] = {
                "color": figures.COLOURS[player],
                "label": figures.label(player_labels(rows)[0]),
            }
            places = rows[by] + (player - 1.5) / 30
            axes.errorbar(
                places,
                rows[name],
                figures.arms(rows, name, prefix),
                fmt="o-",
                capsize=3,
                markersize=4,
                **style,
            )
        axes.set(xlabel=by, title="Matches won" if by == "seat" else "Points in a hand")
        axes.locator_params("x", integer=True)
        axes.grid(True, axis="y")
        figure.legend(loc="outside right upper")
        if by == "seat":
            figures.percent(axes.yaxis)

    def _sections(self) -> list[Section]:
        by = str(self.columns[2])
        columns = {
            "#": texts(self["player"]),
            "strategy": texts(self["strategy"]),
            by: texts(self[by]),
        }
        if by == "seat":
            columns["wins, %"] = plus_minus(self.rename(columns={"win_rate": "win"}), "win", "%")
        return [
            Section(columns | {"points": plus_minus(self, "points")} | title_shares(self), labels=3)
        ]


class _Titles(Answer):
    """One row for each title and the title in the next hand."""

    def _sections(self) -> list[Section]:
        cells = plus_minus(self, "rate", "%")
        columns = {name: cells[index::SEATS] for index, name in enumerate(TITLE_NAMES)}
        return [
            Section({"title": list(TITLE_NAMES)} | columns, title="The title in the next hand, %")
        ]

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(6, 4.5)
        axes, names = figure.subplots(), list(TITLE_NAMES)
        figures.grid(
            axes,
            pd.DataFrame(self["rate"].to_numpy().reshape(SEATS, SEATS), names, names),
            1 / SEATS,
        )
        axes.set(
            title="How often each title becomes each other", xlabel="next hand", ylabel="this hand"
        )


_MEASURES = {
    "turns": ("Turns in a hand", "f"),
    "revolutions": ("Revolutions in a hand", "f"),
    "eight_stops": ("Eight stops in a hand", "f"),
    "dealt_joker": ("Extra points in a hand if dealt the joker", "f"),
    "held_joker": ("... if holding it after the exchange", "f"),
} | {name: (title, "%") for name, title in FAIRNESS.items()}


class _Game(Answer):
    """One row for each measure of the game itself."""

    def _sections(self) -> list[Section]:
        rows = []
        for index, name in enumerate(self["measure"]):
            title, unit = _MEASURES[name]
            (value,), (span,) = with_interval(self.iloc[[index]], "value", "", unit)
            rows.append((title, value, span))
        return [
            Section(
                dict(
                    zip(
                        ("the game", "mean", "95% interval"),
                        map(list, zip(*rows, strict=True)),
                        strict=True,
                    )
                )
            )
        ]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(0.6 * len(self) + 0.5)
        for index, axes in enumerate(figure.subplots(len(self), squeeze=False).flat):
            title, unit = _MEASURES[self["measure"].iloc[index]]
            figures.dots(axes, self.iloc[[index]], "value", [title], 0, "")
            if unit == "%":
                figures.percent(axes.xaxis)


class _Overview(Summary):
    """The summary, which in a terminal is followed by the measures of the `game`."""

    _metadata = [*Answer._metadata, "game"]  # noqa: RUF012

    game: _Game

    def _sections(self) -> list[Section]:
        return super()._sections() + self.game._sections()


def _by_seat(results: Results) -> Answer:
    def measure(chunk: Chunk) -> Moments:
        sat = (seats_of(chunk)[:, :, None] == _FOUR)[..., None]
        return Moments.of(scores_of(chunk)[:, :, None] * sat, results._setup, sat)

    scores = score_columns(results._add_up(measure), results._setup.hands)
    rows = pd.DataFrame(
        player_columns(results._names, SEATS) | {"seat": list(range(SEATS)) * SEATS} | scores
    )
    return _Split(rows[rows["matches"] > 0].reset_index(drop=True))


def _by_hand(results: Results) -> Answer:
    def measure(chunk: Chunk) -> Moments:
        titles = titles_of(chunk).transpose(0, 2, 1)
        amounts = [BEGGAR - titles, *(titles == title for title in range(SEATS))]
        return Moments.of(np.stack(amounts, axis=-1), results._setup)

    sums, hands = results._add_up(measure), results._setup.hands
    columns: dict[str, Any] = player_columns(results._names, hands) | {
        "hand": list(range(1, hands + 1)) * SEATS
    }
    columns |= {"matches": sums[..., 0].trials.ravel()} | sums[..., 0].estimate(0, BEGGAR).columns(
        "points"
    )
    return _Split(
        columns | {name: sums[..., 1 + n].mean.ravel() for n, name in enumerate(TITLE_COLUMNS)}
    )


def _by_title(results: Results) -> Answer:
    changes = results._setup.hands - 1
    if not changes:
        raise InputError("These matches have one hand each, so no title ever changes.")

    def measure(chunk: Chunk) -> Moments:
        seats, amounts = (
            seats_by_title(chunk).T.copy(),
            np.zeros((SEATS, SEATS, len(chunk.seatings)), np.int16),
        )
        for hand in range(changes):
            amounts += seats[:, None, hand] == seats[None, :, hand + 1]
        return Moments.of(amounts.transpose(2, 0, 1), results._setup)

    sums = results._add_up(measure)
    labels = {"title": np.repeat(TITLE_NAMES, SEATS), "next_title": TITLE_NAMES * SEATS}
    rates = sums.estimate(0, changes, swing=1).scaled(1 / changes).columns("rate")
    return _Titles(labels | {"hands": np.array(sums.sums[0], np.int64).ravel()} | rates)


def _of_game(results: Results) -> _Game:
    def measure(chunk: Chunk) -> Moments:
        packed = chunk.outcomes
        counts = [
            field.of(packed) for field in (outcome.TURNS, outcome.REVOLUTIONS, outcome.EIGHT_STOPS)
        ]
        jokers = [
            BEGGAR - (packed >> 2 * field.of(packed) & 3)
            for field in (outcome.JOKER_DEALT, outcome.JOKER_HELD)
        ]
        totals = [np.einsum("mh->m", each) for each in counts + jokers]
        return Moments.of(
            np.column_stack([*totals, fairness_of(chunk, scores_of(chunk))]), results._setup
        )

    sums, hands = results._add_up(measure), results._setup.hands
    found: list[Estimate] = [
        sums[index].estimate(0, most * hands, swing).scaled(1 / hands)
        for index, (most, swing) in enumerate(
            [(MAX_TURNS, 10), (13, 1), (4, 1), (BEGGAR, 2), (BEGGAR, 2)]
        )
    ]
    # With p of a hand's 6 points, the holder is p - (6 - p) / 3 ahead of the average other player.
    found[3:] = [points.scaled(4 / 3, -2) for points in found[3:]]
    found += fairness_rates(sums[5:], hands).values()
    rows = [(name, *map(float, estimate)) for name, estimate in zip(_MEASURES, found, strict=True)]
    return _Game(pd.DataFrame(rows, columns=["measure", "value", "low", "high"]).dropna())


def _by_player(results: Results) -> Answer:
    overview = _Overview(results.summary())
    overview.game = _of_game(results)
    overview.game._about(*results._about())
    return overview


_SPLITS = {
    "player": _by_player,
    "seat": _by_seat,
    "hand": _by_hand,
    "title": _by_title,
    "game": _of_game,
}


def report(run: Results | PathLike, by: str = "player") -> Answer:
    """A table from a saved run, or from results that were kept.

    `by` is `player` (the summary), `seat`, `hand`, `title` (how often each becomes each other in
    the next hand) or `game` (turns, revolutions, eight stops, the joker's worth, and fairness).
    """
    split = _SPLITS[one_of("split", by, _SPLITS)]
    results = load(run) if isinstance(run, str | os.PathLike) else run
    if not isinstance(results, Results):
        raise TypeError(
            f"report needs the path of a saved run, or Results, not {type(run).__name__}."
        )
    answer = split(results)
    answer._about(*results._about())
    return answer
