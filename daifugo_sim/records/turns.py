"""Following the turns of a record's hand, and saying why the first wrong one is wrong."""

import contextlib
import reprlib
from typing import Any

import numpy as np

from daifugo_sim.core.advance import Step
from daifugo_sim.core.effects import COMPLETES, IS_TRUMP, ON_JOKER, is_stop
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.log import ACTION, actions_in
from daifugo_sim.core.match.phases import TURNS, Phase
from daifugo_sim.core.match.replay import EXPLICIT
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import MAX_TURNS, Table, in_play, is_drawn
from daifugo_sim.errors import IllegalMoveError, InputError, RecordError
from daifugo_sim.jit.records import Records
from daifugo_sim.notation.cards import format_move, plays_of
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.faults import check_choice, check_kind, check_move
from daifugo_sim.notation.positions import spelling_at
from daifugo_sim.notation.turns import VERBS, is_choice_text, legal_turns, parse_turn
from daifugo_sim.records.actions import actions_by_turn
from daifugo_sim.records.fields import blaming


class MissingTurn(RecordError):
    """A turn out of order, which a pass by the seat in turn might have put right."""


def _is_turn(turn: Any, players: int) -> bool:
    return (
        type(turn) is list
        and len(turn) == 2
        and type(turn[0]) is int
        and 0 <= turn[0] < players
        and type(turn[1]) is str
    )


def _as_actions(turns: list[Any], rules: Masks) -> Records:
    """The turns, as far as the first that cannot be read."""
    by_turn, actions = actions_by_turn(spelling_at(rules)), []
    with contextlib.suppress(InputError):
        for turn in turns:
            if not _is_turn(turn, rules.players):
                break
            actions.append(by_turn[turn[0], turn[1]])
    return np.frombuffer(bytearray().join(actions), ACTION)


def _joker_hint(hand: int, table: Table, rules: Masks, move: Move) -> str:
    """Say so if the joker at the other end, of this play or of the table's, would make it legal."""
    spelling = bool(rules.declares), bool(rules.beyond_ends)
    for play, top in [
        *((other, table.top) for other in plays_of(cards(move), *spelling)),
        *((move, other) for other in plays_of(cards(table.top), *spelling)),
    ]:
        if fault(hand, table._replace(top=top), rules, play) == Fault.NONE:
            written, other = (move, play) if play != move else (table.top, top)
            return (
                f". The joker's written place may be the cause: all would be well if "
                f"{format_move(written)} meant {format_move(other)}"
            )
    return ""


def _step_of_last_play(state: MatchState, start: MatchState) -> Step:
    """What came of the latest play or choice of a hand, whose turns began at `start`."""
    actions, twin = actions_in(state.log(), *TURNS), start.copy()
    moves = [each.move for each in actions]
    twin.edit(table=twin.table._replace(seat=actions[0].seat))  # which may have been drawn
    last = max(index for index, move in enumerate(moves) if move)
    for move in moves[:last]:
        twin.apply(move)
    return twin.step(moves[last])


def _why_not_in_turn(state: MatchState, start: MatchState, seat: int) -> tuple[str, str]:
    """What kept the turn from a seat that is in, if anything did, and the clause."""
    table, rules = state.table, state.setup.rules
    if table.owed:
        return f", since it has yet to {VERBS[state.phase]}", "V15"
    if not table.turn:
        if state.last_titles == NO_TITLES:
            return "", "M2" if rules.opener == Rules.opener else "V13"
        return "", "M4" if rules.leader == Rules.leader else "V13"
    if not table.top and table.passed:
        return (", who had passed", "U14") if table.passed & seat_bit(seat) else ("", "U14")
    if table.idle == table.turn:
        return "", "U16"
    _, effects, skipped, _ = _step_of_last_play(state, start)
    if is_stop(effects):
        by_rank = "V21" if rules.own else "T2" if rules.stop == Rules.stop else "V9"
        clauses = {IS_TRUMP: "V21", ON_JOKER: "H3", COMPLETES: "V18"}
        return "", next((each for why, each in clauses.items() if effects.clears & why), by_rank)
    if skipped & seat_bit(seat):
        return ", who was skipped", "V11"
    if rules.pass_lock and table.passed & seat_bit(seat):
        return ", who had passed and so was barred", "V8"
    if table.top and (table.backward or effects.reverses):
        return f", with play going {'down' if table.backward else 'up'} the seats", "V10"
    return "", "C1" if table.top else "T1"


def _last_play(state: MatchState) -> str:
    """A rule that the record's program lacks, such as a skip, shows only a turn after its play."""
    plays = [(seat, move) for _, seat, _, move in actions_in(state.log(), Phase.PLAY) if move]
    return f". The last play was seat {plays[-1][0]}'s {format_move(plays[-1][1])}" if plays else ""


def _refuse_turn(state: MatchState, start: MatchState, turn: Any) -> None:
    """Raise the `RecordError` for a turn that the replayer would not take."""
    table, rules = state.table, state.rules
    if not in_play(table):
        raise RecordError("The hand was already over", "U17" if is_drawn(table) else "M1")
    if not _is_turn(turn, rules.players):
        raise RecordError(f'A turn is a seat and a move, as [2, "3d 3h"], not {reprlib.repr(turn)}')
    if turn[0] != table.seat and not table.owed and is_choice_text(turn[1]):
        raise RecordError(f"Seat {turn[0]} had no choice to make{_last_play(state)}", "V15")
    if turn[0] != table.seat:
        reason = f"It was seat {table.seat}'s turn, not seat {turn[0]}'s"
        if not table.alive & seat_bit(turn[0]):
            has_fallen = state.held[turn[0]] != 0
            raise RecordError(f"{reason}, who was out", "H4" if has_fallen else "M1")
        detail, clause = _why_not_in_turn(state, start, turn[0])
        refusal = MissingTurn if table.top and not detail else RecordError
        raise refusal(reason + detail + _last_play(state), clause)
    with blaming(None):
        (kind, move), hand = parse_turn(turn[1], state.setup.rules), state.held[table.seat]
        check_kind(state.phase, kind, move)
        if kind != Phase.PLAY:
            check_choice(hand, kind, rules, move)
        try:
            check_move(hand, table, rules, move)
        except IllegalMoveError as error:
            hint = _joker_hint(hand, table, rules, move)
            raise RecordError(error.reason + hint, error.clause) from None


def follow_turns(state: MatchState, turns: list[Any], implied: bool) -> None:
    """Take a hand's turns, with any `implied` passes, or raise `RecordError` at a wrong one."""
    if implied and state.rules.open_table:
        raise InputError(
            "Under uecda a leader may pass and a player may cover their own play, so passes cannot "
            f"be inferred. Record them, and leave out {argument('implied_passes', True)}."
        )
    actions, start = _as_actions(turns[: MAX_TURNS + 1], state.rules), state.copy()

    def attempt(leads: int) -> int:
        state.go_back_to(start)
        return state.replay(actions, leads)

    doubts = state.rules.players - 2  # one for each who can go out with the hand still going
    readings = range(1 << doubts) if implied else [EXPLICIT]
    if any(attempt(leads) == len(turns) for leads in readings):
        return
    taken = attempt(max(readings, key=attempt))  # blame the reading that gets furthest
    try:
        _refuse_turn(state, start, turns[taken])
    except RecordError as error:
        error.turn = taken + 1
        error.legal = legal_turns(state)
        raise
