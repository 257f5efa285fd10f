"""The client's side: a strategy that plays at a server, through its new seats and resets."""

import dataclasses
import functools
import logging
import socket
from collections.abc import Iterator
from typing import NamedTuple

from daifugo_sim.core.masks import points_for
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.memory import SCRATCH
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.table import RISEN, finish_of, in_play, is_drawn, pushed
from daifugo_sim.errors import IllegalMoveError, RunError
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
from daifugo_sim.external.uecda.tracker import Disagreement, Tracker, titles_in
from daifugo_sim.game.game import Game, StrategyError, decision, history_of
from daifugo_sim.jit.records import blank
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.players.lookup import get_strategy
from daifugo_sim.players.player import Player
from daifugo_sim.records.writing import Json, record_of

_DIALECT, _IDS = DIALECTS[USUAL], range(PLAYERS)
_CONNECT_SECONDS = 10
_SUSPICIOUS = 5  # tributes in a row


class Played(NamedTuple):
    """A finished game."""

    points: list[float]  # by id
    is_known: bool  # else it was drawn, the lots were never told, and these are their means
    record: Json | None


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
            f"No server answers at {host}:{port}: {reason}. Start it first, or check --host and "
            "--port."
        ) from None


class Client:
    """One strategy's connection to a server.

    To the strategy, each reset game (U20) starts a match, with new points and memory.
    """

    def __init__(self, connection: socket.socket, player: Player, name: str, setup: Setup) -> None:
        self._link, self._player = Link(connection, None), player
        self._name, self._setup = name, setup
        self._tracker: Tracker | None = None
        self.id = -1  # until the server gives one
        self._games = 0  # that have ended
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
        except (Disagreement, IllegalMoveError) as error:
            reason = error if isinstance(error, Disagreement) else f"it accepts this: {error}"
            raise RunError(
                f"The server's rules are not {self._setup.rules}: {self._place}, {reason}. Run it "
                "with the rules that it ships with. Give --rule no-exchange if, and only if, its "
                "exchange is off."
            ) from None
        except StrategyError as error:  # whose game would show the stand-ins as the rivals' cards
            raise RunError(f"{error}\nThat was {self._place}.") from error.__cause__

    @property
    def _place(self) -> str:
        if self._tracker is None:
            return f"before game {self._games + 1}"
        return f"in game {self._games + 1}, turn {self._tracker.state.table.turn + 1}"

    def _all_games(self) -> Iterator[Played]:
        """Greet the server, and play one game after another."""
        self._link.send(profile_of(self._name))
        self.id = self._receive_number()
        if self.id not in _IDS:
            raise RunError("What answers there is no UECda server. Check --host and --port.")
        following: tuple[Cells, Status] | None = None
        while True:
            tracker = self._tracker = self._open(*following or self._receive_table())
            is_last = self._play(tracker) == MATCH_OVER
            self._scratch = tracker.state.scratch(tracker.seat)
            self._watch_exchange(tracker)
            self._tracker, self._games = None, self._games + 1
            if not is_drawn(table := tracker.state.table):
                following = None
                yield self._played(tracker, finish_of(table, PLAYERS))
            else:  # only the next game's titles tell how the lots fell
                following = None if is_last else self._receive_table()
                titles = following and titles_in(following[1])
                finish = titles and sorted(_IDS, key=lambda seat: titles[tracker.ids[seat]])
                yield self._played(tracker, finish)
            if is_last:
                return

    def _watch_exchange(self, tracker: Tracker) -> None:
        """Warn if our tributes keep coming back, which is how a server with no exchange looks."""
        if tracker.got_tribute_back is not None:
            self._tributes_returned = (self._tributes_returned + 1) * tracker.got_tribute_back
            if self._tributes_returned == _SUSPICIOUS:
                logging.getLogger("daifugo_sim").warning(
                    f"Warning: our last {_SUSPICIOUS} tributes all came straight back. If this "
                    "server has no exchange, add --rule no-exchange, or the view is wrong."
                )

    def _open(self, hand: Cells, status: Status) -> Tracker:
        """A tracker for the game that an opening table starts, with our points and memory."""
        if titles_in(status) is None or not self._hand:
            self._match, self._hand = self._match + 1, 0
            self._points, self._scratch = [0.0] * PLAYERS, blank(SCRATCH)
        self._hand += 1
        setup = self._setup._replace(hands=max(self._setup.hands, self._hand))
        tracker = Tracker(setup, self._match, self._hand, self.id, hand.cards, status)
        tracker.state.edit(points=[int(self._points[each]) for each in tracker.ids])
        tracker.state.set_scratch(tracker.seat, self._scratch)
        return tracker

    def _play(self, tracker: Tracker) -> int:
        """Play a game, and give the server's word on what comes next."""
        if tracker.awaits_gift():
            tracker.history.apply(gift := decision(tracker.game, self._player))
            self._link.send(_DIALECT.table(cells_of_hand(cards(gift))))
            tracker.awaits_gift()
        while True:
            hand, status = self._receive_table()
            if tracker.hear_hand(hand.cards, status):
                self._submit(decision(tracker.game, self._player))
            tracker.hear_field(*self._receive_table())
            word = self._receive_number()
            goes_on = in_play(tracker.state.table)
            if word not in ((NEXT_TURN,) if goes_on else (NEXT_GAME, MATCH_OVER)):
                raise Disagreement("it ends the game early" if goes_on else "it plays on")
            if not goes_on:
                return word

    def _submit(self, move: Move) -> None:
        self._link.send(_DIALECT.table(cells_of_move(move)))
        if self._receive_number() != ACCEPTED and move:
            raise Disagreement(f"it refuses the legal play {format_move(move)}")

    def _played(self, tracker: Tracker, finish: list[int] | None) -> Played:
        """Score a game from its seats in order of `finish`. With none, those still in share."""
        state = tracker.state
        order = finish or finish_of(state.table, PLAYERS)
        by_seat = [float(points_for(order.index(seat), False, state.rules)) for seat in _IDS]
        if not finish:
            left = [seat for seat in _IDS if state.held[seat]]
            by_seat = [(len(left) + 1) / 2 if n in left else by_seat[n] for n in _IDS]
        points = [by_seat[tracker.ids.index(each)] for each in _IDS]
        self._points = [sum(pair) for pair in zip(self._points, points, strict=True)]
        return Played(points, bool(finish), self._record(tracker, finish) if finish else None)

    def _record(self, tracker: Tracker, finish: list[int]) -> Json | None:
        """A game's record, if all its hands came to light.

        The others' exchange stays hidden, so the record starts after it, as if there were none.
        """
        if (log := tracker.log()) is None:
            return None
        log["table"][RISEN] = functools.reduce(pushed, finish, 0)
        rules, view = self._setup.rules, tracker.game.view(tracker.seat)
        if log["last_titles"] != NO_TITLES:
            rules = dataclasses.replace(rules, no_exchange=True)
        names = [self._name if each == self.id else f"player {each}" for each in tracker.ids]
        own = {"gave": format_cards(view.gave), "received": format_cards(view.received)}
        joined = {"game": self._games, "seat": tracker.seat, "ids": list(tracker.ids)} | own
        return record_of([log], Setup(0, rules, 1, "fixed"), None, names) | {"joined": joined}
