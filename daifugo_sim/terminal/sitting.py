"""A person's match as it goes: whose move it is, and what they type."""

import contextlib
import os
from collections.abc import Sequence

from daifugo_sim.core.match.phases import Phase
from daifugo_sim.errors import InputError
from daifugo_sim.files import PathLike, only_writer
from daifugo_sim.game import narration
from daifugo_sim.game.events import Event, event_of
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.terminal import menu, saving
from daifugo_sim.terminal.reasons import reasons_for, threats
from daifugo_sim.terminal.screen import HELP, Screen, coloured

_HINT_PLAYOUTS = 40_000
YOU = 0


def _make(game: Game, move: str, screen: Screen) -> Event:
    """Make a move, and tell what the person would see of it."""
    state, received = history_of(game).state.copy(), game.view(YOU).received
    game.play(move)
    event = event_of(state, history_of(game).moves[-1])
    kind, seat, _, played = event.action
    if kind == Phase.GIFT:
        screen.exchange(game, seat == YOU, game.view(YOU).received != received)
        return event
    shown = format_turn(kind, played) if event.is_seen_by(YOU) else "give a card"
    screen.move(seat, shown, event.effects)
    if event.ends_hand:
        screen.say(narration.result_line(event.table, game.rules.players))
    return event


def _hint(game: Game, screen: Screen) -> None:
    from daifugo_sim.analysis.advice import advise  # pandas would delay the deal

    screen.say("Expected points for this hand:")
    for row in advise(game, playouts=_HINT_PLAYOUTS, seed=game.seed).head(3).itertuples():
        why = reasons_for(str(row.move), game)
        screen.say(f"  {row.points:.2f}  ", coloured(str(row.move)), f": {why}")
    for threat in threats(game.view()):
        screen.say(threat)


class Sitting:
    """A person's match: the game, those that `undo` goes back to, and the file it is kept in.

    `locks` holds the lock of that file.
    """

    def __init__(
        self,
        game: Game,
        rivals: Sequence[Strategy],
        path: PathLike | None,
        locks: contextlib.ExitStack,
    ) -> None:
        self._locks = locks
        self.game, self._rivals, self.path = game, rivals, path
        self._earlier = list[Game]()  # before each of the person's choices
        self._last: Event | None = None
        self.screen = Screen(history_of(game).players or (), YOU)
        self._rewind()

    def _rewind(self) -> None:
        """Make a saved match's moves again, so that rivals have their memory, and undo works."""
        history = history_of(game := self.game)
        moves = list(history.moves)
        history.go_through([])
        for move in moves:
            if game.seat != YOU:
                game.ask(self._rivals[game.seat - 1])
            elif game.legal_moves() != ["pass"]:
                self._earlier.append(game.copy())
            game.play(move)

    def forbid_undo(self) -> None:
        """Let no undo go back beyond this point."""
        self._earlier.clear()

    def keep(self) -> None:
        """Bring the file up to date, if there is one."""
        if self.path is not None:
            saving.save(self.game, self.path)

    def _save_as(self, path: str) -> None:
        """Keep the match in a file from now on, and hold its lock in place of the last one's."""
        if not (path := path or os.fspath(self.path or "")):
            raise InputError("Name a file, as in: save match.jsonl")
        if path != os.fspath(self.path or ""):
            with contextlib.ExitStack() as lock:
                lock.enter_context(only_writer(path))
                if not saving.is_free(path):
                    raise InputError(f"{path} is there already. Choose another name.")
                saving.save(self.game, path)
                self.path = path
                self._locks.close()
                self._locks.push(lock.pop_all())
        self.screen.say(f"The match is kept in {path} from now on.")

    def _obey(self, typed: str) -> bool:
        """Do as the person says. It is true if the game has changed."""
        word, _, rest = typed.partition(" ")
        match word.lower():
            case "hint" | "h" if not rest:
                _hint(self.game, self.screen)
            case "seen":
                self.screen.seen(self.game)
            case "save":
                self._save_as(rest.strip().strip("\"'"))
            case "help" | "?":
                self.screen.say(HELP)
            case "undo" | "u" if not self._earlier:
                self.screen.say("There is nothing to undo.")
            case "undo" | "u":
                self.screen.say("Back to your last choice.", style="yellow")
                self.game = self._earlier.pop()
                return True
            case _:
                after = self.game.copy()
                self._last = _make(after, menu.move_from(typed, self.game), self.screen)
                self._earlier.append(self.game)
                self.game = after
                return True
        return False

    def play_on(self) -> Game:
        """Play until the match ends or the person quits."""
        game, screen = self.game, self.screen
        self.keep()
        screen.say(f"Seed {game.seed}, {game.rules} rules. You are seat {YOU}.\n{HELP}")
        screen.hand_starts(game)
        if history_of(game).moves:
            screen.points(game)
            screen.seen(game)
        try:
            while not self.game.over and self.finish_hand():
                screen.points(self.game)
                if not self.game.over:
                    screen.hand_starts(self.game)
        finally:
            self.keep()
        return self.game

    def finish_hand(self) -> Event | None:
        """Play until a hand ends, and give its last event. There is none if the person quits."""
        self._last = None
        while not (self._last and self._last.ends_hand):
            if not self._step():
                return None
        return self._last

    def _step(self) -> bool:
        """Have the next move made, or one undone. It is false if the person quits."""
        game, screen = self.game, self.screen
        if game.seat != YOU or game.legal_moves() == ["pass"]:
            move = "pass" if game.seat == YOU else game.ask(self._rivals[game.seat - 1])
            self._last = _make(game, move, screen)
            return True
        screen.choices(game, menu.numbered(game))
        self.keep()
        while (typed := screen.ask()).lower() not in ("quit", "exit"):
            try:
                if self._obey(typed):
                    return True
            except InputError as error:
                screen.say(f"{str(error).removesuffix('.')}.\n", HELP, style="red")
        return False
