"""`review`: which of one seat's decisions in a match were mistakes?"""

import concurrent.futures
import json
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.analysis.trials import MAX_PLAYOUTS, MODEL, Trials, Tried, stakes_in
from daifugo_sim.bots.lookahead.interface import get_ready
from daifugo_sim.core.choices import as_listed
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count, InputError, Interrupted, whole_number
from daifugo_sim.files import PathLike
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import PERSON, seat_names
from daifugo_sim.game.page import Remarks, framed, page_of
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.records.reading import Source
from daifugo_sim.run.progress import progress_bar
from daifugo_sim.run.replaying import game_from
from daifugo_sim.run.runner import thread_count
from daifugo_sim.view.view import View, at_hand

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CLEAR = 0.02
"""The places above which a loss's interval must lie. At 0, one equal move in forty would pass."""

_NAMED = 8  # losses in a plot
_COLUMNS = ["hand", "turn", "held", "table", "played", "best", "loss", "loss_low", "loss_high"]
_COLUMNS += ["points", "points_low", "points_high"]


class Review(Answer):
    """A row for each real choice. People are shown those whose loss is `clear`."""

    _metadata = [*Answer._metadata, "_game", "_seat"]  # noqa: RUF012

    _game: Game
    _seat: int

    def html(self, path: PathLike | None = None) -> str:
        """The match as one page, with its mistakes marked, saved if an HTML file is named."""
        rows = json.loads(self.summary().to_json(orient="records", double_precision=4))
        return page_of(history_of(self._game), Remarks(self._seat, rows, self.notes), path)

    def _repr_html_(self) -> str:
        page = framed(self.html(), self._game.rules.players, has_review=True)
        return super()._repr_html_() + page

    def _sections(self) -> list[Section]:
        rows = self[self["clear"]]
        losses, spans = with_interval(rows, "loss", most_digits=2)
        columns = {"at": [f"{row.hand}:{row.turn}" for row in rows.itertuples()]}
        columns["on"] = list(rows["table"].mask(rows["turn"] == 0, "(gift)").replace("", "(lead)"))
        columns |= {name: texts(rows[name]) for name in ("played", "best")}
        return [Section(columns | {"loss": losses, "95% interval": spans}, 4)] if len(rows) else []

    def _draw(self, figure: "Figure") -> None:
        from matplotlib import ticker

        rows, axes = self.summary(), figure.subplots()
        for is_clear, part in rows.groupby("clear"):
            style: dict[str, Any] = {"color": figures.COLOURS[1] if is_clear else "#999"}
            arms, label = figures.arms(part, "loss"), "clear" if is_clear else "not clear"
            axes.errorbar(part.index, part["loss"], arms, fmt="o", ms=4, label=label, **style)
        for at, row in rows[rows["clear"]].sort_values("loss").tail(_NAMED).iterrows():
            axes.annotate(f"  {row['hand']}:{row['turn']}", (at, row["loss"]), va="center", size=8)
        firsts = rows.drop_duplicates("hand")
        axes.xaxis.set_major_locator(ticker.FixedLocator(list(firsts.index), nbins=20))
        axes.xaxis.set_major_formatter(lambda at, _: str(rows["hand"].get(at, "")))
        axes.set(
            xlabel="decisions, by hand", title="Points lost at each decision, with 95% interval"
        )
        axes.grid(True)
        if len(rows):
            figure.legend(loc="outside right upper")


class _Decision(NamedTuple):
    number: int  # among all the moves of the match
    turn: int
    view: View
    moves: Moves
    played: Move


def _decisions(history: History, seat: int) -> Iterator[_Decision]:
    """Each turn or gift of a match at which a seat had more than one legal move."""
    made = zip(history.moves, history.positions(), strict=False)
    for number, (move, state) in enumerate(made):
        if state.table.seat == seat and len(moves := state.legal()) > 1:
            played = move if state.phase == Phase.PLAY else as_listed(move, state.phase)
            yield _Decision(number, state.turn, View(*state.look(seat)), moves, played)


def _estimate(parts: Iterable[Moments], least: int, most: int, step: float) -> list[float]:
    """The mean of some batches of playouts, and its bounds."""
    first, *rest = parts
    return [each.item() for each in sum(rest, first).estimate(least, most, swing=step)]


class _Judge:
    """Spends half of a decision's playouts on choosing a move, and half on measuring it."""

    def __init__(self, playouts: int, seed: int) -> None:
        self._playouts, self._seed, self.stop = playouts, seed, threading.Event()

    def _tried(self, trials: Trials, moves: Moves, playouts: int) -> Iterator[Tried]:
        """Share some playouts among the moves, a batch at a time, until `stop` is set."""
        for part in trials.of(moves, max(2, playouts // len(moves))):
            if self.stop.is_set():
                raise concurrent.futures.CancelledError
            yield part

    def _best(self, trials: Trials, choice: _Decision) -> Move:
        """The best move, by successive halving. The move that was played wins ties.

        Each round has an equal share of the playouts, and drops the worse half of the moves.
        """
        moves = choice.moves[np.argsort(choice.moves != choice.played, kind="stable")]
        rounds = (len(moves) - 1).bit_length()
        totals = np.zeros(len(moves), np.int64)
        for _ in range(rounds):
            parts = self._tried(trials, moves, self._playouts // (2 * rounds))
            totals += sum(part.totals for part in parts)
            kept = np.sort(np.argsort(-totals, kind="stable")[: (len(moves) + 1) // 2])
            moves, totals = moves[kept], totals[kept]
        return int(moves[0])

    def row(self, choice: _Decision) -> list[Any]:
        """The `_COLUMNS` for one decision. Its loss is measured on playouts of its own."""
        view = choice.view
        trials = Trials(view, self._seed, choice.number)
        best, (least, gap, step) = self._best(trials, choice), stakes_in(view)
        if best == choice.played:  # there is no loss to measure, and the points need fewer
            parts = [*self._tried(trials, np.array([best]), self._playouts // 10)]
            loss = [0.0, 0.0, 0.0]  # with its bounds
        else:
            parts = [*self._tried(trials, np.array([best, choice.played]), self._playouts // 2)]
            loss = _estimate((each.sums(-np.diff(each.points)) for each in parts), -gap, gap, step)
        played = (each.sums(each.points[:, -1:]) for each in parts)
        points = _estimate(played, least, least + gap, step)
        position = format_cards(view.hand), format_move(view.table) if view.table else ""
        moves = (format_turn(at_hand(view).phase, move) for move in (choice.played, best))
        return [view.hand_number, choice.turn, *position, *moves, *loss, *points]


def _seat_in(history: History, seat: int | None) -> int:
    """The seat to review: the one given, or else the person's."""
    players = history.state.setup.players
    if seat is not None:
        return whole_number("seat", seat, 0, players - 1)
    if history.players and PERSON in history.players:
        return history.players.index(PERSON)
    seats = ", ".join(seat_names(history.players, players))
    raise InputError(f"Say whose play to review, with {argument('seat')}. The match has {seats}.")


def _findings(rows: pd.DataFrame) -> list[str]:
    if rows.empty:
        return ["It had no choice to make."]
    hands, total = rows["hand"].nunique(), rows["loss"].sum()
    arm = np.linalg.norm(rows["loss_high"] - rows["loss_low"]) / 2  # the rows are independent
    mean, low, high = ((total + side * arm) / hands for side in (0, -1, 1))
    clear = count(int(rows["clear"].sum()), "clear loss")
    return [
        f"{clear} in {count(len(rows), 'decision')}. All the losses, clear or not, add up to "
        f"{mean:z.2f} points a hand ({low:z.2f} to {high:z.2f})."
    ]


@noting_its_call
def review(
    source: Game | Source,
    *,
    seat: int | None = None,
    match: Count | str | None = None,
    rules: RulesLike = None,
    implied_passes: bool = False,
    playouts: Count = 10_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Review:
    """Each of a seat's choices in a match, beside the best from what that seat knew.

    `source` is a `Game`, a record, or a file with its `match`. In a match from `play`, the `seat`
    is by default yours. Each decision has so many `playouts`. The best move is chosen on some and
    measured on others, so a `loss` is not inflated by luck, and may be below 0. `points` are
    those to be expected from the hand, after the move that was played.
    """
    history = history_of(game := game_from(source, match, rules, implied_passes).copy())
    seat = _seat_in(history, seat)
    setup = history.state.setup
    own = setup_from(seed, None, 1)  # for the playouts' seed, which is not the match's
    playouts = whole_number("playouts", playouts, 1, MAX_PLAYOUTS)
    judge = _Judge(playouts, own.seed)
    pool = concurrent.futures.ThreadPoolExecutor(thread_count(threads), "daifugo")
    announce(own, seed)
    choices = list(_decisions(history, seat))
    found = []
    is_partial = False
    try:
        with progress_bar(progress, "decisions") as show:
            get_ready()
            for row in pool.map(judge.row, choices):
                found.append(row)
                show(len(found), len(choices))
    except KeyboardInterrupt:
        is_partial = True
    finally:
        judge.stop.set()
        pool.shutdown(wait=False, cancel_futures=True)

    answer = Review(found, columns=_COLUMNS)
    answer["clear"] = answer["loss_low"] > CLEAR * setup.widest_gap / (setup.players - 1)
    answer._game, answer._seat = game, seat
    name = seat_names(history.players, setup.players)[seat]
    terms = f"{count(playouts, 'playout')} a decision, seed {own.seed}, {setup.rules} rules"
    heading = f"{'PARTIAL: ' * is_partial}The play of {name}, with {terms}."
    answer._finish(setup._replace(seed=own.seed), is_partial, [heading, *_findings(answer), MODEL])
    if is_partial:
        raise Interrupted(answer if found else None)
    return answer
