"""The rules of Daifugo in plain Python: a second statement of them, to test the engine against.

It is slow, and shares no code with the engine. Cards and moves are card text in its written form
("5h JK 7h", "pass"), and a rule set is a collection of names. Comments cite the rules by clause.
"""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from functools import cache
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypedDict

RANKS = "3456789TJQKA2"  # C3
SUITS = "cdhs"
JOKER = "JK"
PASS = "pass"
DECK = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)  # C2
HOUSE_RULES = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire")


class Position(TypedDict):
    """All that decides which moves are legal: the arguments of `legal_moves`."""

    hand: str
    table: list[str]
    revolution: bool
    rules: list[str]


class Play(NamedTuple):
    """What the rules need to know about a group or a sequence."""

    is_sequence: bool
    size: int
    rank: int  # P6: a group's rank or a sequence's lowest, as an index into RANKS
    has_joker: bool
    real_ranks: frozenset[str]
    real_suits: frozenset[str]


def written(cards: Collection[str]) -> str:
    """Some cards as text, in written order."""
    return " ".join(sorted(cards, key=DECK.index))


def rule_names(rules: Collection[str]) -> list[str]:
    """A rule set in the order that records use. An unknown name is a ValueError."""
    known = (*HOUSE_RULES, "no-exchange")
    if not set(rules) <= set(known):
        raise ValueError(f"rules must be a collection of names from {known}, not {rules!r}")
    return [name for name in known if name in rules]


@cache
def describe(play: str) -> Play:
    """Read a play, which must be a group or a sequence in its written form."""
    cards = play.split()
    real = [card for card in cards if card != JOKER]
    ranks = frozenset(card[0] for card in real)
    suits = frozenset(card[1] for card in real)
    # P6: a joker that opens a sequence stands for the rank below the first real card.
    rank = RANKS.index(real[0][0]) - (cards[0] == JOKER) if real else len(RANKS)
    return Play(len(ranks) > 1, len(cards), rank, JOKER in cards, ranks, suits)


def groups(cards: Collection[str], size: int) -> Iterator[str]:
    """P1: the groups of one size that can be made from these cards."""
    joker = [JOKER] if JOKER in cards else []
    if size == 1:
        yield from (card for card in DECK if card in cards)
    elif size <= 4:
        for rank in RANKS:
            same_rank = [rank + suit for suit in SUITS if rank + suit in cards]
            yield from map(" ".join, combinations(same_rank + joker, size))


def sequences(cards: Collection[str], size: int) -> Iterator[str]:
    """P2: the sequences of one size that can be made from these cards."""
    for suit in SUITS:
        whole_suit = [rank + suit for rank in RANKS]
        if size < 3 or sum(card in cards for card in [*whole_suit, JOKER]) < size:
            continue
        for low in range(len(RANKS) - size + 1):
            run = whole_suit[low : low + size]
            missing = [card for card in run if card not in cards]
            if not missing:
                yield " ".join(run)
            if JOKER in cards and len(missing) <= 1:
                for replaced in missing or run:  # P3: it may stand for a card that is held
                    yield " ".join(JOKER if card == replaced else card for card in run)


def is_revolution(play: str) -> bool:
    """T3: a group of four, with or without the joker."""
    return describe(play).size == 4 and not describe(play).is_sequence


def is_inverted(table: Sequence[str], revolution: bool, rules: Collection[str]) -> bool:
    """H1: any number of real jacks on the table flip the order once, on top of a revolution."""
    jack_back = "jack-back" in rules and any("J" in describe(play).real_ranks for play in table)
    return revolution != jack_back


def strength(play: str, inverted: bool) -> int:
    """C3, P6: greater for a stronger play. The lone joker is on top in both orders."""
    rank = describe(play).rank
    return -rank if inverted and play != JOKER else rank


def locked_suits(table: Sequence[str], rules: Collection[str]) -> frozenset[str] | None:
    """H2: the suits that the table is locked to, if it is."""
    if "suit-lock" in rules:
        for pair in pairwise(map(describe, table)):
            definite = all(play.is_sequence or not play.has_joker for play in pair)
            if definite and pair[0].real_suits == pair[1].real_suits:
                return pair[0].real_suits
    return None


def clears(play: str, table: Sequence[str]) -> bool:
    """Whether a legal play on this table clears it at once."""
    # T2: a real 8. H3: the 3 of spades, which is all that ever covers the lone joker.
    return "8" in describe(play).real_ranks or list(table[-1:]) == [JOKER]


def legal_moves(
    hand: str, table: Sequence[str] = (), revolution: bool = False, rules: Collection[str] = ()
) -> list[str]:
    """Every legal move, sorted as text.

    `table` holds the plays since it last cleared, oldest first. `revolution` says that one is in
    force now, after those plays.
    """
    cards = set(hand.split())
    if not table:  # P4
        sizes = range(1, len(cards) + 1)
        return sorted(p for n in sizes for kind in (groups, sequences) for p in kind(cards, n))

    if table[-1] == JOKER and "spade-three" in rules and "3s" in cards:  # H3
        return ["3s", PASS]

    top = describe(table[-1])
    same_kind = sequences if top.is_sequence else groups
    inverted = is_inverted(table, revolution, rules)
    lock = locked_suits(table, rules)
    covers = [
        play
        for play in same_kind(cards, top.size)
        if strength(play, inverted) > strength(table[-1], inverted)  # P5
        and (lock is None or describe(play).real_suits <= lock)  # H2
    ]
    return sorted([*covers, PASS])  # P5


def greedy_move(
    hand: str, table: Sequence[str] = (), revolution: bool = False, rules: Collection[str] = ()
) -> str:
    """The move of the `greedy` yardstick."""
    inverted = is_inverted(table, revolution, rules)

    def preference(text: str) -> tuple[bool, int, int, bool, list[str]]:
        play = describe(text)
        suits = sorted(play.real_suits)  # their written order is alphabetical
        return play.has_joker, strength(text, inverted), -play.size, play.is_sequence, suits

    plays = [move for move in legal_moves(hand, table, revolution, rules) if move != PASS]
    return min(plays, key=preference, default=PASS)


class Match:
    """A match of as many hands as `deals`, each of which is the four seats' cards as text.

    It takes the tributes of M3 and starts each hand by itself. Everything else, the cards given
    back and forced passes too, goes through `play`.
    """

    def __init__(self, deals: Sequence[Sequence[str]], rules: Collection[str] = ()) -> None:
        if not deals:
            raise ValueError("a match needs at least one deal")
        for deal in deals:  # C4
            sizes = sorted(len(hand.split()) for hand in deal)
            if sizes != [13, 13, 13, 14] or set(" ".join(deal).split()) != set(DECK):
                raise ValueError(f"not the whole deck in hands of 13, 13, 13 and 14: {deal}")
        self.rules = rule_names(rules)
        self.over = False
        self.points = [0, 0, 0, 0]
        self._deals = deals
        self._hands: list[dict[str, Any]] = []  # their records; the last is the one in play
        self._titles: list[int] = []  # the last hand's seats, from Millionaire to Beggar
        self._start_hand()

    @property
    def seat(self) -> int:
        """Who acts now, during the exchange too."""
        return self._debts[0][0] if self._debts else self._turn

    @property
    def to_give(self) -> int:
        """How many cards that seat must give back; 0 outside the exchange."""
        return self._debts[0][2] if self._debts else 0

    def position(self) -> Position:
        """The position of the seat in turn."""
        return Position(
            hand=" ".join(self.held[self.seat]),
            table=list(self._table),
            revolution=self._revolution,
            rules=list(self.rules),
        )

    def legal_moves(self) -> list[str]:
        """The legal moves or, during the exchange, the possible gifts, sorted as text."""
        if self.over:
            return []
        if self.to_give:  # M4
            return sorted(map(" ".join, combinations(self.held[self.seat], self.to_give)))
        return legal_moves(**self.position())

    def greedy(self) -> str:
        """The move or the gift of the `greedy` yardstick."""
        if self.to_give:
            return " ".join(self.held[self.seat][: self.to_give])
        return greedy_move(**self.position())

    def play(self, text: str) -> None:
        """Make one of `legal_moves()`. Anything else is a ValueError, and changes nothing."""
        if self.over:
            raise ValueError("the match is over")
        if text not in self.legal_moves():
            raise ValueError(f"{text!r} is not legal for seat {self.seat} in {self.position()}")
        if self._debts:
            giver, taker, _ = self._debts.pop(0)
            self._give(giver, taker, text.split())
            return
        self._hands[-1]["turns"].append([self._turn, text])
        if text == PASS:
            self._pass()
        else:
            self._lay(text)

    def record(self) -> dict[str, Any]:
        """The match so far, as a record. A hand has its `finish` once it has ended."""
        return deepcopy(
            {"format": 1, "rules": self.rules, "hands": self._hands, "points": self.points}
        )

    def _start_hand(self) -> None:
        deal = [written(hand.split()) for hand in self._deals[len(self._hands)]]
        self._hands.append({"deal": deal, "exchange": [], "turns": []})
        self.held = [hand.split() for hand in deal]  # by seat, always in written order
        self._table: list[str] = []
        self._revolution = False  # T3
        self._maker = 0  # of the last play
        self._passed: set[int] = set()  # since the last play
        self._out: list[int] = []  # in order
        self._fallen: list[int] = []  # H4
        self._debts: list[tuple[int, int, int]] = []  # M4: giver, taker, number of cards
        if not self._titles:  # M2
            self._turn = next(seat for seat in range(4) if "3d" in self.held[seat])
            return
        millionaire, rich, poor, beggar = self._titles
        self._turn = beggar  # M4
        if "no-exchange" not in self.rules:  # X1
            # M3: written order ends with the strongest cards, and each rank with its spade.
            self._give(beggar, millionaire, self.held[beggar][-2:])
            self._give(poor, rich, self.held[poor][-1:])
            self._debts = [(millionaire, beggar, 2), (rich, poor, 1)]

    def _give(self, giver: int, taker: int, cards: list[str]) -> None:
        self.held[giver] = [card for card in self.held[giver] if card not in cards]
        self.held[taker] = sorted(self.held[taker] + cards, key=DECK.index)
        self._hands[-1]["exchange"].append({"from": giver, "to": taker, "cards": written(cards)})

    def _still_in(self, first: int = 0) -> list[int]:
        """C1: the seats still in the hand, in order of play from `first`."""
        return [seat % 4 for seat in range(first, first + 4) if self.held[seat % 4]]

    def _clear(self) -> None:
        """T1, T2: the maker of the last play leads or, if out, the next one still in."""
        self._table = []
        self._turn = self._still_in(self._maker)[0]

    def _pass(self) -> None:
        self._passed.add(self._turn)
        if self._passed >= set(self._still_in()) - {self._maker}:  # T1
            self._clear()
        else:
            self._turn = self._still_in(self._turn + 1)[0]

    def _lay(self, play: str) -> None:
        seat = self._maker = self._turn
        self._passed = set()  # P5: a pass does not bar a later turn
        self.held[seat] = [card for card in self.held[seat] if card not in play.split()]
        if not self.held[seat]:
            self._go_out(seat)
        if is_revolution(play):  # T4: this and what follows hold for a player's last cards too
            self._revolution = not self._revolution
        if len(self._still_in()) == 1:  # M1
            self._end_hand()
        elif clears(play, self._table):
            self._clear()
        else:
            self._table.append(play)
            self._turn = self._still_in(seat + 1)[0]

    def _go_out(self, seat: int) -> None:
        self._out.append(seat)
        if "fallen-millionaire" in self.rules and self._titles:  # H4
            millionaire = self._titles[0]
            if len(self._out) == 1 and seat != millionaire:
                self._fallen = [millionaire]
                self.held[millionaire] = []

    def _end_hand(self) -> None:
        self._titles = self._hands[-1]["finish"] = self._out + self._still_in() + self._fallen
        for seat, points in zip(self._titles, (3, 2, 1, 0), strict=True):  # M1
            self.points[seat] += points
        self.over = len(self._hands) == len(self._deals)
        if not self.over:
            self._start_hand()
