"""Playing a record through the engine, which finds the first thing wrong with it."""

import reprlib
from typing import Any, NamedTuple

import numpy as np

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.dealing import NO_TITLES, suits_titles
from daifugo_sim.core.match.exchange import exchange_ways
from daifugo_sim.core.match.log import ACTION, Action
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import MAX_HANDS, MAX_MATCHES, MAX_SEED, Setup
from daifugo_sim.core.match.state import Deal, MatchState
from daifugo_sim.core.rules import DEFAULT_HANDS, Rules, Usual
from daifugo_sim.core.seats import MAX_SEATS, MILLIONAIRE, packed_by_seat, seat_with
from daifugo_sim.core.table import finish_of, is_drawn, read_table, stack_size
from daifugo_sim.errors import InputError, RecordError
from daifugo_sim.migrations.records import migrated
from daifugo_sim.notation.cards import format_cards, parse_cards
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.faults import check_gift, cited
from daifugo_sim.notation.positions import parse_deal
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.notation.spellings import is_pass
from daifugo_sim.notation.stored_rules import of_record
from daifugo_sim.records.dialects import counts_from_one, seats_dealt, with_text
from daifugo_sim.records.fields import blaming, field
from daifugo_sim.records.turns import MissingTurn, follow_turns
from daifugo_sim.records.writing import FORMAT, Json


def _follow_exchange(state: MatchState, entries: list[Any], may_stop: bool) -> None:
    """Take a hand's tributes and gifts, in any written order. With `may_stop`, gifts may be due."""
    if state.phase != Phase.GIFT:
        if entries:
            clause = "M2" if state.last_titles == NO_TITLES else "X1"
            clause = "V19" if clause == "X1" and not state.rules.no_exchange else clause
            raise RecordError("No cards change hands here", clause)
        return
    if any(type(entry) is not dict for entry in entries):
        raise RecordError('An exchange entry is an object with "from", "to" and "cards"')
    given = {(field(each, "from", int), field(each, "to", int)): each for each in entries}
    ways = exchange_ways(state.last_titles, state.rules)
    trades = len(ways) // 2
    due = ways[: max(trades, len(entries))] if may_stop else ways
    if len(entries) != len(due) or set(given) != set(due):
        wanted = ", ".join(f"{giver} to {taker}" for giver, taker in ways)
        count = ("two", "four", "six")[trades - 1]
        raise RecordError(f"The exchange must have {count} entries, from seat {wanted}", "M3")

    with blaming(None):
        moved = [parse_cards(field(given[way], "cards", str)) for way in due]
    kinds = [Phase.TRIBUTE] * trades + [Phase.GIFT] * trades
    actions = [
        Action(kind, *way, cards) for kind, way, cards in zip(kinds, due, moved, strict=False)
    ]
    if (taken := state.replay(np.array(actions, ACTION))) < len(actions):
        _refuse_transfer(state, actions[taken])


def _refuse_transfer(state: MatchState, action: Action) -> None:
    """Say why a tribute or a gift is illegal."""
    if action.kind == Phase.GIFT:
        with blaming(None):
            check_gift(state.held[action.seat], state.pending.count, state.rules, action.move)
    paid, best = (
        format_cards(action.move) or "nothing",
        format_cards(state.position.gave[action.seat]),
    )
    if state.rules.fixed_tributes:
        raise RecordError(f"Seat {action.seat} must give {best}, not {paid}", "U21")
    raise RecordError(
        f"Seat {action.seat} must give its strongest, {best} or cards of the "
        f"same rank that it holds, not {paid}",
        "M3",
    )


def check_dealer(deal: Deal, titles: int, rules: Masks) -> None:
    """Refuse a deal that cannot follow a hand with these titles."""
    if not suits_titles(deal, titles, rules):
        winner = seat_with(titles, MILLIONAIRE)
        raise RecordError(f"The deal must start with the last winner, seat {winner}", "U3")


def _follow_hand(
    state: MatchState, hand: Any, implied: bool, may_stop: bool, is_scored: bool
) -> None:
    """Deal and play one hand of a record. If it `is_scored`, a draw must give its places."""
    if type(hand) is not dict:
        raise RecordError('A hand is an object with "deal" and "turns"')
    hand = with_text(hand)
    with blaming("C4"):
        state.deals[state.hand_number + 1] = parse_deal(field(hand, "deal", list), state.rules)
    check_dealer(state.deals[state.hand_number + 1], state.titles, state.rules)
    finish, seats = field(hand, "finish", list, None), list(range(state.rules.players))
    is_an_order = finish is not None and {*map(type, finish)} == {int} and sorted(finish) == seats
    if is_an_order and state.rules.draw_after:
        state.lots[state.hand_number + 1] = finish
    state.start_hand()
    turns = field(hand, "turns", list)
    _follow_exchange(state, field(hand, "exchange", list, []), may_stop and not turns)
    follow_turns(state, turns, implied)
    table = state.table
    if is_drawn(table) and finish is None and is_scored:
        raise RecordError('After a draw, "finish" must give the places', "U17")
    if state.phase != Phase.OVER and (finish is not None or not may_stop):
        raise RecordError(
            f"The turns end before the hand does, with seat {table.seat} to move. "
            "They are legal so far",
            "M1",
        )
    if finish is not None and finish != (due := finish_of(table, state.rules.players)):
        has_fallen = sum(map(bool, state.held)) > 1
        clause = "V14" if stack_size(table.sunk) > has_fallen else "H4" if table.defender else "M1"
        raise RecordError(f"The finish was {due}, not {reprlib.repr(finish)}", clause)


def _has_passes(hands: list[Any]) -> bool:
    lists = (with_text(hand).get("turns") for hand in hands if type(hand) is dict)
    turns = (turn for each in lists if type(each) is list for turn in each if type(turn) is list)
    return any(type(word) is str and is_pass(word) for turn in turns for word in turn)


def _start(record: Json, setup: Setup, number: int) -> MatchState:
    """A record's match before its first deal."""
    titles, places = field(record, "titles", list, None), list(range(setup.players))
    if titles is not None and ({*map(type, titles)} != {int} or sorted(titles) != places):
        raise RecordError(f'"titles" must give each seat a different place from 0 to {places[-1]}')
    return MatchState(setup, number, NO_TITLES if titles is None else packed_by_seat(titles))


def _follow(state: MatchState, record: Json, implied: bool, may_stop: bool) -> None:
    """Play a record's hands. With `may_stop`, the last need not be finished."""
    hands = record["hands"]
    for index, hand in enumerate(hands, 1):
        try:
            is_scored = index < len(hands) or record.get("points") is not None
            _follow_hand(state, hand, implied, may_stop and index == len(hands), is_scored)
        except RecordError as error:
            if isinstance(error, MissingTurn) and not (implied or _has_passes(hands)):
                flag = argument("implied_passes", True)
                error.reason += f". The record has no passes: if it leaves them out, use {flag}"
            error.hand, error.clause = index, error.clause and cited(error.clause, state.rules)
            raise
    points, claimed = state.points, field(record, "points", list, None)
    if claimed is not None and claimed != points:
        raise RecordError(
            f"The points were {points}, not {reprlib.repr(claimed)}", cited("M1", state.rules)
        )


class Replayed(NamedTuple):
    """A record, played through, or as far as its `fault`."""

    state: MatchState
    players: list[str] | None
    is_seeded: bool
    supplied_passes: int
    fault: RecordError | None


def _rest_of(record: Json) -> Json:
    """What an unfinished record says of the rest of its match."""
    return record["unfinished"] if type(record.get("unfinished")) is dict else {}


def _rules_of(record: Json, given: Rules) -> Rules:
    """The rules that a record names, or else those given. Its deal may set the players."""
    is_text = type(record.get("rules")) is str
    names = [record["rules"] or "standard"] if is_text else field(record, "rules", list, None)
    if not {*map(type, names or ())} <= {str}:
        raise RecordError('"rules" must be a list of names, such as ["jack-back", "skip=5"]')
    rules, seats = given if names is None else of_record(names, given), seats_dealt(record)
    is_open = isinstance(rules.players, Usual) and 3 <= seats <= MAX_SEATS
    return rules_from(rules, seats) if is_open else rules


def terms_of(record: Json, rules: RulesLike, may_stop: bool) -> tuple[Setup, int | None]:
    """Check a record's own keys. It gives the setup, and the match's number if a seed dealt it."""
    if (version := field(record, "format", int, 1)) > FORMAT:
        raise InputError(
            f"These records are in format {version}, and this version reads up to {FORMAT}. "
            "Upgrade daifugo-sim."
        )
    if version < 1:
        raise RecordError(f"There is no format {version}")
    count = len(field(record, "hands", list))
    if count > MAX_HANDS:
        raise InputError(f"A record may have {MAX_HANDS:,} hands, and this one has {count:,}.")
    if not count:
        raise RecordError("The record has no hands")

    seed, number = (  # an app may name either by text
        -1 if type(record.get(key)) is str else field(record, key, int, -1)
        for key in ("seed", "match")
    )
    is_seeded = 0 <= seed <= MAX_SEED and 0 <= number < MAX_MATCHES
    rest, given = _rest_of(record) if may_stop else {}, rules_from(rules)
    with blaming(None):
        setup = setup_from(
            seed if is_seeded else 0,
            _rules_of(record, given),
            max(count, field(rest, "hands", int, count)),
            field(rest, "seats", str, "balanced"),
        )
    players = field(record, "players", list, None)
    if players is not None and [type(name) for name in players] != [str] * setup.players:
        raise RecordError(f'"players" must be {setup.players} names, by seat')
    return setup, number if is_seeded else None


def read(record: Json, rules: RulesLike, implied_passes: bool, may_stop: bool) -> Replayed:
    """Follow a record's hands as far as they are legal. `rules` are as for `verify`.

    It raises `RecordError` only if the record's own keys will not do, so that there is no match.
    """
    setup, number = terms_of(record, rules, may_stop)
    record = migrated(record, field(record, "format", int, 1))
    state, fault = _start(record, setup, number or 0), None
    try:
        _follow(state, record, implied_passes, may_stop)
    except RecordError as error:
        if counts_from_one(record, setup.players):
            raise RecordError(
                f"This record counts its seats from 1 to {setup.players}. They count from 0, the "
                "first in the deal, so take 1 from each"
            ) from None
        fault = error.with_traceback(None)
        fault.match = record.get("match")
    if state.phase != Phase.OVER and _rest_of(record).get("hands") is None:  # so it is no last hand
        state.setup = setup._replace(hands=max(setup.hands, DEFAULT_HANDS))
    played = sum(read_table(log["table"]).turn for log in state.earlier) + state.table.turn
    supplied = 0 if fault else played - sum(len(hand["turns"]) for hand in record["hands"])
    return Replayed(state, record.get("players"), number is not None, supplied, fault)
