"""Following the turns of a record's hand, and saying why the first wrong one is wrong."""

import contextlib
import functools
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.state import MatchState, turns_of
from daifugo_sim.core.match.transitions import allows, apply
from daifugo_sim.core.moves import PASS, Move, cards
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import going_round, seat_bit
from daifugo_sim.core.table import MAX_TURNS, Step, Table, in_play, is_drawn, read_table
from daifugo_sim.errors import IllegalMoveError, InputError, RecordError
from daifugo_sim.jit.records import Records
from daifugo_sim.jit.tiers import tiered
from daifugo_sim.notation.cards import format_move, parse_move, plays_of
from daifugo_sim.notation.faults import check_move
from daifugo_sim.notation.positions import spelling_at
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.records.fields import blaming

_NO_MOVE = -1


class MissingTurn(RecordError):
    """A turn out of order, which a pass by the seat in turn might have put right."""


@tiered
def _take_turns(boxed: Records, turns: NDArray[np.int64], implied: bool, leads: int) -> int:
    """Take turns while they are legal, and say how many were.

    With `implied`, others pass until the turn's seat can make its move. After a player goes out,
    the next one's play may be either a cover or, once all have passed, a lead: the bits of
    `leads` settle those doubts in order.
    """
    match, count = boxed[0], len(turns[0])
    for index in range(count):
        seat, move = turns[0, index], turns[1, index]
        table = read_table(match.seen.table)
        while implied and in_play(table) and table.top and table.seat != seat:
            apply(match, PASS)
            table = read_table(match.seen.table)
        would_lead = going_round(table.alive, seat_bit(table.owner), table.backward, 1)
        if implied and move and in_play(table) and table.top and would_lead == seat_bit(table.seat):
            if leads & 1 or not allows(match, move, match.seen.rules):
                while read_table(match.seen.table).top:
                    apply(match, PASS)
                table = read_table(match.seen.table)
            leads >>= 1
        if not (in_play(table) and table.seat == seat and allows(match, move, match.seen.rules)):
            return index
        apply(match, move)
    return count


class _MovesByText(dict[str, Move]):
    """Moves already read, or `_NO_MOVE`. It stays small whatever a file holds."""

    def __init__(self, rules: RulesLike) -> None:
        self._rules = rules

    def __missing__(self, text: str) -> Move:
        try:
            move = parse_move(text, self._rules)
        except InputError:
            return _NO_MOVE
        if len(self) < 10_000 and len(text) < 100:
            self[text] = move
        return move


_moves_by_text = functools.cache(_MovesByText)


def _is_turn(turn: Any, players: int) -> bool:
    return (
        type(turn) is list
        and len(turn) == 2
        and type(turn[0]) is int
        and 0 <= turn[0] < players
        and type(turn[1]) is str
    )


def _as_array(turns: list[Any], rules: Masks) -> NDArray[np.int64]:
    """A row of seats and a row of moves. A turn that cannot be read gets a move never legal."""
    moves = _moves_by_text(spelling_at(rules))
    with contextlib.suppress(TypeError, ValueError, OverflowError):  # all at once, if all are sound
        seats, texts = zip(*turns, strict=True)
        if {*map(type, turns)} == {list} and {*map(type, seats)} == {int}:
            return np.array([seats, list(map(moves.__getitem__, texts))], np.int64)
    sound: list[Any] = [turn if _is_turn(turn, rules.players) else [0, ""] for turn in turns]
    return np.array([[seat for seat, _ in sound], [moves[text] for _, text in sound]], np.int64)


def _joker_hint(hand: int, table: Table, rules: Masks, move: Move) -> str:
    """Say so if the joker at the other end, of this play or of the table's, would make it legal."""
    for play, top in [
        *((other, table.top) for other in plays_of(cards(move), bool(rules.declares))),
        *((move, other) for other in plays_of(cards(table.top), bool(rules.declares))),
    ]:
        if fault(hand, table._replace(top=top), rules, play) == Fault.NONE:
            written, other = (move, play) if play != move else (table.top, top)
            return (
                f". The joker's written place may be the cause: all would be well if "
                f"{format_move(written)} meant {format_move(other)}"
            )
    return ""


def _step_of_last_play(state: MatchState, start: bytes) -> Step:
    """What came of the latest play of a hand whose turns began with the memory `start`."""
    moves, twin = turns_of(state.log())[:, 1].tolist(), state.copy()
    last, twin.memory[:] = max(index for index, move in enumerate(moves) if move), start
    for move in moves[:last]:
        twin.apply(move)
    return twin.step(moves[last])


def _why_not_in_turn(state: MatchState, start: bytes, seat: int) -> tuple[str, str]:
    """What kept the turn from a seat that is in, if anything did, and the clause."""
    table, rules = state.table, state.setup.rules
    if not table.turn:
        if state.plain["seen"]["last_titles"] == NO_TITLES:
            return "", "M2" if rules.opener == Rules.opener else "V13"
        return "", "M4" if rules.leader == Rules.leader else "V13"
    if not table.top and table.passed:
        return (", who had passed", "U14") if table.passed & seat_bit(seat) else ("", "U14")
    if table.idle == table.turn:
        return "", "U16"
    _, effects, skipped, _ = _step_of_last_play(state, start)
    if effects.stops or effects.covers_joker:
        return "", "H3" if effects.covers_joker else "T2" if rules.stop == Rules.stop else "V9"
    if skipped & seat_bit(seat):
        return ", who was skipped", "V11"
    if rules.pass_lock and table.passed & seat_bit(seat):
        return ", who had passed and so was barred", "V8"
    if table.top and (table.backward or effects.reverses):
        return f", with play going {'down' if table.backward else 'up'} the seats", "V10"
    return "", "C1" if table.top else "T1"


def _last_play(state: MatchState) -> str:
    """A rule that the record's program lacks, such as a skip, shows only a turn after its play."""
    plays = [(seat, move) for seat, move in turns_of(state.log()).tolist() if move]
    return f". The last play was seat {plays[-1][0]}'s {format_move(plays[-1][1])}" if plays else ""


def _refuse_turn(state: MatchState, start: bytes, turn: Any) -> None:
    table, rules = state.table, state.rules
    if not in_play(table):
        raise RecordError("The hand was already over", "U17" if is_drawn(table) else "M1")
    if not _is_turn(turn, rules.players):
        raise RecordError(f'A turn is a seat and a move, as [2, "3d 3h"], not {reprlib.repr(turn)}')
    if turn[0] != table.seat:
        reason = f"It was seat {table.seat}'s turn, not seat {turn[0]}'s"
        if not table.alive & seat_bit(turn[0]):
            has_fallen = state.held[turn[0]] != 0
            raise RecordError(f"{reason}, who was out", "H4" if has_fallen else "M1")
        detail, clause = _why_not_in_turn(state, start, turn[0])
        kind = MissingTurn if table.top and not detail else RecordError
        raise kind(reason + detail + _last_play(state), clause)
    with blaming(None):
        move, hand = parse_move(turn[1], state.setup.rules), state.held[table.seat]
        try:
            check_move(hand, table, rules, move)
        except IllegalMoveError as error:
            hint = _joker_hint(hand, table, rules, move)
            raise RecordError(error.reason + hint, error.clause) from None


def follow_turns(state: MatchState, turns: list[Any], implied: bool) -> None:
    if implied and state.rules.open_table:
        raise InputError(
            "Under uecda a leader may pass and a player may cover their own play, so passes cannot "
            "be inferred. Record them, and leave out --implied-passes."
        )
    array, start = _as_array(turns[: MAX_TURNS + 1], state.rules), bytes(state.memory)

    def attempt(leads: int) -> int:
        state.memory[:] = start
        return _take_turns(state.boxed, array, implied, leads)

    doubts = state.rules.players - 2  # one for each who can go out with the hand still going
    readings = range(1 << doubts if implied else 1)
    if any(attempt(leads) == len(turns) for leads in readings):
        return
    taken = attempt(max(readings, key=attempt))  # blame the reading that gets furthest
    try:
        _refuse_turn(state, start, turns[taken])
    except RecordError as error:
        error.turn = taken + 1
        error.legal = list(map(format_move, state.legal())) if in_play(state.table) else []
        raise
