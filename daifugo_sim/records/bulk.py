"""Passing a line of JSON that is plainly a legal record, in one compiled call.

It only ever says yes. Whatever is wrong, or just unusual, is left to `checking`, which says why.
"""

import functools
import json
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import union
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks, deck_of
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.transitions import (
    give_back,
    is_gift,
    start_hand,
    start_match,
    take_turn,
)
from daifugo_sim.core.moves import size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MILLIONAIRE, of_seat, seat_with, seats_in_order
from daifugo_sim.core.table import in_play, is_drawn, read_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records
from daifugo_sim.jit.tiers import tiered
from daifugo_sim.notation.cards import parse_move
from daifugo_sim.notation.spellings import CARD_NAMES
from daifugo_sim.records.checking import terms_of
from daifugo_sim.records.reading import MAX_DEPTH, is_too_deep
from daifugo_sim.records.writing import Json

Words = NDArray[np.int64]


_TURNS_START = re.compile(r'"turns": ?\[\[')
_SPACE, _END = b" |"
_CARD_BY_LETTERS = np.full((256, 256), -1, np.int8)
for _index, _name in enumerate(CARD_NAMES):
    _CARD_BY_LETTERS[tuple(_name.encode())] = _index


@jitable
def _read_cards(text: NDArray[np.uint8], out: Words) -> bool:
    """Whether it is just so many sets of cards, as we spell them. A bar ends each, and then all."""
    at = 0
    for index in range(len(out)):
        held = 0
        while text[at] != _END:
            card = int(_CARD_BY_LETTERS[text[at], text[at + 1]])
            if card < 0 or text[at + 2] not in (_SPACE, _END):
                return False
            more = union(held, 1 << card)
            if size(more) != size(held) + 1:
                return False
            held, at = more, at + 2 + int(text[at + 2] == _SPACE)
        out[index], at = held, at + 1
    return at == len(text) - 1


@jitable
def _take_deal(match: Record, deal: Words, rules: Masks) -> bool:
    """Whether it is the whole deck, dealt round from one seat (C4, V1, U3)."""
    share, whole, total, starts = size(deck_of(rules)) // rules.players, 0, 0, 0
    for seat in range(rules.players):
        match.dealt[seat] = cards = int(deal[seat])
        if not share <= size(cards) <= share + 1:
            return False
        whole, total = union(whole, cards), total + size(cards)
        starts |= (size(cards) > size(deal[seat - 1])) << seat
    is_led = rules.winner_deals and match.titles != NO_TITLES
    allowed = 1 << seat_with(match.titles, MILLIONAIRE) if is_led else starts & -starts
    return bool(starts == allowed and whole == deck_of(rules) and total == size(whole))


@jitable
def _take_exchange(match: Record, gave: Words, takers: Words, rules: Masks) -> bool:
    """Whether each seat gave just these cards, to just that seat (M3, M4)."""
    while match.seen.to_give:
        seat = read_table(match.seen.table).seat
        if not is_gift(int(gave[seat]), match.seen.to_give, int(match.hands[seat])):
            return False
        give_back(match, int(gave[seat]), rules)
    titles, is_right = match.seen.last_titles, True
    for seat in range(rules.players):
        partner = seat_with(titles, rules.players - 1 - of_seat(titles, seat)) if gave[seat] else -1
        is_right &= gave[seat] == match.gave[seat] and takers[seat] == partner
    return is_right


@tiered
def _follows(
    boxed: Records, text: NDArray[np.uint8], hands: Words, turns: Words, titles: Words
) -> bool:
    """Each hand has its deal and gifts in `text`, and a row of takers and where its turns stop."""
    match, rules = boxed[0], boxed[0].seen.rules
    count, at = rules.players, 0
    cards = np.empty(2 * count * len(hands), np.int64)
    if not _read_cards(text, cards):
        return False
    start_match(match, 0, 0, 0, count)
    for index in range(len(hands)):
        row, own = hands[index], cards[2 * count * index :]
        if not _take_deal(match, own[:count], rules):
            return False
        start_hand(match, rules)
        if not _take_exchange(match, own[count:], row, rules):
            return False
        table = read_table(match.seen.table)
        while in_play(table) and at < row[-1]:
            hand, move = int(match.hands[table.seat]), int(turns[2 * at + 1])
            if turns[2 * at] != table.seat or fault(hand, table, rules, move) != Fault.NONE:
                return False
            table, at = take_turn(match, table, move), at + 1
        if in_play(table) or is_drawn(table) or at < row[-1]:
            return False
        titles[index] = match.titles
    return True


def _takers_in(hand: Json, players: int, texts: list[str]) -> list[int]:
    """It adds the hand's deal and gifts to `texts`, and raises at anything unexpected."""
    deal, exchange = hand["deal"], hand.get("exchange", [])
    if not (type(deal) is type(exchange) is list and len(deal) == players):
        raise TypeError
    gave, takers = [""] * players, [-1] * players
    for entry in exchange:
        giver, taker = entry["from"], entry["to"]
        if not type(giver) is type(taker) is int or giver < 0 or taker < 0 or takers[giver] >= 0:
            raise TypeError
        gave[giver], takers[giver] = entry["cards"], taker
    texts += deal + gave
    return takers


class _TurnsByText(dict[str, bytes]):
    """From the JSON between a turn's brackets to its seat and move, as an array holds them."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def __missing__(self, text: str) -> bytes:
        seat, move = json.loads(f"[{text}]") if len(text) < 100 else (None, None)
        if type(seat) is not int or type(move) is not str:
            raise TypeError
        turn = np.array([seat, parse_move(move, self._rules)], np.int64).tobytes()
        return self.setdefault(text, turn) if len(self) < 20_000 else turn


_turns_by_text = functools.lru_cache(maxsize=8)(_TurnsByText)


def _cut(line: str) -> tuple[Json, list[list[str]]]:
    """A record with NaN for each list of turns, and the texts of those turns.

    Turns are most of a record, and they repeat, so looking them up is far quicker than decoding.
    """
    first, *others = _TURNS_START.split(line)
    parts = [other.partition("]]") for other in others]
    rest = '"turns": NaN'.join([first, *(after for _, _, after in parts)])
    if not parts or rest.count("NaN") != len(parts):
        raise ValueError
    record, between = json.loads(rest), "], [" if "], [" in parts[0][0] else "],["
    if rest.count("[") + rest.count("{") >= MAX_DEPTH and is_too_deep(record):
        raise ValueError
    return record, [turns.split(between) for turns, _, _ in parts]


_finish_after = functools.cache(seats_in_order)


def _agrees(claim: Any, truth: list[int]) -> bool:
    return claim is None or (type(claim) is list and claim == truth)


class QuickCheck:
    """It counts the lines that have `passed`. `rules` serve for records that name none."""

    def __init__(self, rules: Rules) -> None:
        self.passed, self._default, self._match = 0, rules, np.zeros(1, MATCH)
        self._points = self._match["seen"]["points"][0]
        self._use(Setup(0, rules, 1, "fixed"))

    def _use(self, setup: Setup) -> None:
        self._rules, self._turns = setup.rules, _turns_by_text(setup.rules)
        set_terms(self._match, setup)

    def passes(self, line: str) -> bool:
        """Whether it is sure to be one record, with the right hands, finishes and points."""
        try:
            is_right = self._is_right(*_cut(line))
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
            return False
        self.passed += is_right
        return is_right

    def _is_right(self, record: Json, turn_texts: list[list[str]]) -> bool:
        setup, hands = terms_of(record, self._default, False)[0], record["hands"]
        if setup.rules != self._rules:
            self._use(setup)
        players, texts, rows, turns = setup.players, list[str](), [], list[bytes]()
        for hand, own in zip(hands, turn_texts, strict=True):
            if hand["turns"] == hand["turns"]:  # no NaN, so those turns were cut from elsewhere
                return False
            turns += map(self._turns.__getitem__, own)
            rows.append([*_takers_in(hand, players, texts), len(turns)])
        text = np.frombuffer(("|".join(texts) + "||").encode(), np.uint8)
        words, titles = np.frombuffer(b"".join(turns), np.int64), np.empty(len(hands), np.int64)
        return (
            record.get("titles") is None
            and _follows(self._match, text, np.array(rows, np.int64), words, titles)
            and _agrees(record.get("points"), self._points[:players].tolist())
            and all(
                _agrees(hand.get("finish"), _finish_after(each, players))
                for hand, each in zip(hands, titles.tolist(), strict=True)
            )
        )
