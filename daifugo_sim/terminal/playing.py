"""`play`: take a seat yourself."""

from collections.abc import Sequence

from daifugo_sim.batch.plan import rivals_for
from daifugo_sim.core.table import in_play
from daifugo_sim.errors import InputError
from daifugo_sim.game import narration
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.notation.cards import format_move, parse_move
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.players.player import Player
from daifugo_sim.terminal.screen import HELP, Screen, coloured

_HINT_PLAYOUTS = 40_000
_YOU = 0
_USUAL = ("tips", "tips", "tips")


def _make(game: Game, move: str, screen: Screen) -> None:
    """Make a move, and tell what the person would see of it."""
    twin, received = history_of(game).course.copy(), game.view(_YOU).received
    before, is_gift = twin.table, twin.to_give
    game.play(move)
    if is_gift:
        screen.exchange(game, before.seat == _YOU, game.view(_YOU).received != received)
        return
    played = parse_move(move, game.rules)
    screen.move(before.seat, format_move(played), narration.events(twin, played))
    twin.apply(played)  # unlike the game, it stops at the end of a hand
    if not in_play(twin.table):
        screen.say(narration.result_line(twin))
        screen.points(game)
        if not game.over:
            screen.hand_starts(game)


def _numbered(game: Game) -> dict[str, str]:
    """The choices by number: 0 is the pass, and in the exchange each card has a number."""
    choices = game.held[_YOU].split() if game.view().to_give else game.legal_moves()
    return {str(n): each for n, each in enumerate(choices, 0 if choices[0] == "pass" else 1)}


def _move_from(typed: str, numbered: dict[str, str]) -> str:
    words = typed.replace(",", " ").split()
    if not all(word.isdigit() for word in words):
        return "pass" if typed.lower() == "p" else typed
    if not words or any(word not in numbered for word in words):
        raise InputError(f"Choose from {next(iter(numbered))} to {list(numbered)[-1]}.")
    return " ".join(numbered[word] for word in words)


def _hint(game: Game, screen: Screen) -> None:
    from daifugo_sim.analysis.advice import advise  # pandas would delay the deal

    if game.view().to_give:
        screen.say("expert would give ", coloured(game.ask("expert")))
        return
    screen.say("Expected points for this hand:")
    for row in advise(game, playouts=_HINT_PLAYOUTS, seed=game.seed).head(3).itertuples():
        screen.say(f"  {row.points:.2f}  ", coloured(str(row.move)))


def _your_turn(game: Game, earlier: list[Game], screen: Screen) -> Game | None:
    """The game after the person has moved or undone, or None if they quit."""
    screen.choices(game, numbered := _numbered(game))
    while (word := (typed := screen.ask()).lower()) not in ("quit", "q", "exit"):
        if word in ("hint", "h"):
            _hint(game, screen)
        elif word in ("undo", "u") and earlier:
            screen.say("Back to your last choice.", style="yellow")
            return earlier.pop()
        elif word in ("undo", "u", "help", "?"):
            screen.say(HELP if word in ("help", "?") else "There is nothing to undo.")
        else:
            try:
                _make(after := game.copy(), _move_from(typed, numbered), screen)
            except InputError as error:
                screen.say(f"{str(error).removesuffix('.')}.\n", HELP, style="red")
            else:
                earlier.append(game)
                return after
    return None


def play(
    opponents: StrategyLike | Sequence[StrategyLike] = _USUAL,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 5,
) -> Game:
    """Play a match in the terminal from seat 0, and return it.

    There are two to five `opponents`, or one for all the other seats.
    """
    rivals, rules = rivals_for("tips" if opponents is _USUAL else opponents, rules)
    game, earlier = Game(seed, seats="fixed", rules=rules, hands=hands), list[Game]()
    history_of(game).players = names = ["you", *(rival.name for rival in rivals)]
    for rival in rivals:
        Player(rival).check(rules.players)  # a compile error should come before the deal
    screen = Screen(names, _YOU)
    screen.say(f"Seed {game.seed}, {game.rules} rules. You are seat {_YOU}.\n{HELP}")
    screen.hand_starts(game)
    while not game.over:
        if game.seat != _YOU:
            _make(game, game.ask(rivals[game.seat - 1]), screen)
        elif game.legal_moves() == ["pass"]:
            _make(game, "pass", screen)
        elif (after := _your_turn(game, earlier, screen)) is None:
            return game
        else:
            game = after
    screen.say(narration.winners_line(game.points, names), style="bold")
    return game
