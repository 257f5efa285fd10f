"""The engine's match, driven from Python. It trusts its caller; `Game` is the one that checks."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core import match as engine
from daifugo_sim.core.cards import JOKER, Cards
from daifugo_sim.core.compiling import kernel
from daifugo_sim.core.dealing import Hands, deal, holder, traders
from daifugo_sim.core.listing import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.state import LOG, MATCH, NO_TITLES, Record, blank, read_table
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.game.setup import Setup
from daifugo_sim.players.view import View

_start_match = kernel(engine.start_match)
_start_hand = kernel(engine.start_hand)
_deal = kernel(deal)
_apply = kernel(engine.apply)
_write_log = kernel(engine.write_log)


@kernel
def _offer(match: Record) -> int:
    return engine.offer(match, read_table(match.seen.table))


@kernel
def _look(match: Record, seat: int) -> None:
    engine.look(match, read_table(match.seen.table), seat)


def copy_of(record: Record) -> Record:
    """A record with memory of its own."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]


def turns_of(log: Record) -> NDArray[np.int64]:
    """A row of seat and move for each turn of a hand."""
    turns: NDArray[np.int64] = log["turns"][: read_table(log["table"]).turn]
    return turns


def transfers_of(log: Record) -> list[tuple[int, int, Cards]]:
    """The exchange so far as giver, taker and cards: the tributes, and then the gifts."""
    titles, gave = int(log["last_titles"]), log["gave"].tolist()
    if titles == NO_TITLES or not any(gave):
        return []
    pairs = [traders(titles, 2), traders(titles, 1)]
    ways = [*((lower, upper) for upper, lower in pairs), *pairs]
    return [(giver, taker, gave[giver]) for giver, taker in ways if gave[giver]]


def moves_of(log: Record) -> list[Move]:
    """Every decision of a hand: the gifts, and then the turns."""
    return [gift for _, _, gift in transfers_of(log)[2:]] + list(turns_of(log)[:, 1].tolist())


class Course:
    """A match under way, with the logs of the hands before the present one."""

    def __init__(self, setup: Setup, number: int) -> None:
        self.setup, self.number = setup, number
        self.match, self.earlier = blank(MATCH), list[Record]()
        self.deals: dict[int, Hands] = {}  # by hand number, where they are not the seed's
        self.tributes: dict[int, dict[int, Cards]] = {}  # likewise, and then by count
        self.match.seen.rules, self.match.seen.hand_count = setup.rules, setup.hands
        _start_match(self.match, setup.seed, number, setup.balanced)

    def __setstate__(self, state: dict[str, Record]) -> None:
        vars(self).update(state, match=copy_of(state["match"]))

    def copy(self) -> "Course":
        """A course that goes its own way from here."""
        twin = Course.__new__(Course)
        twin.__setstate__(vars(self) | {"earlier": list(self.earlier)})
        return twin

    @property
    def table(self) -> Table:
        """The table now."""
        return read_table(self.match["seen"]["table"])

    @property
    def hand_number(self) -> int:
        """The present hand's number, from 1."""
        return int(self.match["seen"]["hand_number"])

    @property
    def to_give(self) -> int:
        """How many cards the seat in turn must give back."""
        return int(self.match["seen"]["to_give"])

    @property
    def held(self) -> list[Cards]:
        """Each seat's cards."""
        return list(self.match["hands"].tolist())

    def log(self) -> Record:
        """The present hand so far."""
        log = blank(LOG)
        _write_log(self.match, log)
        return log

    def start_hand(self) -> None:
        """Deal the next hand and take its tributes."""
        match, number = self.match, self.hand_number + 1
        if number > 1:
            self.earlier.append(self.log())
        _start_hand(match, self.deals.get(number) or _deal(match.deals, number))
        for count, tribute in self.tributes.get(number, {}).items():
            self.replace_tribute(count, tribute)

    def replace_tribute(self, count: int, tribute: Cards) -> None:
        """Have other cards of equal strength be the tribute just taken (M3)."""
        match = self.match
        upper, lower = traders(int(match.seen.last_titles), count)
        match.hands[[upper, lower]] ^= match.gave[lower] ^ tribute
        match.gave[lower] = match.received[upper] = tribute
        match.joker_held = holder(match.hands, JOKER)
        self.tributes.setdefault(self.hand_number, {})[count] = tribute

    def apply(self, move: Move) -> None:
        """Make a legal move or gift."""
        _apply(self.match, move)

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
        moves: Moves = self.match["moves"][: _offer(self.match)].copy()
        return moves

    def view(self, seat: int) -> View:
        """A seat's view, with a copy of its scratch."""
        match = copy_of(self.match)
        _look(match, seat)
        return View(match["seen"].tobytes(), copy_of(match["scratch"][seat]))
