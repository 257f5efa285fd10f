"""Checking a line of JSON in one call of the replayer, as `verify` does for millions of them.

It only ever says yes. Whatever is wrong, or just unusual, is left to `checking`, which takes the
record through the same replayer a step at a time, so that it can say why.
"""

import functools
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import REAL, union
from daifugo_sim.core.masks import cards_dealt, deck_of
from daifugo_sim.core.match.dealing import goes_round, suits_titles
from daifugo_sim.core.match.log import ACTION, packed_action
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.replay import EXPLICIT, replay
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.transitions import start_hand, start_match
from daifugo_sim.core.moves import size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS, seats_in_order
from daifugo_sim.core.table import is_drawn, read_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Records
from daifugo_sim.jit.tiers import tiered
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.notation.positions import spelling_at
from daifugo_sim.notation.spellings import CARD_NAMES
from daifugo_sim.records.actions import actions_by_turn
from daifugo_sim.records.checking import terms_of

Words = NDArray[np.int64]
Letters = NDArray[np.uint8]
Seat = Annotated[int, msgspec.Meta(ge=0, lt=MAX_SEATS)]

_TRIBUTE, _GIFT = int(Phase.TRIBUTE), int(Phase.GIFT)
_SPACE, _BAR = b" |"
_CARD_BY_LETTERS = np.full((256, 256), -1, np.int8)
for _index, _name in enumerate(CARD_NAMES):
    _CARD_BY_LETTERS[tuple(_name.encode())] = _index


class _Transfer(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    giver: Seat = msgspec.field(name="from")
    taker: Seat = msgspec.field(name="to")
    cards: str


class _Hand(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    deal: list[str]
    turns: list[tuple[Seat, str]]
    exchange: tuple[_Transfer, ...] = ()
    finish: list[int] | None = None


class _Record(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    hands: list[_Hand]
    format: int | None = None
    seed: int | None = None
    match: int | None = None
    rules: list[str] | None = None
    players: list[str] | None = None
    points: list[int] | None = None


_decode = msgspec.json.Decoder(_Record).decode
_finish_after = functools.cache(seats_in_order)


@jitable
def _read_deals(text: Letters, out: Words) -> bool:
    """Fill `out` with bitboards, if the text has just so many hands, spelt as we spell them.

    A bar ends each hand, and one more ends the text. Deals never repeat, so no cache could help.
    """
    at = 0
    for index in range(len(out)):
        hand = 0
        while text[at] != _BAR:
            card = int(_CARD_BY_LETTERS[text[at], text[at + 1]])
            if card < 0 or text[at + 2] not in (_SPACE, _BAR):
                return False
            more = union(hand, 1 << card)
            if size(more) != size(hand) + 1:
                return False
            hand, at = more, at + 2 + int(text[at + 2] == _SPACE)
        out[index], at = hand, at + 1
    return at == len(text) - 1


@tiered
def _replay_hands(
    boxed: Records, text: Letters, actions: Records, stops: Words, titles: Words
) -> bool:
    """Whether a match is legal and whole. It fills in the titles of each hand.

    `text` has the deals, and `stops` says where each hand's actions stop.
    """
    match, rules, start = boxed[0], boxed[0].seen.rules, 0
    deals = np.empty(len(stops) * rules.players, np.int64)
    if not _read_deals(text, deals):
        return False
    start_match(match, 0, 0, 0, rules.players)
    for index in range(len(stops)):
        deal, stop = deals[index * rules.players :][: rules.players], stops[index]
        cards = count = 0
        for seat in range(rules.players):
            match.dealt[seat] = hand = int(deal[seat])
            cards, count = union(cards, hand), count + size(hand)
        is_the_deck = cards | REAL == deck_of(rules) and count == size(cards) == cards_dealt(rules)
        if not (
            is_the_deck and goes_round(deal, rules) and suits_titles(deal, match.titles, rules)
        ):
            return False
        start_hand(match, rules)
        if replay(match, actions[start:stop], EXPLICIT) < stop - start:
            return False
        if match.seen.phase != Phase.OVER or is_drawn(read_table(match.seen.table)):
            return False  # the places of a draw must come from the record
        titles[index], start = match.titles, stop
    return True


class BulkCheck:
    """It counts the lines that have `passed`. `rules` serve for records that name none."""

    def __init__(self, rules: Rules) -> None:
        self.passed, self._default, self._match = 0, rules, np.zeros(1, MATCH)
        self._points = self._match["seen"]["points"][0]
        self._terms: object = None

    def _use(self, setup: Setup) -> None:
        self._players, self._turns = setup.players, actions_by_turn(spelling_at(setup.masks))
        set_terms(self._match, setup)

    def passes(self, line: str) -> bool:
        """Whether it is sure to be one record, with the right hands, finishes and points."""
        try:
            is_right = self._is_right(_decode(line))
        except ValueError:  # not of the usual form, or with text that is no cards
            return False
        self.passed += is_right
        return is_right

    def _is_right(self, record: _Record) -> bool:
        terms = (
            record.format,
            record.rules,
            record.players and len(record.players),
            len(record.hands),
        )
        if terms != self._terms:  # as a rule, a file's records all have the same
            self._use(terms_of(msgspec.structs.asdict(record), self._default, False)[0])
            self._terms = terms
        players, deals, actions, stops = self._players, list[str](), list[bytes](), []
        for hand in record.hands:
            if len(hand.deal) != players:
                return False
            tributes = (len(hand.exchange) + 1) // 2  # so that an odd one out leaves a gift owing
            for index, each in enumerate(hand.exchange):
                kind = _TRIBUTE if index < tributes else _GIFT
                actions.append(packed_action(kind, each.giver, each.taker, parse_cards(each.cards)))
            actions += map(self._turns.__getitem__, hand.turns)
            deals += hand.deal
            stops.append(len(actions))
        text = np.frombuffer(("|".join(deals) + "||").encode(), np.uint8)
        joined, titles = np.frombuffer(b"".join(actions), ACTION), np.empty(len(stops), np.int64)
        if not _replay_hands(self._match, text, joined, np.array(stops, np.int64), titles):
            return False
        finishes = (_finish_after(each, players) for each in titles.tolist())
        return record.points in (None, self._points[:players].tolist()) and all(
            hand.finish in (None, due) for hand, due in zip(record.hands, finishes, strict=True)
        )
