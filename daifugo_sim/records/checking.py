"""Playing a record through the engine, which finds the first thing wrong with it."""

import contextlib
import reprlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.course import Boxed, Course, exchange_ways
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.match import allows, apply
from daifugo_sim.core.moves import PASS, Move, cards, has_eight, size
from daifugo_sim.core.setup import MAX_HANDS, MAX_MATCHES, MAX_SEED, Setup
from daifugo_sim.core.state import read_table
from daifugo_sim.core.table import MAX_TURNS, SEATS, Table, in_play, seat_bit
from daifugo_sim.errors import IllegalMoveError, InputError, RecordError
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.notation.cards import format_cards, format_move, parse_cards, parse_move, plays_of
from daifugo_sim.notation.faults import check_gift, check_move
from daifugo_sim.notation.positions import parse_deal
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.records.writing import FORMAT, Json, finish_of

_NO_MOVE = -1
_DOUBTS = 2  # one for each player who can go out with the hand still going


def _field(holder: Json, key: str, kind: type, default: Any = ...) -> Any:
    """A value from a record, of the type that the format gives it. Null counts as absent."""
    value = holder.get(key)
    if value is None and default is not ...:
        return default
    if type(value) is not kind:
        wanted = {list: "a list", dict: "an object", int: "a whole number", str: "text"}[kind]
        found = f"is {reprlib.repr(value)}" if key in holder else "is missing"
        raise RecordError(f'"{key}" must be {wanted}, but {found}')
    return value


@contextlib.contextmanager
def _blaming(clause: str | None) -> Iterator[None]:
    """Turn a complaint about an input into one about the record, under this clause."""
    try:
        yield
    except RecordError:
        raise
    except IllegalMoveError as error:
        raise RecordError(error.reason, error.clause) from None
    except (InputError, TypeError) as error:
        raise RecordError(str(error).removesuffix("."), clause) from None


@kernel
def _take_turns(boxed: Boxed, turns: NDArray[np.int64], implied: bool, leads: int) -> int:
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
        owner_is_out = not table.alive & seat_bit(table.owner)
        if implied and move and in_play(table) and owner_is_out and table.waiting == table.alive:
            if leads & 1 or not allows(match, table, move):
                while read_table(match.seen.table).top:
                    apply(match, PASS)
                table = read_table(match.seen.table)
            leads >>= 1
        if not (in_play(table) and table.seat == seat and allows(match, table, move)):
            return index
        apply(match, move)
    return count


class _MovesByText(dict[str, Move]):
    """Moves already read, or `_NO_MOVE`. It stays small whatever a file holds."""

    def __missing__(self, text: str) -> Move:
        try:
            move = parse_move(text)
        except InputError:
            return _NO_MOVE
        if len(self) < 10_000 and len(text) < 100:
            self[text] = move
        return move


_MOVES = _MovesByText()


def _is_turn(turn: Any) -> bool:
    return (
        type(turn) is list
        and len(turn) == 2
        and type(turn[0]) is int
        and 0 <= turn[0] < SEATS
        and type(turn[1]) is str
    )


def _as_array(turns: list[Any]) -> NDArray[np.int64]:
    """A row of seats and a row of moves. A turn that cannot be read gets a move never legal."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):  # all at once, if all are sound
        seats, texts = zip(*turns, strict=True)
        if {*map(type, turns)} == {list} and {*map(type, seats)} == {int}:
            return np.array([seats, list(map(_MOVES.__getitem__, texts))], np.int64)
    sound: list[Any] = [turn if _is_turn(turn) else [0, ""] for turn in turns]
    return np.array([[seat for seat, _ in sound], [_MOVES[text] for _, text in sound]], np.int64)


def _joker_hint(hand: int, table: Table, rules: int, move: Move) -> str:
    """Say so if the joker at the other end, of this play or of the table's, would make it legal."""
    for play, top in [
        *((other, table.top) for other in plays_of(cards(move))),
        *((move, other) for other in plays_of(cards(table.top))),
    ]:
        if fault(hand, table._replace(top=top), rules, play) == Fault.NONE:
            written, other = (move, play) if play != move else (table.top, top)
            return (
                f". The joker's written place may be the cause: all would be well if "
                f"{format_move(written)} meant {format_move(other)}"
            )
    return ""


def _why_in_turn(course: Course) -> str:
    """The clause that gave the turn to the seat that has it."""
    table = course.table
    if table.top:
        return "C1"
    if not table.turn:
        return "M2" if course.hand_number == 1 else "M4"
    last = course.match.seen.turns[table.turn - 1, 1]
    return "T1" if last == PASS else "T2" if has_eight(last) else "H3"


def _refuse_turn(course: Course, turn: Any, implied: bool) -> None:
    table, rules = course.table, course.setup.rules
    if not in_play(table):
        raise RecordError("The hand was already over", "M1")
    if not _is_turn(turn):
        raise RecordError(f'A turn is a seat and a move, as [2, "3d 3h"], not {reprlib.repr(turn)}')
    if turn[0] != table.seat:
        reason = f"It was seat {table.seat}'s turn, not seat {turn[0]}'s"
        if not table.alive & seat_bit(turn[0]):
            has_fallen = course.held[turn[0]] != 0
            raise RecordError(f"{reason}, who was out", "H4" if has_fallen else "M1")
        hint = "; if passes are left out, use --implied-passes" if table.top and not implied else ""
        raise RecordError(reason + hint, _why_in_turn(course))
    with _blaming(None):
        move, hand = parse_move(turn[1]), course.held[table.seat]
        try:
            check_move(hand, table, rules, move)
        except IllegalMoveError as error:
            hint = _joker_hint(hand, table, rules, move)
            raise RecordError(error.reason + hint, error.clause) from None


def _follow_turns(course: Course, turns: list[Any], implied: bool) -> None:
    array, start = _as_array(turns[: MAX_TURNS + 1]), bytes(course.memory)

    def attempt(leads: int) -> int:
        course.memory[:] = start
        return _take_turns(course.boxed, array, implied, leads)

    readings = range(1 << _DOUBTS if implied else 1)
    if any(attempt(leads) == len(turns) for leads in readings):
        return
    taken = attempt(max(readings, key=attempt))  # blame the reading that gets furthest
    try:
        _refuse_turn(course, turns[taken], implied)
    except RecordError as error:
        error.turn = taken + 1
        error.legal = list(map(format_move, course.legal())) if in_play(course.table) else []
        raise


def _ranks(held: int) -> list[int]:
    return [bit // 4 for bit in range(held.bit_length()) if held >> bit & 1]


def _follow_exchange(course: Course, entries: list[Any], may_stop: bool) -> None:
    if not course.to_give:
        if entries:
            clause = "M2" if course.hand_number == 1 else "X1"
            raise RecordError("No cards change hands here", clause)
        return
    if any(type(entry) is not dict for entry in entries):
        raise RecordError('An exchange entry is an object with "from", "to" and "cards"')
    given = {(_field(each, "from", int), _field(each, "to", int)): each for each in entries}
    match = course.plain
    ways = exchange_ways(int(match["seen"]["last_titles"]))
    due = ways[: max(2, len(entries))] if may_stop else ways
    if len(entries) != len(due) or set(given) != set(due):
        wanted = ", ".join(f"{giver} to {taker}" for giver, taker in ways)
        raise RecordError(f"The exchange must have four entries, from seat {wanted}", "M3")

    with _blaming(None):
        moved = [parse_cards(_field(given[way], "cards", str)) for way in due]
    for (lower, _), tribute in zip(ways[:2], moved, strict=False):
        taken = int(match["gave"][lower])
        if tribute != taken:
            if tribute & ~int(match["dealt"][lower]) or _ranks(tribute) != _ranks(taken):
                raise RecordError(
                    f"Seat {lower} must give its strongest, {format_cards(taken)} or cards of the "
                    f"same rank that it holds, not {format_cards(tribute) or 'nothing'}",
                    "M3",
                )
            course.replace_tribute(size(tribute), tribute)
    with _blaming(None):
        for (upper, _), gift in zip(due[2:], moved[2:], strict=True):
            check_gift(course.held[upper], course.to_give, gift)
            course.apply(gift)


def _follow_hand(course: Course, hand: Any, implied: bool, may_stop: bool) -> None:
    if type(hand) is not dict:
        raise RecordError('A hand is an object with "deal" and "turns"')
    with _blaming("C4"):
        course.deals[course.hand_number + 1] = parse_deal(_field(hand, "deal", list))
    course.start_hand()
    turns = _field(hand, "turns", list)
    _follow_exchange(course, _field(hand, "exchange", list, []), may_stop and not turns)
    _follow_turns(course, turns, implied)
    table, finish = course.table, _field(hand, "finish", list, None)
    if in_play(table) and (finish is not None or not may_stop):
        raise RecordError(
            f"The turns end before the hand does, with seat {table.seat} to move", "M1"
        )
    if finish is not None and finish != finish_of(table.titles):
        clause = "H4" if table.defender else "M1"
        raise RecordError(
            f"The finish was {finish_of(table.titles)}, not {reprlib.repr(finish)}", clause
        )


def _follow(record: Json, setup: Setup, number: int, implied: bool, may_stop: bool) -> Course:
    """The course that a record's hands take. With `may_stop`, the last need not be finished."""
    course, hands = Course(setup, number), record["hands"]
    for index, hand in enumerate(hands, 1):
        try:
            _follow_hand(course, hand, implied, may_stop and index == len(hands))
        except RecordError as error:
            error.hand = index
            raise
    points, claimed = course.plain["seen"]["points"].tolist(), _field(record, "points", list, None)
    if claimed is not None and claimed != points:
        raise RecordError(f"The points were {points}, not {reprlib.repr(claimed)}", "M1")
    return course


class Reading(NamedTuple):
    """A record, played through."""

    course: Course
    players: list[str] | None
    is_seeded: bool


def read(record: Json, rules: RulesLike, implied_passes: bool, may_stop: bool) -> Reading:
    """Check a record's keys and follow its hands. `rules` serve if it names none."""
    if (version := _field(record, "format", int, FORMAT)) > FORMAT:
        raise InputError(
            f"These records are in format {version}, and this version reads up to {FORMAT}. "
            "Upgrade daifugo-sim."
        )
    if version < 1:
        raise RecordError(f"There is no format {version}")
    count = len(_field(record, "hands", list))
    if count > MAX_HANDS:
        raise InputError(f"A record may have {MAX_HANDS:,} hands, and this one has {count:,}.")
    if not count:
        raise RecordError("The record has no hands")
    players = _field(record, "players", list, None)
    if players is not None and [type(name) for name in players] != [str] * SEATS:
        raise RecordError('"players" must be four names, by seat')

    seed, number = _field(record, "seed", int, -1), _field(record, "match", int, -1)
    is_seeded = 0 <= seed <= MAX_SEED and 0 <= number < MAX_MATCHES
    rest = record["unfinished"] if may_stop and type(record.get("unfinished")) is dict else {}
    with _blaming(None):
        setup = setup_from(
            seed if is_seeded else 0,
            _field(record, "rules", list, rules),
            max(count, _field(rest, "hands", int, count)),
            _field(rest, "seats", str, "balanced"),
        )
    course = _follow(record, setup, number if is_seeded else 0, implied_passes, may_stop)
    return Reading(course, players, is_seeded)
