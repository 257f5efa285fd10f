"""The client's side: a strategy that plays at a server, through its new seats and resets."""

import dataclasses
import logging
import socket
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from daifugo_sim.core.cards import earliest
from daifugo_sim.core.masks import points_for
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.memory import SCRATCH
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import LONE_JOKER, PASS, Move, cards, declared
from daifugo_sim.errors import RunError
from daifugo_sim.external.link import Link, LinkError
from daifugo_sim.external.uecda.cells import Cells, cells_of_hand, cells_of_move
from daifugo_sim.external.uecda.dialects import (
    ACCEPTED,
    DIALECTS,
    MATCH_OVER,
    NEXT_GAME,
    NEXT_TURN,
    PLAYERS,
    USUAL,
    Status,
    number_in,
    profile_of,
)
from daifugo_sim.external.uecda.openings import is_from_java, opening_in, titles_in
from daifugo_sim.external.uecda.standing_in import log_of, set_decision
from daifugo_sim.external.uecda.tracker import Tracker
from daifugo_sim.game.game import Game, StrategyError, decision, game_of, history_of
from daifugo_sim.game.history import History
from daifugo_sim.jit.records import blank
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.commands import argument
from daifugo_sim.players.lookup import get_strategy
from daifugo_sim.players.player import Player
from daifugo_sim.records.writing import Json, record_of

_DIALECT, _IDS = DIALECTS[USUAL], range(PLAYERS)
_CONNECT_SECONDS = 10
_SUSPICIOUS = 5  # tributes in a row
_LONG_SILENCE = 10  # seconds
_BELOW_THE_THREE = Cells(joker=0)

log = logging.getLogger("daifugo_sim")


class Played(NamedTuple):
    """A finished game."""

    points: list[float]  # by id
    is_known: bool  # else it was drawn, the lots were never told, and these are their means
    record: Json | None
    disagreements: int
    first_disagreement: str  # where, and what the server did


def disagreements_in(games: Sequence[Played]) -> list[str]:
    """A sentence on the server's disagreements with our rules, if there were any."""
    if not (odd := [each for each in games if each.disagreements]):
        return []
    total = sum(each.disagreements for each in odd)
    return [
        f"The server disagreed with our rules {'once' if total == 1 else f'{total:,} times'}, in "
        f"{len(odd):,} of the games, and was believed. The first: {odd[0].first_disagreement}."
    ]


def get_ready(player: Player, setup: Setup) -> None:
    """Compile all that a game will need, since a server would have to wait for it."""
    player.get_ready()
    game = Game(0, rules=setup.rules)
    game.play(decision(game, Player(get_strategy("greedy"), setup.rules)))
    history_of(game).state.log()


def connect(host: str, port: int) -> socket.socket:
    """A connection to a server."""
    try:
        return socket.create_connection((host, port), _CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RunError(
            f"No server answers at {host}:{port}: {reason}. Start it first, or check "
            f"{argument('host')} and "
            f"{argument('port')}."
        ) from None


class Client:
    """One strategy's connection to a server.

    To the strategy, each reset game (U20) starts a match, with new points and memory.
    """

    def __init__(self, connection: socket.socket, player: Player, name: str, setup: Setup) -> None:
        self._link, self._player = Link(connection, None), player
        self._name, self._setup = name, setup
        self.id = -1  # until the server gives one
        self._is_java = False
        self._games, self._turn = 0, 0  # the games that have ended, and the turn of the next
        self._match, self._hand = -1, 0  # as the strategy is told them
        self._tributes_returned = 0  # in a row
        self._points = [0.0] * PLAYERS  # by id, in this match
        self._scratch = blank(SCRATCH)

    def _receive_number(self) -> int:
        return number_in(self._link.receive(4))

    def _receive_table(self) -> tuple[Cells, Status]:
        return _DIALECT.read(self._link.receive(_DIALECT.size))

    def games(self) -> Iterator[Played]:
        """Play until the server says that the match is over."""
        try:
            yield from self._all_games()
        except LinkError as error:
            raise RunError(f"The server {error} {self._place}.") from None
        except StrategyError as error:  # whose game would show the stand-ins as the rivals' cards
            raise RunError(f"{error}\nThat was {self._place}.") from error.__cause__

    @property
    def _place(self) -> str:
        game = f"game {self._games + 1}"
        return f"in {game}, turn {self._turn}" if self._turn else f"before {game}"

    def _all_games(self) -> Iterator[Played]:
        """Greet the server, and play one game after another."""
        self._link.send(profile_of(self._name))
        self.id = self._receive_number()
        if self.id not in _IDS:
            raise RunError(
                f"What answers there is no UECda server. Check {argument('host')} and "
                f"{argument('port')}."
            )
        following: tuple[Cells, Status] | None = self._receive_table()
        self._is_java = following is not None and is_from_java(following[1])
        while following:
            tracker = self._open(*following)
            word = self._play(tracker)
            self._watch_exchange(tracker)
            self._games, self._turn = self._games + 1, 0
            if tracker.is_over:
                yield self._played(tracker, [*dict.fromkeys([*tracker.out, *_IDS])])
            following = self._next_opening(word)
            if not tracker.is_over:  # only the next game's titles tell how the lots fell
                titles, ids = following and titles_in(following[1]), tracker.start.ids
                yield self._played(tracker, titles and sorted(_IDS, key=lambda n: titles[ids[n]]))

    def _next_opening(self, word: int | None) -> tuple[Cells, Status] | None:
        """The next game's table, if there is one. `word` is the server's, if that has been heard.

        The Java server holds each integer back until it has a table to send, so its last are lost.
        To leave at a silence would forfeit a match that was only paused.
        """
        if word is None:
            if not self._link.hears_within(_LONG_SILENCE):
                log.warning(
                    f"Nothing has come since game {self._games:,}. The Java server never says "
                    "that a match is over: if it is, close the server. Or give "
                    f"{argument('games')} next time."
                )
            try:
                word = self._receive_number()
            except LinkError:
                return None
        return None if word == MATCH_OVER else self._receive_table()

    def _watch_exchange(self, tracker: Tracker) -> None:
        """Warn if our tributes keep coming back, which is how a server with no exchange looks."""
        if tracker.start.to_give < 0:
            is_returned = tracker.gave == tracker.received
            self._tributes_returned = (self._tributes_returned + 1) * is_returned
            if self._tributes_returned == _SUSPICIOUS:
                log.warning(
                    f"Warning: our last {_SUSPICIOUS} tributes all came straight back. If this "
                    f"server has no exchange, add {argument('rules', 'no-exchange')}, or the view "
                    "is wrong."
                )

    def _open(self, hand: Cells, status: Status) -> Tracker:
        """Start the game of an opening table, with our points and memory, and make any gift."""
        rules, held = self._setup.masks, hand._replace(flaw="").cards
        start, disagreements = opening_in(held, status, self.id, self._is_java, rules)
        if start.titles == NO_TITLES or not self._hand:
            self._match, self._hand = self._match + 1, 0
            self._points, self._scratch = [0.0] * PLAYERS, blank(SCRATCH)
        self._hand += 1
        # A server may go on past `hands`, as the Java one does, which never resets the titles.
        hands = self._hand + -self._hand % self._setup.hands
        self._state = MatchState(self._setup._replace(hands=hands), self._match)
        self._state.edit(hand_number=self._hand, points=[int(self._points[n]) for n in start.ids])
        self._refused, self._first = set[Move](), ""
        tracker = Tracker(start, rules)
        for each in disagreements:
            tracker.disagree(each)
        if status.to_give > 0:
            gift = self._decide(tracker, start.to_give) if status.to_give == start.to_give else PASS
            tracker.give(cards(gift) or earliest(held, status.to_give))
            self._link.send(_DIALECT.table(cells_of_hand(tracker.gave)))
        self._note_first(tracker)
        return tracker

    def _note_first(self, tracker: Tracker) -> None:
        if tracker.disagreements and not self._first:
            self._first = f"{self._place}, it {tracker.disagreements[0]}"

    def _decide(self, tracker: Tracker, to_give: int = 0) -> Move:
        """The strategy's play or gift. If the server's position allows for none, it is the pass."""
        state, seat = self._state, tracker.start.seat
        if not set_decision(state, tracker, to_give):
            return PASS
        state.set_scratch(seat, self._scratch)
        # Under a lock, the Java server refuses any group with the joker in it.
        is_strict = self._is_java and tracker.table.lock
        legal = (move for move in state.legal().tolist() if not (is_strict and declared(move)))
        moves = np.array([move for move in legal if move not in self._refused])
        history = History(state, None, is_seeded=False)
        move = decision(game_of(history), self._player, moves)
        self._scratch = history.asked.get(move, self._scratch)
        return move

    def _play(self, tracker: Tracker) -> int | None:
        """Play a game, and give the server's word on what comes next, if that can be waited for."""
        word: int | None = NEXT_TURN
        while word not in (None, NEXT_GAME, MATCH_OVER):
            self._turn += 1
            hand, status = self._receive_table()
            tracker.hear_hand(hand._replace(flaw="").cards, status)
            if status.is_turn:
                self._submit(tracker, self._decide(tracker))
            tracker.hear_field(*self._receive_table())
            word = None if self._is_java and tracker.is_over else self._receive_number()
            tracker.hear_end(word in (None, NEXT_GAME, MATCH_OVER))
            self._note_first(tracker)
        return word

    def _submit(self, tracker: Tracker, move: Move) -> None:
        """Send a move. One that is refused is not offered again in this game."""
        # At the Java server the lone joker has a place, which must be at the strong end.
        is_low = self._is_java and move == LONE_JOKER and tracker.table.revolution
        self._link.send(_DIALECT.table(_BELOW_THE_THREE if is_low else cells_of_move(move)))
        if self._receive_number() != ACCEPTED and move:
            tracker.disagree(f"refuses the legal play {format_move(move)}")
            self._refused.add(move)

    def _played(self, tracker: Tracker, finish: list[int] | None) -> Played:
        """Score a game from its seats in order of `finish`. With none, those still in share."""
        order, rules = finish or tracker.out, self._setup.masks
        share = (PLAYERS - len(order) + 1) / 2
        by_seat = [points_for(order.index(n), False, rules) if n in order else share for n in _IDS]
        points = [float(by_seat[tracker.start.ids.index(each)]) for each in _IDS]
        self._points = [sum(pair) for pair in zip(self._points, points, strict=True)]
        record = self._record(tracker, finish) if finish else None
        return Played(points, bool(finish), record, len(tracker.disagreements), self._first)

    def _record(self, tracker: Tracker, finish: list[int]) -> Json | None:
        """A game's record, if it can have one.

        The others' exchange stays hidden, so the record starts after it, as if there were none.
        """
        if (whole := log_of(self._state, tracker, finish)) is None:
            return None
        rules, start = self._setup.rules, tracker.start
        if start.titles != NO_TITLES:
            rules = dataclasses.replace(rules, no_exchange=True)
        names = [self._name if each == self.id else f"player {each}" for each in start.ids]
        own = {"gave": format_cards(tracker.gave), "received": format_cards(tracker.received)}
        joined = {"game": self._games, "seat": start.seat, "ids": list(start.ids)} | own
        return record_of([whole], Setup(0, rules, 1, "fixed"), None, names) | {"joined": joined}
