"""A match: the exchange, whose turn it is, and the places."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import combinations
from typing import Any

from daifugo_sim.testing.reference import plays
from daifugo_sim.testing.reference.cards import PASS, cards_of, without, written
from daifugo_sim.testing.reference.options import FORMAT_1_RULES, options_of, rule_names

PASSES_TO_DRAW = 20  # U17


class Match:
    """A match of as many hands as `deals`, each of which is every seat's cards as text.

    `titles` are the places by seat, from 0, in a hand before the first. The match takes the
    tributes of M3 and starts each hand by itself. Everything else, the cards given back and forced
    passes too, goes through `play`.

    Under `uecda`, `draws` has for each hand an order of all the seats, or None for seat order. If
    the hand is drawn (U17), those still in take the remaining places in that order. A deal that
    does not start from the last winner (U3) is a ValueError when its hand starts, and ends the
    match.
    """

    over: bool
    held: list[list[str]]  # by seat, always in written order
    direction: int  # 1 or -1
    waiting: list[int]  # who is yet to answer, from the seat in turn; none on a fresh table
    passed: set[int]  # on this table: since the last play, or under V8 since it cleared
    places: dict[int, int]  # by seat, for those who are out

    def __init__(
        self,
        deals: Sequence[Sequence[str]],
        rules: object = (),
        titles: Sequence[int] | None = None,
        draws: Sequence[Sequence[int] | None] | None = None,
    ) -> None:
        self.options = options_of(rules)
        self.rules = rule_names(rules)
        self._seats = range(self.options.players)
        if not deals:
            raise ValueError("a match needs at least one deal")
        for deal in deals:
            self._check(deal)
        if titles is not None and sorted(titles) != list(self._seats):
            raise ValueError(f"titles must be {list(self._seats)} in some order, not {titles}")
        orders = [None] * len(deals) if draws is None else draws
        self._draws = [list(self._seats if order is None else order) for order in orders]
        if list(map(sorted, self._draws)) != [list(self._seats)] * len(deals):
            raise ValueError(f"draws must be an order of the seats for each hand, not {draws}")
        self.points = [0 for _ in self._seats]
        self._deals = deals
        self._titles = list(titles or ())  # from before the first hand
        self._hands: list[dict[str, Any]] = []  # their records; the last is the one in play
        self._start_hand(sorted(self._seats, key=self._titles.__getitem__) if titles else [])

    @property
    def seat(self) -> int:
        """Who acts now, during the exchange too."""
        if self._debts:
            return self._debts[0][0]
        return self.waiting[0] if self.waiting else self._leader

    @property
    def to_give(self) -> int:
        """How many cards the seat that acts now must give back; 0 outside the exchange."""
        return self._debts[0][2] if self._debts else 0

    def position(self) -> plays.Position:
        """The position of the seat in turn."""
        return plays.Position(
            hand=" ".join(self.held[self.seat]),
            table=list(self._table),
            revolution=self._revolution,
            rules=list(self.rules),
        )

    def legal_moves(self) -> list[str]:
        """The legal moves or, during the exchange, the possible gifts, sorted as text."""
        if self.over:
            return []
        if self.to_give:  # M4, V2
            return sorted(set(map(" ".join, combinations(self.held[self.seat], self.to_give))))
        return plays.legal_moves(**self.position())

    def greedy(self) -> str:
        """The move or the gift of the `greedy` baseline."""
        if self.to_give:
            return " ".join(self.held[self.seat][: self.to_give])
        return plays.greedy_move(**self.position())

    def play(self, text: str) -> None:
        """Make one of `legal_moves()`. Anything else is a ValueError, and changes nothing."""
        if self.over:
            raise ValueError("the match is over")
        if text not in self.legal_moves():
            raise ValueError(f"{text!r} is not legal for seat {self.seat} in {self.position()}")
        if self._debts:
            giver, taker, _ = self._debts.pop(0)
            self._give(giver, taker, text.split())
            self._leader = self._first_leader()
            return
        self._hands[-1]["turns"].append([self.seat, text])
        if text == PASS:
            self._pass()
        else:
            self._lay(self.seat, text)

    def record(self) -> dict[str, Any]:
        """The match so far, as a record. A hand has its `finish` once it has ended."""
        titles = {"titles": self._titles} if self._titles else {}
        form = 1 if set(self.rules) <= FORMAT_1_RULES and not titles else 2
        start = {"format": form, "rules": self.rules, **titles}
        return deepcopy({**start, "hands": self._hands, "points": self.points})

    def _check(self, deal: Sequence[str]) -> None:
        """C4, V1: the whole deck, dealt round from some seat."""
        sizes = self.options.hand_sizes
        is_whole = sorted(" ".join(deal).split()) == sorted(self.options.deck)
        if not is_whole or [len(hand.split()) for hand in deal] not in sizes:
            raise ValueError(f"not the whole deck in hands of {sizes[0]}, from any seat: {deal}")

    def _start_hand(self, last_finish: list[int]) -> None:
        deal = [written(hand.split()) for hand in self._deals[len(self._hands)]]
        if self.options.uecda and last_finish:  # U3
            sizes = self.options.hand_sizes[last_finish[0]]
            if [len(hand.split()) for hand in deal] != sizes:
                raise ValueError(f"not dealt from the last winner, in hands of {sizes}: {deal}")
        self.over = False
        self._hands.append({"deal": deal, "exchange": [], "turns": []})
        self.held = [hand.split() for hand in deal]
        self.direction = 1  # V10
        self.waiting, self.passed, self.places = [], set(), {}
        self._last_finish = last_finish  # seats, from Millionaire to Beggar
        self._table: list[str] = []
        self._revolution = False  # T3
        self._passes = 0  # U17: in a row
        self._debts: list[tuple[int, int, int]] = []  # M4: giver, taker, number of cards
        if last_finish and not self.options.no_exchange:  # M2, X1
            self._debts = [(last_finish[0], last_finish[-1], 2)]
            if self.options.players >= 4:  # V1: the Rich and the Poor
                self._debts.append((last_finish[1], last_finish[-2], 1))
        for higher, lower, count in self._debts:
            # M3: written order ends with the strongest cards, and each rank with its spade.
            self._give(lower, higher, self.held[lower][-count:])
        self._leader = self._first_leader()

    def _first_leader(self) -> int:
        """M2, M4, V13: who leads the hand, as the cards now lie."""
        if not self._last_finish or self.options.leader == "opener":
            return next(seat for seat in self._seats if self.options.opener in self.held[seat])
        return self._last_finish[0 if self.options.leader == "millionaire" else -1]

    def _give(self, giver: int, taker: int, cards: list[str]) -> None:
        self.held[giver] = without(self.held[giver], cards)
        self.held[taker] = written(self.held[taker] + cards).split()
        self._hands[-1]["exchange"].append({"from": giver, "to": taker, "cards": written(cards)})

    def _still_in(self, first: int = 0) -> list[int]:
        """C1, V10: the seats still in the hand, in order of play from `first`."""
        seats = [(first + step * self.direction) % len(self._seats) for step in self._seats]
        return [seat for seat in seats if seat not in self.places]

    def _clear(self) -> None:
        self._table, self.waiting, self.passed = [], [], set()

    def _pass(self) -> None:
        self.waiting = self.waiting or self._still_in(self._leader)  # U14: a pass on a lead
        self.passed.add(self.waiting.pop(0))
        self._passes += 1
        if self.options.uecda and self._passes == PASSES_TO_DRAW:  # U17
            self._end_hand()
        elif not self.waiting:  # T1, U16
            self._clear()

    def _lay(self, seat: int, play: str) -> None:
        """Make a play, by the steps of "After a play". T4: they hold for the last cards too."""
        is_foul = plays.is_foul(play, self._revolution, self.options)
        self._revolution ^= plays.is_revolution(play, self.options)
        if plays.reverses(play, self.options):
            self.direction = -self.direction
        self.held[seat] = without(self.held[seat], cards_of(play))
        self._passes = 0
        if not self.held[seat]:
            self._go_out(seat, is_foul)

        self._leader = self._still_in(seat)[0]  # T1, T2: the maker or, if out, the next one in
        if not self.options.pass_lock:  # P5, V8
            self.passed = set()
        others = [other for other in self._still_in(seat) if other not in {seat, *self.passed}]
        self.waiting = others[plays.skips(play, self.options) :]  # V11
        if self.options.uecda and self.held[seat]:  # U15: the maker answers their own play
            self.waiting.append(seat)
        if len(self._still_in()) == 1:  # M1
            self._end_hand()
        elif plays.clears(play, self._table, self.options) or not self.waiting:
            self._clear()
        else:
            self._table.append(play)

    def _free_places(self) -> list[int]:
        return [place for place in self._seats if place not in self.places.values()]

    def _go_out(self, seat: int, is_foul: bool) -> None:
        self.places[seat] = self._free_places()[-1 if is_foul else 0]  # M1, V14
        if self.options.fallen_millionaire and self._last_finish and self.places[seat] == 0:
            millionaire = self._last_finish[0]
            if millionaire not in self.places and len(self._still_in()) > 1:  # H4, V14
                self.places[millionaire] = self._free_places()[-1]
                self.held[millionaire] = []

    def _end_hand(self) -> None:
        self._clear()
        for seat in self._draws[len(self._hands) - 1]:  # M1: the one left; U17: all who are
            if seat not in self.places:
                self.places[seat] = self._free_places()[0]
        finish = self._hands[-1]["finish"] = sorted(self.places, key=self.places.__getitem__)
        most = 5 if self.options.uecda else self.options.players - 1  # U18; M1, V1
        for seat, place in self.places.items():
            self.points[seat] += most - place
        self.over = True
        if len(self._hands) < len(self._deals):
            self._start_hand(finish)
