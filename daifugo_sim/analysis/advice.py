"""`advise`: which move is best here?"""

import concurrent.futures
import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section
from daifugo_sim.analysis.formatting import count, plus_minus, with_interval
from daifugo_sim.analysis.moments import Moments, Total
from daifugo_sim.batch.replaying import replay
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.errors import Count, InputError, whole_number
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.knowledge import view_from
from daifugo_sim.game.narration import headline, table_line
from daifugo_sim.game.positions import Trick
from daifugo_sim.jit.ahead import usable_cores
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookahead.interface import play_out, sample_worlds
from daifugo_sim.players.view import View, scratch_of, seen_by
from daifugo_sim.records.reading import Source

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PLAYOUTS = 10**9

_BATCH = 4096  # playouts at a time, so that Ctrl-C is heard
_DRAWN = 20  # moves in a plot
_MODEL = (
    "The playouts have expert in every seat, yours too. The intervals cover "
    "their sampling error, and not how real players differ from that."
)


class Advice(Answer):
    """One row for each legal move, best first."""

    def _sections(self) -> list[Section]:
        points, spans = with_interval(self, "points")
        columns = {"move": list(self["move"]), "points": points, "95% interval": spans}
        behind = ["", *plus_minus(self.iloc[1:], "difference", sign="+")]
        return [Section(columns | {"less the best": behind} if len(self) > 1 else columns)]

    def _draw(self, figure: "Figure") -> None:
        rows, axes = self.summary().head(_DRAWN), figure.subplots()
        figure.set_figheight(1.2 + len(rows) / 4)
        figures.dots(axes, rows, "points", list(rows["move"]), rows["points"].iloc[0])
        axes.set_title("Expected points for this hand")


def _rows(view: View, moves: Moves, playouts: int, setup: Setup) -> tuple[Advice, int]:
    """The moves' worth, and the number of worlds in which each was tried."""
    worlds, batch = max(2, playouts // len(moves)), _BATCH // len(moves)
    scratch = scratch_of(view)
    scratch["stream"], scratch["draws"] = stream_for(setup.seed, CHOICES, 0), 0
    sizes = [min(batch, worlds - first) for first in range(0, worlds, batch)]
    parts, cores = list[NDArray[np.int8]](), usable_cores()
    with concurrent.futures.ThreadPoolExecutor(cores, "daifugo") as pool:
        for first in range(0, len(sizes), cores):
            drawn = [sample_worlds(view, size) for size in sizes[first : first + cores]]
            played = pool.map(lambda each: play_out(view, each, moves), drawn)
            parts += [points[..., view.seat].astype(np.int8) for points in played]
    best = np.argmax(sum(part.sum(axis=0) for part in parts))
    total = Total[Moments]()
    for part in parts:
        total.add(Moments.of(np.stack([part, part - part[:, [best]]], axis=1), setup))
    sums = total.value
    assert sums is not None  # there are at least two worlds

    least, most = seen_by(view).rules.last_points, view.rules.players - 1
    columns = sums[0].estimate(least, least + most, swing=1).columns("points")
    columns |= sums[1].estimate(-most, most, swing=1).columns("difference")
    rows = pd.DataFrame({"move": [format_move(move) for move in moves.tolist()]} | columns)
    rows.loc[int(best), ["difference_low", "difference_high"]] = 0
    best_first = rows.sort_values("points", ascending=False, kind="stable", ignore_index=True)
    return Advice(best_first), worlds


def _turn_from(at: str | tuple[int, int]) -> tuple[int, int]:
    text = ":".join(map(str, at)) if isinstance(at, tuple | list) else str(at)
    if not (parts := re.fullmatch(r"\s*(\d{1,9}):(\d{1,9})\s*", text)):
        raise InputError(f"Cannot read the turn {at!r}. Write HAND:TURN, such as 2:17.")
    return int(parts[1]), int(parts[2])


def _game_at(
    source: Game | Source,
    match: Count | None,
    at: str | tuple[int, int] | None,
    rules: RulesLike,
    implied_passes: bool,
) -> Game:
    """The game at a turn that can be advised on."""
    if isinstance(source, str | os.PathLike | dict):
        if at is None and not isinstance(source, dict):  # which may stop in mid-hand
            raise InputError(
                "A file of records needs a turn, such as --at 2:17. For cards, use --hand."
            )
        source = replay(source, match=match, rules=rules, implied_passes=implied_passes)
    elif not isinstance(source, Game):
        raise TypeError(f"advise needs a Game, a record, a file of them or a hand, not {source!r}.")
    elif match is not None or rules is not None or implied_passes:
        raise InputError(
            "A Game has its own rules and turns. Leave out match, rules and implied_passes."
        )
    game = source if at is None else source.at(*_turn_from(at))
    if game.over:
        raise InputError("The match is over. Name a turn of it, such as at='2:17'.")
    if game.view().to_give:
        raise InputError("This is the exchange. For a gift, try game.ask('expert').")
    return game


def advise(
    source: Game | Source | None = None,
    *,
    hand: str | None = None,
    table: str | Sequence[str] = (),
    table_seat: int | None = None,
    revolution: bool = False,
    seen: str = "",
    counts: Sequence[int] | None = None,
    match: Count | None = None,
    at: str | tuple[int, int] | None = None,
    implied_passes: bool = False,
    rules: RulesLike = None,
    playouts: Count = 200_000,
    seed: int | None = None,
    direction: int = 1,
    barred: Sequence[int] = (),
) -> Advice:
    """Each legal move's expected points for the hand, from what the seat in turn knows.

    `source` is a `Game`, a record, or a file with its `match`; `at` is a turn, as "HAND:TURN".
    Or else describe the position from seat 0: `hand`, `table` and `revolution` as for `moves`, the
    seat that made the last play, the cards `seen` to be played, the `counts` of the seats from 1
    on, and `direction` and `barred` as for `Game.from_position`. The moves share the `playouts`.
    """
    setup = setup_from(seed, rules, 1, "fixed")
    playouts = whole_number("playouts", playouts, 1, MAX_PLAYOUTS)
    trick = Trick(table or (), table_seat, revolution, direction, barred or ())
    describes = hand is not None or trick != Trick((), None, False) or seen or counts
    if hand is not None and source is None and match is None and at is None:
        course, view, assumed = view_from(setup, hand, trick, seen, counts)
        notes = [f"Assumed: {'; '.join(assumed)}."]
    elif source is not None and not describes:
        game = _game_at(source, match, at, rules, implied_passes)
        course, view = history_of(game).course, game.view()
        notes = [
            f"{headline(course)}, holding {format_cards(view.hand)}. "
            f"Table: {table_line(course.table, course.rules)}."
        ]
    else:
        raise InputError("Give either --hand and its position, or a file with --at HAND:TURN.")
    announce(setup, seed)
    answer, worlds = _rows(view, course.legal(), playouts, setup)
    if len(answer) == 1:
        notes.append("There is no other legal move.")
    answer.seed, answer.partial = setup.seed, False
    terms = f"seed {setup.seed}, {course.setup.rules} rules"
    answer.notes = [f"{count(worlds, 'playout')} of each move, {terms}.", *notes, _MODEL]
    return answer
