"""`play`: take a seat yourself."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from daifugo_sim.bots.evaluator.choosing import TOP_LEVEL
from daifugo_sim.bots.expert import expert
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.files import PathLike, only_writer
from daifugo_sim.game import narration
from daifugo_sim.game.events import event_of
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.narration import PERSON
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import rule_flags, typed_names
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.player import Player
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.lineups import rivals_for
from daifugo_sim.terminal import menu, saving
from daifugo_sim.terminal.screen import HELP, Screen, coloured

_HINT_PLAYOUTS = 40_000
_REVIEWED = 5  # losses, the greatest
_YOU = 0
_USUAL = ("tips", "tips", "tips")


def _make(game: Game, move: str, screen: Screen) -> None:
    """Make a move, and tell what the person would see of it."""
    state, received = history_of(game).state.copy(), game.view(_YOU).received
    game.play(move)
    event = event_of(state, history_of(game).moves[-1])
    kind, seat, _, played = event.action
    if kind == Phase.GIFT:
        screen.exchange(game, seat == _YOU, game.view(_YOU).received != received)
        return
    shown = format_turn(kind, played) if event.is_seen_by(_YOU) else "give a card"
    screen.move(seat, shown, event.effects)
    if event.ends_hand:
        screen.say(narration.result_line(event.table, game.rules.players))
        screen.points(game)
        if not game.over:
            screen.hand_starts(game)


def _hint(game: Game, screen: Screen) -> None:
    from daifugo_sim.analysis.advice import advise  # pandas would delay the deal

    screen.say("Expected points for this hand:")
    for row in advise(game, playouts=_HINT_PLAYOUTS, seed=game.seed).head(3).itertuples():
        screen.say(f"  {row.points:.2f}  ", coloured(str(row.move)))


def _review(game: Game, screen: Screen) -> None:
    from daifugo_sim.analysis.reviews import review

    screen.say("\nA review of your play (Ctrl-C skips it):", style="bold")
    with contextlib.suppress(KeyboardInterrupt):
        rows = review(game, seed=game.seed)
        for row in rows[rows["clear"]].nlargest(_REVIEWED, "loss").sort_index().itertuples():
            screen.loss(row)
        screen.say(rows.notes[1])


class _Sitting:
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
        self.screen = Screen(history_of(game).players or (), _YOU)
        self._rewind()

    def _rewind(self) -> None:
        """Make a saved match's moves again, so that rivals have their memory, and undo works."""
        history = history_of(game := self.game)
        moves = list(history.moves)
        history.go_through([])
        for move in moves:
            if game.seat != _YOU:
                game.ask(self._rivals[game.seat - 1])
            elif game.legal_moves() != ["pass"]:
                self._earlier.append(game.copy())
            game.play(move)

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
                _make(after, menu.move_from(typed, self.game), self.screen)
                self._earlier.append(self.game)
                self.game = after
                return True
        return False

    def play_on(self) -> Game:
        """Play until the match ends or the person quits."""
        game, screen = self.game, self.screen
        self.keep()
        screen.say(f"Seed {game.seed}, {game.rules} rules. You are seat {_YOU}.\n{HELP}")
        screen.hand_starts(game)
        if history_of(game).moves:
            screen.points(game)
            screen.seen(game)
        try:
            while not self.game.over and self._step():
                pass
        finally:
            self.keep()
        return self.game

    def _step(self) -> bool:
        """Have the next move made, or one undone. It is false if the person quits."""
        game, screen = self.game, self.screen
        if game.seat != _YOU or game.legal_moves() == ["pass"]:
            move = "pass" if game.seat == _YOU else game.ask(self._rivals[game.seat - 1])
            _make(game, move, screen)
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


def _at_level(opponents: Any, level: int) -> list[Strategy]:
    """The opponents, with each `expert` among them at this level."""
    level = whole_number("level", level, 1, TOP_LEVEL)
    names = opponents if isinstance(opponents, list | tuple) else [opponents]
    rivals = [expert] if opponents is _USUAL else [*map(get_strategy, names)]
    if not any(each.definition.built_in == "expert" for each in rivals):
        raise InputError("Only expert has levels. Name it among the opponents, or name none.")
    return [
        each.with_parameters(level=level) if each.definition.built_in == "expert" else each
        for each in rivals
    ]


def _match_for(
    opponents: Any, seed: int | None, rules: RulesLike, hands: int, record: PathLike | None
) -> tuple[Game, Sequence[Strategy]]:
    """The match that `record` holds, or else a new one, and its opponents."""
    if record is None or saving.is_free(record):
        rivals, rules = rivals_for("tips" if opponents is _USUAL else opponents, rules)
        game = Game(seed, seats="fixed", rules=rules, hands=hands)
        history_of(game).players = [PERSON, *(rival.name for rival in rivals)]
        return game, rivals
    game = saving.saved_in(record, rules)
    given = opponents if isinstance(opponents, list | tuple) else [opponents]
    return game, saving.rivals_in(game, () if opponents is _USUAL else given, seed, rules, hands)


def play(
    opponents: StrategyLike | Sequence[StrategyLike] = _USUAL,
    *,
    level: int | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    record: PathLike | None = None,
    review: bool = True,
) -> Game:
    """Play a match in the terminal from seat 0, and return it. At its end comes a `review`.

    There are two to five `opponents`, or one for all the other seats. The match is kept in the
    file `record` as it goes. If that holds one which is not over, it is carried on.
    With a `level` from 1 to 10 the opponents are `expert` at that level, or any `expert` named is.
    """
    if level is not None:
        opponents = _at_level(opponents, level)
    with contextlib.ExitStack() as locks:
        if record is not None:
            locks.enter_context(only_writer(record))
        game, rivals = _match_for(opponents, seed, rules, hands, record)
        for rival in rivals:
            Player(rival, game.rules).check()  # any notice or error should come before the deal
        sitting = _Sitting(game, rivals, record, locks)
        game, screen = sitting.play_on(), sitting.screen
    if game.over:
        screen.say(narration.winners_line(game.points, history_of(game).players), style="bold")
        if review:
            _review(game, screen)
    elif sitting.path is not None:
        words = ["play", *saving.to_name_again(game), "--record", os.fspath(sitting.path)]
        words += rule_flags(typed_names(game.rules))
        screen.say(f"To carry on: {command_line(words)}")
    return game
