"""One match, driven from Python. It trusts its caller; `Game` is the one that checks.

This is the only Python that reaches into a `MATCH` record. Everything else asks a `MatchState`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from daifugo_sim.core.advance import Step, step
from daifugo_sim.core.cards import JOKER, Cards
from daifugo_sim.core.choices import as_listed, choice_due, move_cards
from daifugo_sim.core.match import exchange, transitions
from daifugo_sim.core.match.dealing import NO_TITLES, deals_for, holders, set_aside, suits_titles
from daifugo_sim.core.match.log import LOG, write_log
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.phases import Decision, Phase
from daifugo_sim.core.match.replay import EXPLICIT, replay
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES, Move
from daifugo_sim.core.seats import MAX_SEATS, packed_by_seat
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.core.table import Table, plays_so_far
from daifugo_sim.jit.records import Record, Records, copy_of
from daifugo_sim.jit.tiers import tiered
from daifugo_sim.jit.words import words_type

Deal = Sequence[Cards]

_MatchWords, _SeenWords = words_type(MATCH), words_type(MATCH["seen"])
_SEEN_AT: int = MATCH.fields["seen"][1] // 8  # type: ignore[index]
_BY_SEAT = ("hands", "dealt", "gave", "received")


@tiered
def _start_match(match: Records, seed: int, number: int, seat_mode: int) -> None:
    transitions.start_match(match[0], seed, number, seat_mode, match[0].seen.rules.players)


@tiered
def _start_hand(match: Records, is_dealt: bool) -> None:
    if is_dealt:
        transitions.start_hand(match[0], match[0].seen.rules)
    else:
        transitions.deal_next(match[0], match[0].seen.rules)


@tiered
def _swap_tribute(match: Records, pair: int, tribute: Cards) -> bool:
    return exchange.swap_tribute(match[0], pair, tribute)


@tiered
def _apply(match: Records, move: Move) -> None:
    transitions.apply(match[0], move)


@tiered
def _replay(match: Records, actions: Records, leads: int) -> int:
    return replay(match[0], actions, leads)


@tiered
def _write_log(match: Records, log: Records) -> None:
    write_log(match[0], log[0])


@tiered
def _list_choices(match: Records, out: Moves) -> int:
    return transitions.list_choices(match[0], match[0].seen.rules, out)


@tiered
def _look(match: Records, seat: int) -> None:
    transitions.look(match[0], seat, match[0].seen.rules)


class Position(NamedTuple):
    """Where a match stands within a hand, as plain data. The sequences of cards go by seat."""

    hand_number: int
    last_titles: int
    points: Sequence[int]
    phase: Phase
    owed: int  # the count of the pending decision
    table: Table
    turns: Sequence[Sequence[int]]  # a seat and a move for each play and pass
    hands: Sequence[Cards]
    dealt: Sequence[Cards]
    gave: Sequence[Cards]
    received: Sequence[Cards]


class MatchState:
    """Match `number` of a setup, with the logs of the hands before the present one.

    With `titles`, its first hand follows one that ended so. A `seating` replaces the seed's.
    """

    def __init__(
        self, setup: Setup, number: int, titles: int = NO_TITLES, seating: int | None = None
    ) -> None:
        self.setup, self.number, self.rules = setup, number, setup.masks
        self.earlier = list[Record]()
        # What does not come from the seed, by hand number:
        self.deals: dict[int, Deal] = {}
        self.tributes: dict[int, dict[int, Cards]] = {}  # and then by pair
        self.lots: dict[int, Sequence[int]] = {}  # the seats in a drawn order (U17, V13)
        self._adopt(bytearray(MATCH.itemsize))
        set_terms(self._boxed, setup)
        _start_match(self._boxed, setup.seed, number, setup.seat_mode)
        self._match.titles = titles
        if seating is not None:
            self._match.seating = seating

    def _adopt(self, memory: bytearray) -> None:
        """See one memory in two ways: as a record for the kernels, and as words for Python."""
        self._memory, words = memory, memoryview(memory).cast("q")
        self._boxed: Records = np.frombuffer(memory, MATCH)
        self._match: Any = _MatchWords(words)
        self._seen: Any = _SeenWords(words[_SEEN_AT:])

    @classmethod
    def from_loop(cls, setup: Setup, number: int, match: Record) -> Self:
        """A copy of a loop's `MATCH` record, without the logs of its earlier hands."""
        state = cls(setup, number)
        state._memory[:] = match.tobytes()
        return state

    def copy(self) -> "MatchState":
        """A state that goes its own way from here."""
        twin = MatchState.__new__(MatchState)
        vars(twin).update(vars(self), earlier=list(self.earlier))
        twin._adopt(bytearray(self._memory))
        return twin

    def go_back_to(self, earlier: "MatchState") -> None:
        """Undo all since a copy was taken, within the same hand."""
        self._memory[:] = earlier._memory

    @property
    def pending(self) -> Decision:
        """The decision that is due."""
        return Decision(self._seen.phase, self.table.seat, self._seen.count)

    @property
    def phase(self) -> int:
        """The kind of that decision."""
        return int(self._seen.phase)

    @property
    def table(self) -> Table:
        """The table now."""
        return Table._make(self._seen.table.tolist())

    @property
    def hand_number(self) -> int:
        """The present hand's number, from 1."""
        return int(self._seen.hand_number)

    @property
    def turn(self) -> int:
        """The number of the turn that is due, from 1, or 0 in the exchange."""
        return 0 if self.phase == Phase.GIFT else self.table.turn + 1

    @property
    def held(self) -> list[Cards]:
        """Each seat's cards."""
        return list(self._match.hands[: self.rules.players].tolist())

    @property
    def points(self) -> list[int]:
        """Each seat's points from the hands that have ended."""
        return list(self._seen.points[: self.rules.players].tolist())

    @property
    def titles(self) -> int:
        """The titles of the latest hand that has ended, or `NO_TITLES`."""
        return int(self._match.titles)

    @property
    def last_titles(self) -> int:
        """The titles with which the present hand began, or `NO_TITLES`."""
        return int(self._seen.last_titles)

    @property
    def seating(self) -> int:
        """The player in each seat, as nibbles."""
        return int(self._match.seating)

    @property
    def choice_stream(self) -> int:
        """The stream from which all the strategies' random numbers come."""
        return int(self._match.choices)

    @property
    def outcome(self) -> int:
        """What a run keeps of the hand that has just ended."""
        return int(transitions.outcome_of(self._match, self.table, self.rules.players))

    @property
    def position(self) -> Position:
        """The present hand, but for the strategies' scratch and the traces of any choices."""
        players, table = self.rules.players, self.table
        return Position(
            self.hand_number,
            self.last_titles,
            self.points,
            Phase(self.phase),
            self._seen.count,
            table,
            self._boxed["seen"]["turns"][0, : plays_so_far(table)].tolist(),
            *(getattr(self._match, name)[:players].tolist() for name in _BY_SEAT),
        )

    def edit(self, **changes: Any) -> None:
        """Set some fields of the `Position`. Nothing checks that a game could reach it."""
        position, match = self.position._replace(**changes), self._boxed[0]
        seen, players = match["seen"], self.rules.players
        for name in _BY_SEAT:
            match[name][:players] = getattr(position, name)
        seen["hand_number"], seen["last_titles"] = position.hand_number, position.last_titles
        seen["phase"], seen["count"] = position.phase, position.owed
        seen["points"][:players], seen["table"] = position.points, position.table
        seen["turns"][: len(position.turns)] = np.reshape(position.turns, (-1, 2))
        if self.rules.blind and any(changes.get("dealt", ())):
            match["blind"] = set_aside(match["dealt"], self.rules)
        if not position.table.turn:
            match["joker_holders"] = holders(match["hands"], JOKER, players)
        self._use_lots(position.hand_number)

    @property
    def blind(self) -> Cards:
        """The cards that were set aside before the deal."""
        return int(self._match.blind)

    def replace_hidden(self, seat: int, hands: Sequence[Cards], blind: Cards) -> None:
        """Set the hands and the blind cards, and lose every given card that a seat did not see."""
        match, others = self._boxed[0], np.arange(MAX_SEATS) != seat
        self.edit(hands=hands)
        match["blind"] = blind
        match["handed_on"][others] = match["handed_in"][others] = match["chosen"][:] = 0

    def scratch(self, seat: int) -> Record:
        """A copy of what a seat's strategy has noted."""
        return copy_of(self._boxed["scratch"][0, seat])

    def set_scratch(self, seat: int, scratch: Record) -> None:
        """Replace what a seat's strategy has noted."""
        self._boxed["scratch"][0, seat] = scratch

    def reseed(self, seed: int) -> None:
        """Take another seed's deals and random streams from here on."""
        self.setup = setup = self.setup._replace(seed=seed)
        self._match.deals = deals_for(seed, self.number, setup.seat_mode, setup.players)
        self._match.choices = stream_for(seed, CHOICES, self.number)
        self._use_lots(self.hand_number)

    def _use_lots(self, hand_number: int) -> None:
        self._match.lots = packed_by_seat(self.lots.get(hand_number, ()))

    def log(self) -> Record:
        """The present hand so far, as a `LOG` record."""
        log = np.zeros(1, LOG)
        _write_log(self._boxed, log)
        return log[0]

    def logs(self) -> list[Record]:
        """The log of every hand so far."""
        return [*self.earlier, self.log()]

    def start_hand(self) -> None:
        """Deal the next hand and take its tributes."""
        number = self.hand_number + 1
        if number > 1:
            self.earlier.append(self.log())
        for seat, hand in enumerate(self.deals.get(number, ())):
            self._match.dealt[seat] = hand
        self._use_lots(number)
        _start_hand(self._boxed, number in self.deals)
        for pair, tribute in self.tributes.get(number, {}).items():
            self.swap_tribute(pair, tribute)  # unless the match has gone another way

    def swap_tribute(self, pair: int, tribute: Cards) -> bool:
        """Have other cards be the tribute just taken, if they are as strong and can be (M3)."""
        if is_swapped := _swap_tribute(self._boxed, pair, tribute):
            self.tributes.setdefault(self.hand_number, {})[pair] = tribute
        return is_swapped

    def step(self, move: Move) -> Step:
        """What would come of a legal play, pass or choice."""
        table, hands, emptied = self.table, self.held, 0
        if table.owed:
            choice = choice_due(table, self.rules)
            emptied = move_cards(np.array(hands), choice, as_listed(move, choice.kind))
        return step(table, hands[table.seat], move, self.rules, emptied)

    def apply(self, move: Move) -> None:
        """Make a legal choice for the pending decision."""
        _apply(self._boxed, move)

    def replay(self, actions: Records, leads: int = EXPLICIT) -> int:
        """Take `ACTION` records while they are legal, as `replay.replay` does. It says how many."""
        return _replay(self._boxed, actions, leads)

    def advance(self, move: Move) -> None:
        """Make a legal choice, and if it ends a hand, go on to the next."""
        self.apply(move)
        self.move_on()

    def move_on(self) -> None:
        """Start the next hand, if one is due."""
        if self.phase != Phase.OVER or (number := self.hand_number + 1) > self.setup.hands:
            return
        while (deal := self.deals.get(number)) and not suits_titles(deal, self.titles, self.rules):
            self.deals = self.deals | {number: [*deal[1:], deal[0]]}  # the match went another way
        self.start_hand()

    def legal(self) -> Moves:
        """The choices of the pending decision."""
        moves = np.empty(MAX_MOVES, np.int64)
        return moves[: _list_choices(self._boxed, moves)].copy()

    def look(self, seat: int) -> tuple[bytes, Record]:
        """What a seat knows, and a copy of its scratch: the two parts of its view."""
        boxed = np.frombuffer(bytearray(self._memory), MATCH)
        _look(boxed, seat)
        return boxed["seen"].tobytes(), copy_of(boxed["scratch"][0, seat])
