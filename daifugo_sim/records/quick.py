"""Passing a record that is plainly legal, in one compiled call.

It only ever says yes. Whatever is wrong, or just unusual, is left to `checking`, which says why.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import together
from daifugo_sim.core.course import Boxed
from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks, deck_of
from daifugo_sim.core.match import give_back, is_gift, start_hand, start_match, take_turn
from daifugo_sim.core.moves import size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MILLIONAIRE, of_seat, seat_with
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import MATCH, Record, read_table, set_terms
from daifugo_sim.core.table import in_play, is_drawn
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.tiers import tiered
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.records.turns import as_array
from daifugo_sim.records.writing import Json

Words = NDArray[np.int64]


@jitable
def _take_deal(match: Record, deal: Words, rules: Masks) -> bool:
    """Whether it is the whole deck, dealt round from one seat (C4, V1, U3)."""
    share, whole, total, starts = size(deck_of(rules)) // rules.players, 0, 0, 0
    for seat in range(rules.players):
        match.dealt[seat] = cards = int(deal[seat])
        if not share <= size(cards) <= share + 1:
            return False
        whole, total = together(whole, cards), total + size(cards)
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
def _follows(boxed: Boxed, hands: Words, turns: Words, titles: Words) -> bool:
    """Each row of `hands` has a deal, gifts and takers by seat, and then where its turns stop."""
    match, rules = boxed[0], boxed[0].seen.rules
    count, at = rules.players, 0
    start_match(match, 0, 0, 0, count)
    for index in range(len(hands)):
        row = hands[index]
        if not _take_deal(match, row[:count], rules):
            return False
        start_hand(match, rules)
        if not _take_exchange(match, row[count:], row[2 * count :], rules):
            return False
        table = read_table(match.seen.table)
        while in_play(table) and at < row[-1]:
            hand, move = int(match.hands[table.seat]), int(turns[1, at])
            if turns[0, at] != table.seat or fault(hand, table, rules, move) != Fault.NONE:
                return False
            table, at = take_turn(match, table, move), at + 1
        if in_play(table) or is_drawn(table) or at < row[-1]:
            return False
        titles[index] = match.titles
    return True


def _row_of(hand: Json, players: int, turns: list[Any]) -> list[int]:
    """It adds the hand's turns to `turns`, and raises at anything unexpected."""
    deal, exchange, own = hand["deal"], hand.get("exchange", []), hand["turns"]
    if not (type(hand) is dict and type(deal) is type(exchange) is type(own) is list):
        raise TypeError
    gave, takers = [0] * players, [-1] * players
    for entry in exchange:
        giver, taker, cards = entry["from"], entry["to"], entry["cards"]
        is_typed = type(entry) is dict and type(giver) is type(taker) is int and type(cards) is str
        if not is_typed or giver < 0 or taker < 0 or takers[giver] >= 0:
            raise TypeError
        gave[giver], takers[giver] = parse_cards(cards), taker
    if len(deal) != players or {*map(type, deal)} != {str}:
        raise TypeError
    turns += own
    return [*map(parse_cards, deal), *gave, *takers, len(turns)]


@functools.cache
def _finish_after(titles: int, players: int) -> list[int]:
    return [seat_with(titles, place) for place in range(players)]


def _agrees(claim: Any, truth: list[int]) -> bool:
    return claim is None or (type(claim) is list and claim == truth)


class QuickCheck:
    """It keeps the engine's memory from one record to the next, so one thread may use it."""

    def __init__(self) -> None:
        self._match, self._rules = np.zeros(1, MATCH), Rules()
        self._points = self._match["seen"]["points"][0]
        set_terms(self._match["seen"], Setup(0, self._rules, 1, "fixed"))

    def passes(self, record: Json, setup: Setup) -> bool:
        """Whether a record's hands, their finishes and its points are sure to be right."""
        if setup.rules != self._rules:
            self._rules = setup.rules
            set_terms(self._match["seen"], setup)
        hands, players, turns = record["hands"], setup.players, list[Any]()
        try:
            rows = np.array([_row_of(hand, players, turns) for hand in hands], np.int64)
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            return False
        titles = np.empty(len(hands), np.int64)
        return (
            record.get("titles") is None
            and _follows(self._match, rows, as_array(turns, setup.masks), titles)
            and _agrees(record.get("points"), self._points[:players].tolist())
            and all(
                _agrees(hand.get("finish"), _finish_after(each, players))
                for hand, each in zip(hands, titles.tolist(), strict=True)
            )
        )
