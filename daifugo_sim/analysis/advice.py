"""`advise`: which move is best here?"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.analysis.trials import MAX_PLAYOUTS, MODEL, Trials, stakes_in
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, plus_minus, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count, InputError, whole_number
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.knowledge import gift_view_from, view_from
from daifugo_sim.game.narration import headline, table_line
from daifugo_sim.game.positions import Trick
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.notation.starts import places_from
from daifugo_sim.notation.suitless import Suits
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.records.reading import Source
from daifugo_sim.resources import usable_cores
from daifugo_sim.run.replaying import game_from, replay
from daifugo_sim.view.view import View, at_hand

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DRAWN = 20  # moves in a plot
_GIFTS = 10  # of several cards, in a table for people


class Advice(Answer):
    """One row for each legal move, best first. If a match went on, one of them was `played`."""

    _metadata = [*Answer._metadata, "_shown"]  # noqa: RUF012

    _shown = MAX_MOVES  # how many rows people get, besides the one played

    def _marks(self) -> list[bool]:
        """For each row, whether its move is the one that was played."""
        return list(self["played"]) if "played" in self else [False] * len(self)

    def _labels(self) -> list[str]:
        rows = zip(self["move"], self._marks(), strict=True)
        return [f"{move} (played)" if mark else move for move, mark in rows]

    def _sections(self) -> list[Section]:
        points, spans = with_interval(self, "points")
        columns = {"move": self._labels(), "points": points, "95% interval": spans}
        behind = ["", *plus_minus(self.iloc[1:], "difference", sign="+")]
        columns |= {"less the best": behind} if len(self) > 1 else {}
        rows = [n for n, mark in enumerate(self._marks()) if mark or n < self._shown]
        return [Section({name: [cells[n] for n in rows] for name, cells in columns.items()})]

    def _draw(self, figure: "Figure") -> None:
        rows, axes = self.summary().head(_DRAWN), figure.subplots()
        figure.set_figheight(1.2 + len(rows) / 4)
        figures.dots(axes, rows, "points", self._labels()[:_DRAWN], rows["points"].iloc[0])
        axes.set_title("Expected points for this hand")


def _rows(view: View, moves: Moves, playouts: int, setup: Setup) -> tuple[Advice, int]:
    """Each move's expected points, and the number of worlds in which each was tried.

    All the moves are tried in the same worlds, so a gap to the best is known better than either
    mean.
    """
    worlds = max(2, playouts // len(moves))
    trials = Trials(view, setup.seed, 0)
    parts = list(trials.of(moves, worlds, usable_cores()))
    best = np.argmax(sum(part.totals for part in parts))
    total = Total[Moments]()
    for part in parts:
        gaps = part.points - part.points[:, [best]]
        total.add(part.sums(np.stack([part.points, gaps], axis=1)))
    sums = total.value
    assert sums is not None  # there are at least two worlds

    least, gap, step = stakes_in(view)
    columns = sums[0].estimate(least, least + gap, swing=step).columns("points")
    columns |= sums[1].estimate(-gap, gap, swing=step).columns("difference")
    kind = at_hand(view).phase
    rows = pd.DataFrame({"move": [format_turn(kind, move) for move in moves.tolist()]} | columns)
    rows.loc[int(best), ["difference_low", "difference_high"]] = 0
    best_first = rows.sort_values("points", ascending=False, kind="stable", ignore_index=True)
    return Advice(best_first), sum(len(part.times) for part in parts)


def _turn_from(at: str | tuple[int, int]) -> tuple[int, int]:
    """The hand and the turn, from `HAND:TURN` or from a pair."""
    text = ":".join(map(str, at)) if isinstance(at, tuple | list) else str(at)
    if not (parts := re.fullmatch(r"\s*(\d{1,9}):(\d{1,9})\s*", text)):
        raise InputError(f"Cannot read the turn {at!r}. Write HAND:TURN, such as 2:17.")
    return int(parts[1]), int(parts[2])


def _is_gift_of_several(state: MatchState) -> bool:
    return state.phase == Phase.GIFT and state.pending.count >= 2


def _decision_in(
    whole: Game, at: str | tuple[int, int] | None, seat: int | None
) -> tuple[Game, str | None]:
    """The game at a decision, and the move that it went on to make there, if any."""
    game = whole.copy() if at is None else whole.at(*_turn_from(at))
    moves = history_of(whole).moves
    if game.over:
        raise InputError(f"The match is over. Name a turn of it, such as {argument('at', '2:17')}.")
    history = history_of(game)
    if seat is not None and seat != game.seat:
        state = history.state
        while state.phase == Phase.GIFT and seat != game.seat and len(history.moves) < len(moves):
            history.make(moves[len(history.moves)])  # the higher pairs give first
        if seat != game.seat or history.state.phase != Phase.GIFT:
            raise InputError(f"Seat {seat} has no decision there. Leave out the seat.")
    made = len(history.moves)
    return game, format_turn(history.state.phase, moves[made]) if made < len(moves) else None


@noting_its_call
def advise(
    source: Game | Source | Sequence[StrategyLike] | None = None,
    *,
    hand: str | None = None,
    table: str | Sequence[str] = (),
    table_seat: int | None = None,
    revolution: bool = False,
    seen: str = "",
    counts: Sequence[int] | None = None,
    match: Count | str | None = None,
    at: str | tuple[int, int] | None = None,
    implied_passes: bool = False,
    rules: RulesLike = None,
    playouts: Count = 200_000,
    seed: int | None = None,
    direction: int = 1,
    barred: Sequence[int] = (),
    received: str = "",
    seat: int | None = None,
    seats: str = "balanced",
    hands: int = DEFAULT_HANDS,
    titles: Sequence[str | int] | None = None,
) -> Advice:
    """The expected points for the hand of each legal move or gift, from what its seat knows.

    `source` is a `Game`, or anything that `replay` takes, with its `match`. `at` is a turn, as
    "HAND:TURN". Turn 0 is the exchange, in which `seat` says whose gift is meant.

    Or else describe the position from seat 0: `hand`, `table` and `revolution` as for `moves`, the
    seat that made the last play, the cards `seen` to be played, the `counts` of the seats from 1
    on, and `direction` and `barred` as for `Game.from_position`. For a gift, give only the `hand`
    and the cards of it that were just `received`. Either way, `titles` has each seat's title from
    the hand before, by name or from 0 for the Millionaire. A card needs no suit where
    that cannot matter. The moves share the `playouts`.
    """
    setup = setup_from(seed, None if hand is None else rules, 1, "fixed")  # a match has its own
    played = None
    playouts = whole_number("playouts", playouts, 1, MAX_PLAYOUTS)
    trick = Trick(table or (), table_seat, revolution, direction, barred or ())
    is_in_play = trick != Trick((), None, False) or seen or counts
    if hand is not None and (source, match, at, seat) == (None,) * 4:
        if received and is_in_play:
            raise InputError(
                f"A gift comes before any play, so {argument('received')} takes only "
                f"{argument('hand')}."
            )
        places = None if titles is None else places_from(titles, setup.players)
        plays = [trick.plays] if isinstance(trick.plays, str) else trick.plays
        suits = Suits(setup.rules, hand, seen, *plays)
        trick, hand = trick._replace(plays=[*map(suits.play, plays)]), suits.hand(hand)
        received, seen = suits.among(received, hand), suits.spread(seen)
        state, view, assumed = (
            gift_view_from(setup, hand, received, places)
            if received
            else view_from(setup, hand, trick, seen, counts, places)
        )
        assumed += [f"the cards with no suit are {' '.join(suits.chosen)}"] * bool(suits.chosen)
        notes = [f"Assumed: {'; '.join(assumed)}."] * bool(assumed)
    elif source is not None and not (hand is not None or is_in_play or received or titles):
        if at is None and not isinstance(source, Game | dict):  # which may stop in mid-hand
            raise InputError(
                f"A match needs a turn, such as {argument('at', '2:17')}. For cards, use "
                f"{argument('hand')}."
            )
        if isinstance(source, list | tuple):
            if seed is None:
                raise InputError(
                    f"Strategies need the {argument('seed')} of the run that has their match."
                )
            source = replay(source, seed=seed, match=match, seats=seats, rules=rules, hands=hands)
        else:
            source = game_from(source, match, rules, implied_passes)
        game, played = _decision_in(source, at, seat)
        state, view = history_of(game).state, game.view()
        is_turn = state.phase != Phase.GIFT
        on_table = f" Table: {table_line(state.table, state.rules)}." if is_turn else ""
        notes = [f"{headline(state)}, holding {format_cards(view.hand)}.{on_table}"]
    else:
        raise InputError(
            f"Give either {argument('hand')} and its position, or a match with "
            f"{argument('at', 'HAND:TURN')}."
        )
    announce(setup, seed)
    answer, worlds = _rows(view, state.legal(), playouts, setup)
    if played:
        answer["played"] = answer["move"] == played
    if _is_gift_of_several(state):
        answer._shown = _GIFTS
        notes.append(f"Of the {len(answer)} gifts, the table has the best. CSV and JSON have all.")
    if len(answer) == 1:
        notes.append("There is no other legal move.")
    terms = f"seed {setup.seed}, {state.setup.rules} rules"
    notes = [f"{count(worlds, 'playout')} of each move, {terms}.", *notes, MODEL]
    answer._finish(state.setup._replace(seed=setup.seed), False, notes)
    return answer
