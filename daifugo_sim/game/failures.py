"""Telling an author what their strategy did wrong, and where."""

import reprlib
import textwrap
import traceback
from typing import Any

import numpy as np

from daifugo_sim.arrays import ONE
from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.choices import as_listed
from daifugo_sim.core.match.phases import CHOICES, Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import IllegalMoveError, WrongAnswer, some_of
from daifugo_sim.game.narration import headline, table_line
from daifugo_sim.loading.texts import quote_line
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.commands import printable
from daifugo_sim.notation.faults import check_choice, check_gift, check_move
from daifugo_sim.notation.turns import legal_turns
from daifugo_sim.players.compile.obstacles import NeedsPython
from daifugo_sim.players.identity.references import files_of
from daifugo_sim.players.player import Player
from daifugo_sim.view.view import View


def is_move_like(value: Any) -> bool:
    """Whether the engine can so much as judge a value."""
    if type(value) is np.int64:  # straight from `moves`
        return True
    is_integer = isinstance(value, ONE) and not isinstance(value, bool)
    return is_integer and abs(int(value)) < 2**63


def check(state: MatchState, move: Move) -> None:
    """Raise `IllegalMoveError` unless the seat in turn may do this."""
    due = state.pending
    if not is_move_like(move):
        hint = "; ds.parse_move makes one from text" if isinstance(move, str) else ""
        raise IllegalMoveError(f"{reprlib.repr(move)} is not one of the legal moves{hint}", "P1")
    if due.kind == Phase.GIFT:
        check_gift(state.held[due.seat], due.count, state.rules, int(move))
    elif due.kind in CHOICES:
        check_choice(state.held[due.seat], due.kind, state.rules, int(move))
    else:
        check_move(state.held[due.seat], state.table, state.rules, int(move))


def check_action(state: MatchState, move: Move, chosen: Cards) -> None:
    """As `check`, for a learner's action. That names one card of a gift, after those `chosen`."""
    due = state.pending
    if due.kind == Phase.GIFT:
        check_gift(subtract(state.held[due.seat], chosen), 1, state.rules, move)
        return
    check(state, move)
    if due.kind == Phase.BOMB and move != as_listed(move, due.kind):
        raise IllegalMoveError("A bomb names a rank by the action of its club", "V15")


def _own_frames(error: BaseException, player: Player) -> list[traceback.FrameSummary]:
    """The frames of a traceback that are in the strategy's own files."""
    files = files_of(player.reached)
    return [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]


def _with_line(error: BaseException, player: Player, state: MatchState) -> BaseException:
    """An error with the line that raised it, if that can be found.

    Compiled code keeps no traceback, so this tries to meet the same exception in plain Python.
    """
    if not _own_frames(error, player) and not player.in_python:
        try:
            player.rehearse(View(*state.look(state.table.seat)), state.legal())
        except Exception as again:
            return again if isinstance(error, type(again) | NeedsPython) else error
    return error


def _wrong_answer(state: MatchState, player: Player, wrong: WrongAnswer) -> str:
    """The message for a batched strategy or a bot whose answer will not do."""
    why = ""
    try:
        if wrong.move is not None and state.phase == Phase.GIFT:
            why = ": A gift goes a card at a time, each by the action of that single card"
            check_gift(state.held[state.table.seat], 1, state.rules, wrong.move)
            why = ": That card has been chosen already"
        elif wrong.move is not None:
            check_action(state, wrong.move, 0)
    except IllegalMoveError as error:
        why = why or f": {error}"
    first = f"Strategy {printable(player.strategy.name)} {wrong.words.removesuffix('.')}{why}."
    return _with_position([first, wrong.hint] if wrong.hint else [first], state, player)


def raised(state: MatchState, player: Player, error: BaseException) -> str:
    """The message for a strategy that raised an exception."""
    if isinstance(error, WrongAnswer) and (player.is_batched or player.program):
        return _wrong_answer(state, player, error)
    error, name = _with_line(error, player, state), printable(player.strategy.name)
    detail = str(error)
    if detail.startswith("expected int64, got None"):
        detail = "it returned nothing, but must return one of `moves`"
    lines = [f"Strategy {name} raised {type(error).__name__}: {detail}".removesuffix(": ")]
    frames = _own_frames(error, player)[-3:]  # a lambda's is on the line of its caller's
    lines += dict.fromkeys(quote_line(each.filename, each.lineno or 0) for each in frames)
    return _with_position(lines, state, player)


def refused(state: MatchState, player: Player, answer: Any) -> str:
    """The message for a strategy whose answer is illegal."""
    try:
        check(state, answer)
    except IllegalMoveError as error:
        lines = [f"Strategy {printable(player.strategy.name)} made an illegal move: {error}."]
        if not player.program and is_move_like(answer) and 0 < answer < len(state.legal()):
            lines.append(f"If {answer} was meant as an index, return moves[{answer}] instead.")
        return _with_position(lines, state, player)
    raise AssertionError(f"the engine refused the legal move {answer}")


def _with_position(lines: list[str], state: MatchState, player: Player) -> str:
    """A message's lines, and then the position and its legal moves."""
    table = state.table
    if table.owed and not player.program:
        lines.append("A choice in mid-hand goes to give_back too, and view.task says which it is.")
    # No-break spaces keep each move on one line as the list is wrapped.
    legal = some_of([turn.replace(" ", "\xa0") for turn in legal_turns(state)])
    lines += [
        f"{headline(state)}.",
        f"  hand:  {format_cards(state.held[table.seat])}",
        f"  table: {table_line(table, state.rules)}",
        textwrap.fill(legal, 80, initial_indent="  legal: ", subsequent_indent=" " * 9),
    ]
    return "\n".join(lines).replace("\xa0", " ")
