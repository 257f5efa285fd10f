"""The engine's match, driven from Python. It trusts its caller; `Game` is the one that checks."""

import functools

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core import match as engine
from daifugo_sim.core.cards import JOKER, Cards
from daifugo_sim.core.dealing import Hands, deal, holder, traders
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import LOG, MATCH, NO_TITLES, Record, read_table
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.jit.compiling import kernel

Boxed = NDArray[np.record]
"""One record in an array. Python hands that to a kernel many times faster than the bare record."""

_PLAIN_MATCH = np.dtype(MATCH.descr)
_deal = kernel(deal)


@kernel
def _start_match(match: Boxed, seed: int, number: int, balanced: int) -> None:
    engine.start_match(match[0], seed, number, balanced)


@kernel
def _start_hand(match: Boxed, hands: Hands) -> None:
    engine.start_hand(match[0], hands)


@kernel
def _apply(match: Boxed, move: Move) -> None:
    engine.apply(match[0], move)


@kernel
def _write_log(match: Boxed, log: Boxed) -> None:
    engine.write_log(match[0], log[0])


@kernel
def _offer(match: Boxed) -> int:
    return engine.offer(match[0], read_table(match[0].seen.table))


@kernel
def _look(match: Boxed, seat: int) -> None:
    engine.look(match[0], read_table(match[0].seen.table), seat)


def copy_of(record: Record) -> Record:
    """A record with memory of its own."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]


def turns_of(log: Record) -> NDArray[np.int64]:
    """A row of seat and move for each turn of a hand."""
    turns: NDArray[np.int64] = log["turns"][: read_table(log["table"]).turn]
    return turns


@functools.cache
def exchange_ways(titles: int) -> tuple[tuple[int, int], ...]:
    """Giver and taker of the two tributes, and then of the two gifts, after these titles."""
    gifts = traders(titles, 2), traders(titles, 1)
    return *((lower, upper) for upper, lower in gifts), *gifts


def transfers_of(log: Record) -> list[tuple[int, int, Cards]]:
    """The exchange so far as giver, taker and cards: the tributes, and then the gifts."""
    titles, gave = int(log["last_titles"]), log["gave"].tolist()
    if titles == NO_TITLES or not any(gave):
        return []
    return [(giver, taker, gave[giver]) for giver, taker in exchange_ways(titles) if gave[giver]]


def moves_of(log: Record) -> list[Move]:
    """Every decision of a hand: the gifts, and then the turns."""
    return [gift for _, _, gift in transfers_of(log)[2:]] + list(turns_of(log)[:, 1].tolist())


class Course:
    """A match under way, with the logs of the hands before the present one.

    `match`, `plain` and `boxed` are all the same `memory`. `match` has its fields as attributes,
    `plain` has them as items, which are far quicker to reach, and `boxed` is for kernels.
    """

    def __init__(self, setup: Setup, number: int) -> None:
        self.setup, self.number = setup, number
        self.earlier = list[Record]()
        self.deals: dict[int, Hands] = {}  # by hand number, where they are not the seed's
        self.tributes: dict[int, dict[int, Cards]] = {}  # likewise, and then by count
        self._own(bytearray(MATCH.itemsize))
        seen = self.plain["seen"]
        seen["rules"], seen["hand_count"] = setup.rules, setup.hands
        _start_match(self.boxed, setup.seed, number, setup.balanced)

    def _own(self, memory: bytearray) -> None:
        self.memory = memory
        self.boxed: Boxed = np.frombuffer(memory, MATCH)
        self.match: Record = self.boxed[0]
        self.plain: Record = np.frombuffer(memory, _PLAIN_MATCH)[0]

    def copy(self) -> "Course":
        """A course that goes its own way from here."""
        twin = Course.__new__(Course)
        vars(twin).update(vars(self), earlier=list(self.earlier))
        twin._own(bytearray(self.memory))
        return twin

    @property
    def table(self) -> Table:
        """The table now."""
        return read_table(self.plain["seen"]["table"])

    @property
    def hand_number(self) -> int:
        """The present hand's number, from 1."""
        return int(self.plain["seen"]["hand_number"])

    @property
    def to_give(self) -> int:
        """How many cards the seat in turn must give back."""
        return int(self.plain["seen"]["to_give"])

    @property
    def held(self) -> list[Cards]:
        """Each seat's cards."""
        return list(self.plain["hands"].tolist())

    def log(self) -> Record:
        """The present hand so far."""
        log = np.zeros(1, LOG)
        _write_log(self.boxed, log)
        return log[0]

    def start_hand(self) -> None:
        """Deal the next hand and take its tributes."""
        number = self.hand_number + 1
        if number > 1:
            self.earlier.append(self.log())
        _start_hand(self.boxed, self.deals.get(number) or _deal(self.plain["deals"], number))
        for count, tribute in self.tributes.get(number, {}).items():
            self.replace_tribute(count, tribute)

    def replace_tribute(self, count: int, tribute: Cards) -> None:
        """Have other cards of equal strength be the tribute just taken (M3)."""
        match = self.plain
        upper, lower = traders(int(match["seen"]["last_titles"]), count)
        match["hands"][[upper, lower]] ^= match["gave"][lower] ^ tribute
        match["gave"][lower] = match["received"][upper] = tribute
        match["joker_held"] = holder(match["hands"], JOKER)
        self.tributes.setdefault(self.hand_number, {})[count] = tribute

    def apply(self, move: Move) -> None:
        """Make a legal move or gift."""
        _apply(self.boxed, move)

    def advance(self, move: Move) -> None:
        """The same, and if it ends a hand, go on to the next."""
        self.apply(move)
        self.move_on()

    def move_on(self) -> None:
        """Start the next hand, if one is due."""
        if not in_play(self.table) and self.hand_number < self.setup.hands:
            self.start_hand()

    def legal(self) -> Moves:
        """What the seat in turn may do."""
        moves: Moves = self.plain["moves"][: _offer(self.boxed)].copy()
        return moves

    def look(self, seat: int) -> tuple[bytes, Record]:
        """What a seat knows, and a copy of its scratch: the two parts of its view."""
        boxed = np.frombuffer(bytearray(self.memory), MATCH)
        _look(boxed, seat)
        return boxed["seen"].tobytes(), copy_of(boxed["scratch"][0, seat])
