"""`play`: take a seat yourself."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from daifugo_sim.bots.evaluator.choosing import TOP_LEVEL
from daifugo_sim.bots.expert import expert
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.files import PathLike, only_writer
from daifugo_sim.game import narration
from daifugo_sim.game.events import events_in
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.narration import PERSON
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import rule_flags, typed_names
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.player import Player
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.lineups import rivals_for
from daifugo_sim.terminal import saving
from daifugo_sim.terminal.screen import Screen
from daifugo_sim.terminal.sitting import YOU, Sitting

_REVIEWED = 5  # losses, the greatest
_USUAL = ("tips", "tips", "tips")


def _review(game: Game, screen: Screen) -> list[Any]:
    """Go through the person's worst moves, and give their rows."""
    from daifugo_sim.analysis.reviews import review

    screen.say("\nA review of your play (Ctrl-C skips it):", style="bold")
    rows = review(game, seed=game.seed)
    worst = [*rows[rows["clear"]].nlargest(_REVIEWED, "loss").sort_index().itertuples()]
    for number, row in enumerate(worst, 1):
        screen.loss(number, row)
    screen.say(rows.notes[1])
    return worst


def _retry(game: Game, row: Any, rivals: Sequence[Strategy]) -> None:
    """Play a hand again from a mistake, and say how the two tries ended. Nothing is saved."""
    again, moves = game.at(row.hand, row.turn), history_of(game).moves
    while again.seat != YOU:  # in the exchange, the higher titles give first
        again.play(moves[len(history_of(again).moves)])
    sitting = Sitting(again, rivals, None, contextlib.ExitStack())
    sitting.forbid_undo()
    if now := sitting.finish_hand():
        [then] = (e for e in events_in(history_of(game)) if e.ends_hand and e.hand == row.hand)
        new, old = (
            narration.title_names(each.table, game.rules.players)[YOU] for each in (now, then)
        )
        sitting.screen.say(f"This time you are {new}. In the match you were {old}.", style="bold")


def _go_over(game: Game, rivals: Sequence[Strategy], screen: Screen) -> None:
    """Review a match, and let the person retry any of the mistakes."""
    with contextlib.suppress(KeyboardInterrupt):
        rows = {str(number): row for number, row in enumerate(_review(game, screen), 1)}
        while rows:
            screen.say("\nType a mistake's number to play that hand on from there, or quit.")
            if (typed := screen.ask().lower().lstrip("# ")) in ("", "quit", "exit"):
                return
            if typed in rows:
                _retry(game, rows[typed], rivals)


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
        sitting = Sitting(game, rivals, record, locks)
        game, screen = sitting.play_on(), sitting.screen
    if game.over:
        screen.say(narration.winners_line(game.points, history_of(game).players), style="bold")
        if review:
            _go_over(game, rivals, screen)
    elif sitting.path is not None:
        words = ["play", *saving.to_name_again(game), "--record", os.fspath(sitting.path)]
        words += rule_flags(typed_names(game.rules))
        screen.say(f"To carry on: {command_line(words)}")
    return game
