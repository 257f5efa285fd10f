"""The engine's match, driven from Python. It trusts its caller; `Game` is the one that checks."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import transitions as engine
from daifugo_sim.core.match.dealing import NO_TITLES, deals_for, smallest_trade, traders
from daifugo_sim.core.match.memory import LOG, MATCH, set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES, Move, size
from daifugo_sim.core.seats import MILLIONAIRE, packed_by_seat, seat_with
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.core.table import Step, Table, in_play, read_table, step
from daifugo_sim.jit.records import Record, Records, copy_of
from daifugo_sim.jit.tiers import tiered

Deal = Sequence[Cards]

_PLAIN_MATCH = np.dtype(MATCH.descr)


@tiered
def _start_match(match: Records, seed: int, number: int, seat_mode: int) -> None:
    engine.start_match(match[0], seed, number, seat_mode, match[0].seen.rules.players)


@tiered
def _start_hand(match: Records, is_dealt: bool) -> None:
    if is_dealt:
        engine.start_hand(match[0], match[0].seen.rules)
    else:
        engine.deal_next(match[0], match[0].seen.rules)


@tiered
def _apply(match: Records, move: Move) -> None:
    engine.apply(match[0], move)


@tiered
def _write_log(match: Records, log: Records) -> None:
    engine.write_log(match[0], log[0])


@tiered
def _list_choices(match: Records, out: Moves) -> int:
    return engine.list_choices(match[0], match[0].seen.rules, out)


@tiered
def _look(match: Records, seat: int) -> None:
    engine.look(match[0], seat, match[0].seen.rules)


def turns_of(log: Record) -> NDArray[np.int64]:
    """A row of seat and move for each turn of a hand."""
    turns: NDArray[np.int64] = log["turns"][: read_table(log["table"]).turn]
    return turns


@functools.cache
def exchange_ways(titles: int, players: int) -> tuple[tuple[int, int], ...]:
    """Giver and taker of the tributes, and then of the gifts, after these titles."""
    gifts = [traders(titles, count, players) for count in range(2, smallest_trade(players) - 1, -1)]
    return *((lower, upper) for upper, lower in gifts), *gifts


def transfers_of(log: Record) -> list[tuple[int, int, Cards]]:
    """The exchange so far as giver, taker and cards: the tributes, and then the gifts."""
    titles, gave = int(log["last_titles"]), log["gave"].tolist()
    if titles == NO_TITLES or not any(gave):
        return []
    ways = exchange_ways(titles, int(log["players"]))
    return [(giver, taker, gave[giver]) for giver, taker in ways if gave[giver]]


def dealt_in(log: Record) -> list[Cards]:
    """Each seat's cards before the exchange."""
    return list(log["dealt"][: log["players"]].tolist())


def tributes_and_gifts(log: Record) -> tuple[list[Cards], list[Cards]]:
    """The cards of the exchange so far."""
    moved, trades = [each[2] for each in transfers_of(log)], 3 - smallest_trade(log["players"])
    return moved[:trades], moved[trades:]


def moves_of(log: Record) -> list[Move]:
    """Every decision of a hand: the gifts, and then the turns."""
    return tributes_and_gifts(log)[1] + list(turns_of(log)[:, 1].tolist())


def suits_titles(deal: Deal, titles: int, rules: Masks) -> bool:
    """Whether a deal can follow a hand with these titles (U3)."""
    if not rules.winner_deals or titles == NO_TITLES:
        return True
    winner = seat_with(titles, MILLIONAIRE)
    return size(deal[winner]) > size(deal[winner - 1])


def _ranks(held: Cards) -> list[int]:
    return [bit // 4 for bit in range(held.bit_length()) if held >> bit & 1]


class MatchState:
    """A match under way, with the logs of the hands before the present one.

    `match`, `plain` and `boxed` are all the same `memory`. `match` has its fields as attributes,
    `plain` has them as items, which are far quicker to reach, and `boxed` is for kernels.
    With `titles`, its first hand follows one that ended so.
    """

    def __init__(self, setup: Setup, number: int, titles: int = NO_TITLES) -> None:
        self.setup, self.number, self.rules = setup, number, setup.masks
        self.earlier = list[Record]()
        self.deals: dict[int, Deal] = {}  # by hand number, where they are not the seed's
        self.tributes: dict[int, dict[int, Cards]] = {}  # likewise, and then by count
        self.finishes: dict[int, Sequence[int]] = {}  # likewise, for a hand that is drawn (U17)
        self._own(bytearray(MATCH.itemsize))
        set_terms(self.boxed, setup)
        _start_match(self.boxed, setup.seed, number, setup.seat_mode)
        self.plain["titles"] = titles

    def _own(self, memory: bytearray) -> None:
        self.memory = memory
        self.boxed: Records = np.frombuffer(memory, MATCH)
        self.match: Record = self.boxed[0]
        self.plain: Record = np.frombuffer(memory, _PLAIN_MATCH)[0]

    def copy(self) -> "MatchState":
        """A course that goes its own way from here."""
        twin = MatchState.__new__(MatchState)
        vars(twin).update(vars(self), earlier=list(self.earlier))
        twin._own(bytearray(self.memory))
        return twin

    def reseed(self, seed: int) -> None:
        """Take another seed's deals and random streams from here on."""
        self.setup = setup = self.setup._replace(seed=seed)
        self.plain["deals"] = deals_for(seed, self.number, setup.seat_mode, setup.players)
        self.plain["choices"] = stream_for(seed, CHOICES, self.number)
        self.plain["lots"] = packed_by_seat(self.finishes.get(self.hand_number, ()))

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
    def turn(self) -> int:
        """The number of the turn that is due, from 1, or 0 in the exchange."""
        return 0 if self.to_give else self.table.turn + 1

    @property
    def held(self) -> list[Cards]:
        """Each seat's cards."""
        return list(self.plain["hands"][: self.rules.players].tolist())

    @property
    def points(self) -> list[int]:
        """Each seat's points from the hands that have ended."""
        return list(self.plain["seen"]["points"][: self.rules.players].tolist())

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
        if number in self.deals:
            self.plain["dealt"][: self.rules.players] = self.deals[number]
        self.plain["lots"] = packed_by_seat(self.finishes.get(number, ()))
        _start_hand(self.boxed, number in self.deals)
        for count, tribute in self.tributes.get(number, {}).items():
            self.replace_tribute(count, tribute)  # unless the match has gone another way

    def replace_tribute(self, count: int, tribute: Cards) -> bool:
        """Have other cards be the tribute just taken, if they are as strong and can be (M3)."""
        match = self.plain
        upper, lower = traders(int(match["seen"]["last_titles"]), count, self.rules.players)
        taken, dealt = int(match["gave"][lower]), int(match["dealt"][lower])
        is_equal = _ranks(tribute) == _ranks(taken) and not self.setup.rules.uecda  # U21
        if tribute != taken and (tribute & ~dealt or not is_equal):
            return False
        match["hands"][[upper, lower]] ^= taken ^ tribute  # never a joker
        match["gave"][lower] = match["received"][upper] = tribute
        self.tributes.setdefault(self.hand_number, {})[count] = tribute
        return True

    def step(self, move: Move) -> Step:
        """What would come of a legal move."""
        table = self.table
        return step(table, self.held[table.seat], move, self.rules)

    def apply(self, move: Move) -> None:
        """Make a legal move or gift."""
        _apply(self.boxed, move)

    def advance(self, move: Move) -> None:
        """The same, and if it ends a hand, go on to the next."""
        self.apply(move)
        self.move_on()

    def move_on(self) -> None:
        """Start the next hand, if one is due."""
        if in_play(self.table) or (number := self.hand_number + 1) > self.setup.hands:
            return
        titles = int(self.plain["titles"])
        while (deal := self.deals.get(number)) and not suits_titles(deal, titles, self.rules):
            self.deals = self.deals | {number: [*deal[1:], deal[0]]}  # the match went another way
        self.start_hand()

    def legal(self) -> Moves:
        """What the seat in turn may do."""
        moves = np.empty(MAX_MOVES, np.int64)
        return moves[: _list_choices(self.boxed, moves)].copy()

    def look(self, seat: int) -> tuple[bytes, Record]:
        """What a seat knows, and a copy of its scratch: the two parts of its view."""
        boxed = np.frombuffer(bytearray(self.memory), MATCH)
        _look(boxed, seat)
        return boxed["seen"].tobytes(), copy_of(boxed["scratch"][0, seat])
