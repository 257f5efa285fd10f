"""From a line that an app has written, to a decision that a strategy can make."""

import codecs
import difflib
import functools
import logging
from typing import Any, NamedTuple

import msgspec
import numpy as np

from daifugo_sim.core.masks import masks_of
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.exchange import tribute_to
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move
from daifugo_sim.core.rules import DEFAULT_HANDS, Rules
from daifugo_sim.core.seats import MAX_SEATS, set_of
from daifugo_sim.errors import InputError, one_of
from daifugo_sim.external.lines.holdings import (
    Holdings,
    by_seat,
    cards_of,
    checked_seat,
    holdings_in,
    in_key,
)
from daifugo_sim.external.lines.request import TASKS, VERSION, Request, move_in
from daifugo_sim.external.lines.tables import table_in
from daifugo_sim.game.failures import check
from daifugo_sim.jit.records import copy_of
from daifugo_sim.notation.positions import spelling_at
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.notation.spellings import Written
from daifugo_sim.notation.stored_rules import of_record
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.view.view import View, scratch_of, seen_by

_KEYS = {key.replace("_", ""): key for key in Request.__struct_fields__}
_EXAMPLE = '{"hand": "5h 9s 9d JK", "table": "7c"}'
_MOST_KEYS, _MOST_RULES = 100, 100
_ALIKE = 0.8  # close enough to be a slip of the hand


class Question(NamedTuple):
    """A decision. `state` has no cards but the seat's own, and serves to check the answer."""

    state: MatchState
    view: View
    moves: dict[Move, Written]  # in the usual order, each as the app would write it


@functools.lru_cache(maxsize=1024)
def _key_for(written: str) -> str:
    """The key that is meant, in whatever case. One of the app's own is noted once, and ignored."""
    if (bare := written.lower().replace("_", "").replace("-", "")) in _KEYS:
        return _KEYS[bare]
    if nearest := difflib.get_close_matches(bare, _KEYS, 1, _ALIKE):
        raise InputError(f"Unknown key {written!r}. Did you mean {_KEYS[nearest[0]]}?")
    logging.getLogger("daifugo_sim").warning("A request has no key %r, so it is ignored.", written)
    return written


def request_in(line: bytes) -> Request:
    """The request on a line, with each value of the right type."""
    try:
        found: Any = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"This is not a line of JSON in UTF-8, as is {_EXAMPLE}: {error}."
        ) from None
    if type(found) is not dict or len(found) > _MOST_KEYS:
        raise InputError(f"A request is an object of up to {_MOST_KEYS} keys, such as {_EXAMPLE}.")
    values = {_key_for(key[:40]): value for key, value in found.items()}
    if values.get("version") not in (None, VERSION, str(VERSION)):
        raise InputError(f'"version" must be {VERSION}. For a later one, upgrade daifugo-sim.')
    try:
        return msgspec.convert(values, Request, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. A request is like {_EXAMPLE}.") from None


def _rules(request: Request, given: Rules) -> Rules:
    """The rules that a request names, or those `given`. Its counts tell how many are playing."""
    names = [request.rules] if isinstance(request.rules, str) else request.rules
    if len(names or ()) > _MOST_RULES:
        raise InputError(f'"rules" may have {_MOST_RULES} names at most.')
    with in_key("rules"):
        rules = given if names is None else of_record([*filter(None, names)], given)
    players = len(request.counts or ())
    with in_key("counts"):
        return rules_from(rules, players if 3 <= players <= MAX_SEATS else None)


def _state(request: Request, known: Holdings, phase: Phase, rules: Rules) -> MatchState:
    """A match that stands where a request says, with no cards in the others' hands."""
    number = request.hand_number or 1 + (known.titles != NO_TITLES)
    if number > (hands := request.hand_count or max(number, DEFAULT_HANDS)):
        raise InputError(f'"hand_number" counts from 1, and cannot be above "hand_count", {hands}.')
    state = MatchState(Setup(0, rules, hands, "fixed"), 0)
    state.edit(
        hand_number=number,
        last_titles=known.titles,
        points=by_seat(request, "points", 0, state.rules),
        phase=phase,
        owed=known.to_give,
        table=table_in(request, known, phase, rules),
        turns=known.turns,
        hands=[known.hand * (seat == known.seat) for seat in range(rules.players)],
    )
    return state


def _view(request: Request, known: Holdings, state: MatchState, stream: int) -> View:
    """The view of that match, with all that the request adds on the others' cards."""
    bare, rules = View(*state.look(known.seat)), state.rules
    seen, scratch, players = copy_of(seen_by(bare)), scratch_of(bare), rules.players
    seen["unseen"] = known.unseen
    seen["counts"][:players], seen["discarded"][:players] = known.counts, known.discarded
    traded = cards_of("gave", request.gave), cards_of("received", request.received)
    if tribute_to(known.titles, known.seat, rules):  # without titles, they tell of nobody's cards
        seen["gave"], seen["received"] = traded
    handed_on = [cards_of("handed_on", each) for each in by_seat(request, "handed_on", "", rules)]
    handed_on[known.seat] = 0
    seen["handed_on"][:players] = np.bitwise_and(handed_on, known.unseen)
    seen["handed_in"] = cards_of("handed_in", request.handed_in)
    for key, seats in ("givers", request.givers), ("takers", request.takers):
        seen[key] = set_of(checked_seat(key, seat, rules) for seat in seats or ())
    if request.random is not None:
        stream = (int(request.random, 16) + 2**63) % 2**64 - 2**63
    scratch["stream"] = stream
    return View(seen.tobytes(), scratch)


def _moves(request: Request, state: MatchState) -> dict[Move, Written]:
    """The moves on offer: the app's, if they are all legal, or else all that are."""
    phase, legal = state.phase, state.legal().tolist()
    if request.moves is None:
        return {move: format_turn(phase, move) for move in legal}
    with in_key("moves"):
        spelling = spelling_at(state.rules)
        offered = {move_in(each, phase, spelling): each for each in request.moves}
        for move in offered.keys() - {*legal}:
            check(state, move)
        if not offered:
            raise InputError('There are none. List "pass" too where it is legal, or leave them out')
    return {move: offered[move] for move in legal if move in offered}


def question_in(line: bytes, given: Rules, stream: int) -> Question:
    """The decision that a line asks for. The rules and the random stream serve if it has none."""
    request = request_in(line)
    rules = _rules(request, given)
    rules.check_points()
    phase = TASKS[one_of("task", (request.task or "play").lower()[:40], TASKS)]
    known = holdings_in(request, phase, masks_of(rules))
    state = _state(request, known, phase, rules)
    return Question(state, _view(request, known, state, stream), _moves(request, state))
