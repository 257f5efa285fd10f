"""A match: the exchange, whose turn it is, and the places."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import combinations
from typing import Any

from daifugo_sim.testing.reference import choices, plays
from daifugo_sim.testing.reference.cards import PASS, REAL_CARDS, cards_of, without, written
from daifugo_sim.testing.reference.options import FORMAT_1_RULES
from daifugo_sim.testing.reference.rule_sets import options_of, rule_names

PASSES_TO_DRAW = 20  # U17


class Match:
    """A match of as many hands as `deals`, each of which is every seat's cards as text.

    `titles` are the places by seat, from 0, in a hand before the first. The match takes the
    tributes of M3 and starts each hand by itself. Everything else, the cards given back, the
    choices of V15 and forced passes too, goes through `play`. The blind cards (V20) are those that
    a deal lacks, and `final-points` (V19) is for the last of `deals`.

    Under `opener=drawn` (V13), `openers` has for each hand the seat drawn, by default seat 0.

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
    _maker: int  # of the last play
    _skips: int  # V11: how many answers that play skips, once its choices are made
    _stops: bool  # whether it then clears the table

    def __init__(
        self,
        deals: Sequence[Sequence[str]],
        rules: object = (),
        titles: Sequence[int] | None = None,
        draws: Sequence[Sequence[int] | None] | None = None,
        openers: Sequence[int] | None = None,
    ) -> None:
        self.options = options_of(rules)
        self.rules = rule_names(self.options)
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
        self._openers = [0] * len(deals) if openers is None else list(openers)
        if len(self._openers) != len(deals) or not set(self._openers) <= set(self._seats):
            raise ValueError(f"openers must be a seat for each hand, not {openers}")
        self.points = [0 for _ in self._seats]
        self._deals = deals
        self._titles = list(titles or ())  # from before the first hand
        self._hands: list[dict[str, Any]] = []  # their records; the last is the one in play
        self._start_hand(sorted(self._seats, key=self._titles.__getitem__) if titles else [])

    @property
    def seat(self) -> int:
        """Who acts now, during the exchange and a choice too."""
        if self._debts:
            return self._debts[0][0]
        if self._tasks:
            return self._maker
        return self.waiting[0] if self.waiting else self._leader

    @property
    def task(self) -> str:
        """What that seat must do: "play", "exchange" (M4), or "bomb", "give" or "discard" (V15)."""
        if self._debts:
            return "exchange"
        return self._tasks[0] if self._tasks else "play"

    @property
    def to_give(self) -> int:
        """How many cards the seat that acts now must give back; 0 outside the exchange."""
        return self._debts[0][2] if self._debts else 0

    def position(self) -> plays.Position:
        """The position of the seat in turn. During a choice, its play is on top of the table."""
        own = self.options.own
        position = plays.Position(
            hand=" ".join(self.held[self.seat]),
            table=list(self._table),
            revolution=self._revolution,
            rules=[*self.rules[: len(self.rules) - len(own)], *own],
        )
        if own:  # V21
            position["inverted"] = self._inverted
        return position

    def legal_moves(self) -> list[str]:
        """The legal moves, gifts or choices, as `task` has it, sorted as text."""
        if self.over:
            return []
        cards = self.held[self.seat]
        if self.to_give:  # M4, V2
            return sorted(set(map(" ".join, combinations(cards, self.to_give))))
        if self._tasks:
            return choices.legal_choices(self.task, cards)
        return plays.legal_moves(
            " ".join(cards), self._table, self._revolution, self.options, inverted=self._inverted
        )

    def greedy(self) -> str:
        """The move, the gift or the choice of the `greedy` baseline."""
        cards = self.held[self.seat]
        if self.to_give:
            return " ".join(cards[: self.to_give])
        if self._tasks:
            return choices.greedy_choice(self.task, cards, self._inverted)
        return plays.greedy_move(
            " ".join(cards), self._table, self._revolution, self.options, inverted=self._inverted
        )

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
        if self._tasks:
            self._choose(text)
        elif text == PASS:
            self._pass()
        else:
            self._lay(self.seat, text)

    def record(self) -> dict[str, Any]:
        """The match so far, as a record. A hand has its `finish` once it has ended."""
        titles = {"titles": self._titles} if self._titles else {}
        form = 1 if set(self.rules) <= FORMAT_1_RULES and not titles else 2
        start = {"format": form, "rules": self.rules, **titles}
        return deepcopy({**start, "hands": self._hands, "points": self.points})

    @property
    def _inverted(self) -> bool:
        return self._revolution != self._back  # T3, H1

    def _check(self, deal: Sequence[str]) -> None:
        """C4, V1, V20: the whole deck but for the blind cards, dealt round from some seat."""
        sizes, deck = self.options.hand_sizes, Counter(self.options.deck)
        dealt = Counter(" ".join(deal).split())
        is_whole = dealt <= deck and set(deck - dealt) <= set(REAL_CARDS)
        if not is_whole or [len(hand.split()) for hand in deal] not in sizes:
            less = f", less {self.options.blind} real cards," if self.options.blind else ""
            raise ValueError(
                f"not the whole deck{less} in hands of {sizes[0]}, from any seat: {deal}"
            )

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
        self._back = False  # H1
        self._tasks: list[str] = []  # V15: the choices that the maker of the last play owes
        self._passes = 0  # U17: in a row
        self._debts: list[tuple[int, int, int]] = []  # M4: giver, taker, number of cards
        if last_finish and not self.options.no_exchange:  # M2, X1
            counts = self.options.exchange[: self.options.players // 2]  # V1, V19: whole pairs
            pairs = zip(last_finish, reversed(last_finish), counts, strict=False)
            self._debts = [(higher, lower, count) for higher, lower, count in pairs if count]
        for higher, lower, count in self._debts:
            # M3: written order ends with the strongest cards, and each rank with its spade.
            self._give(lower, higher, self.held[lower][-count:])
        self._leader = self._first_leader()

    def _first_leader(self) -> int:
        """M2, M4, V13: who leads the hand, as the cards now lie."""
        if not self._last_finish or self.options.leader == "opener":
            return self._opener()
        return self._last_finish[0 if self.options.leader == "millionaire" else -1]

    def _opener(self) -> int:
        """V13, V20: the seat drawn, or who holds the opener card or else the next one dealt."""
        if self.options.opener == "drawn":
            return self._openers[len(self._hands) - 1]
        first = REAL_CARDS.index(self.options.opener)
        cards = REAL_CARDS[first:] + REAL_CARDS[:first]
        return next(seat for card in cards for seat in self._seats if card in self.held[seat])

    def _hand_over(self, giver: int, taker: int, cards: list[str]) -> None:
        self.held[giver] = without(self.held[giver], cards)
        self.held[taker] = written(self.held[taker] + cards).split()

    def _give(self, giver: int, taker: int, cards: list[str]) -> None:
        """M3, M4: a tribute, or the cards given back for one."""
        self._hand_over(giver, taker, cards)
        self._hands[-1]["exchange"].append({"from": giver, "to": taker, "cards": written(cards)})

    def _still_in(self, first: int = 0) -> list[int]:
        """C1, V10: the seats still in the hand, in order of play from `first`."""
        seats = [(first + step * self.direction) % len(self._seats) for step in self._seats]
        return [seat for seat in seats if seat not in self.places]

    def _clear(self) -> None:
        self._table, self.waiting, self.passed = [], [], set()
        self._back = False  # H1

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
        effect = plays.effect_of(play, self._revolution, self._inverted, self.options)
        self._maker, self._skips = seat, effect.skip
        self._stops = effect.stop or effect.trump or plays.stops_on(play, self._table, self.options)
        self._table.append(play)
        self._revolution ^= effect.revolution
        self._back |= effect.back
        if effect.reverse:
            self.direction = -self.direction
        self.held[seat] = without(self.held[seat], cards_of(play))
        self.waiting, self._passes = [], 0
        if not self.options.pass_lock:  # P5, V8
            self.passed = set()
        if not self.held[seat]:
            self._go_out(seat, effect.foul)
        self._tasks = choices.tasks_of(effect)
        self._go_on()

    def _choose(self, text: str) -> None:
        """V15: make one choice."""
        task, named = self._tasks.pop(0), text.split()[1]
        maker, *others = seats = self._still_in(self._maker)
        if task == "bomb":
            for seat in seats:
                self.held[seat] = choices.after_bomb(self.held[seat], named)
        elif task == "give":
            self._hand_over(maker, others[0], [named])
        else:
            self.held[maker].remove(named)
        for seat in seats:
            if not self.held[seat] and seat not in self.places:  # H4: one may have just fallen
                self._go_out(seat, is_foul=False)
        self._go_on()

    def _go_on(self) -> None:
        """The rest of "After a play", once its maker has no choice left to make."""
        maker, still_in = self._maker, self._still_in(self._maker)
        if len(still_in) <= 1:  # M1; V15: a bomb may leave nobody
            self._end_hand()
            return
        if self._tasks and maker in still_in:
            return
        self._tasks = []
        self._leader = still_in[0]  # T1, T2: the maker or, if out, the next one in
        others = [other for other in still_in if other not in {maker, *self.passed}]
        self.waiting = others[self._skips :]  # V11
        if self.options.uecda and self.held[maker]:  # U15: the maker answers their own play
            self.waiting.append(maker)
        if self._stops or not self.waiting:
            self._clear()

    def _free_places(self) -> list[int]:
        return [place for place in self._seats if place not in self.places.values()]

    def _go_out(self, seat: int, is_foul: bool) -> None:
        self.places[seat] = self._free_places()[-1 if is_foul else 0]  # M1, V14
        if self.options.fallen_millionaire and self._last_finish and self.places[seat] == 0:
            millionaire = self._last_finish[0]
            if millionaire not in self.places and len(self._still_in()) > 1:  # H4, V14
                self.places[millionaire] = self._free_places()[-1]
                self.held[millionaire] = []

    def _worth(self) -> Sequence[int]:
        """The points for each place in this hand."""
        if self.options.final_points and len(self._hands) == len(self._deals):  # V19
            return self.options.final_points
        most = 5 if self.options.uecda else self.options.players - 1  # U18; M1, V1
        return self.options.points or [most - place for place in self._seats]

    def _end_hand(self) -> None:
        self._clear()
        self._tasks = []
        for seat in self._draws[len(self._hands) - 1]:  # M1: the one left; U17: all who are
            if seat not in self.places:
                self.places[seat] = self._free_places()[0]
        finish = self._hands[-1]["finish"] = sorted(self.places, key=self.places.__getitem__)
        worth = self._worth()
        for seat, place in self.places.items():
            self.points[seat] += worth[place]
        self.over = True
        if len(self._hands) < len(self._deals):
            self._start_hand(finish)
