"""A match as its start and the moves since. It trusts its caller; `Game` is the one that checks."""

from collections.abc import Iterator, Mapping, Sequence

from daifugo_sim.core.match.exchange import trading_pairs
from daifugo_sim.core.match.log import actions_in, dealt_in
from daifugo_sim.core.match.phases import TURNS, Phase
from daifugo_sim.core.match.replay import lots_led_by
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import unpacked
from daifugo_sim.core.table import finish_of, is_drawn, read_table
from daifugo_sim.jit.records import Record


def _fix_the_luck(state: MatchState, logs: Mapping[int, Record]) -> None:
    """Have these hands, by number, get their logs' deals, tributes and lots, whatever the seed."""
    state.deals, state.tributes, state.lots = {}, {}, {}
    for hand, log in logs.items():
        if hand > state.hand_number:
            state.deals[hand] = dealt_in(log)
        tributes = (each.move for each in actions_in(log, Phase.TRIBUTE))
        state.tributes[hand] = dict(zip(trading_pairs(state.rules), tributes, strict=False))
        if is_drawn(table := read_table(log["table"])):
            state.lots[hand] = finish_of(table, state.rules.players)
        elif not state.rules.opener and (plays := actions_in(log, Phase.PLAY)):
            state.lots[hand] = unpacked(lots_led_by(plays[0].seat), 2)


class History:
    """The `moves` of a match, and the `state` to which they lead from `start`.

    It `is_seeded` if its deals are its seed's own, and none was chosen.
    """

    def __init__(self, state: MatchState, players: Sequence[str] | None, is_seeded: bool) -> None:
        self.start, self.state = state.copy(), state
        self.players, self.is_seeded = players, is_seeded
        self.moves: list[Move] = []
        self.scratches: dict[int, Record] = {}  # what a strategy left, by the index of its move
        self.asked: dict[Move, Record] = {}  # what one left, by a move that is not yet made
        self.is_from_logs = False  # and so without what its strategies noted
        self.has_new_seed = False  # which `random` and `np.random` are yet to be given

    @classmethod
    def from_logs(
        cls,
        logs: Sequence[Record],
        setup: Setup,
        number: int,
        players: Sequence[str] | None,
        is_seeded: bool = True,
    ) -> "History":
        """The match that left these logs of its hands."""
        state = MatchState(setup, number, int(logs[0]["last_titles"]))
        _fix_the_luck(state, dict(enumerate(logs, 1)))
        state.start_hand()
        history = cls(state, players, is_seeded)
        history.go_through(
            [each.move for log in logs for each in actions_in(log, Phase.GIFT, *TURNS)]
        )
        history.is_from_logs = True
        return history

    def apply(self, move: Move) -> None:
        """Make a legal move. If a strategy was `asked` for it, its seat keeps what that noted."""
        if move in self.asked:
            self.scratches[len(self.moves)] = self.asked[move]
        if (scratch := self.scratches.get(len(self.moves))) is not None:
            self.state.set_scratch(self.state.pending.seat, scratch)
        self.state.apply(move)
        self.moves.append(move)
        self.asked = {}

    def make(self, move: Move) -> None:
        """Apply a legal move, and if it ends a hand, go on to the next."""
        self.apply(move)
        self.state.move_on()

    def go_through(self, moves: Sequence[Move]) -> None:
        """Stand where these moves from the start lead."""
        self.scratches = {at: each for at, each in self.scratches.items() if at < len(moves)}
        self.state, self.moves, self.asked = self.start.copy(), [], {}
        for move in moves:
            self.make(move)

    def positions(self) -> Iterator[MatchState]:
        """The state before each move and after the last. It is one object, changed in place."""
        yield (state := self.start.copy())
        for move in self.moves:
            state.advance(move)
            yield state

    def reseed(self, seed: int) -> None:
        """Keep what has happened as chosen deals, and leave all the rest to another seed."""
        start, state = self.start.copy(), self.state
        _fix_the_luck(start, dict(enumerate(state.logs(), start.hand_number)))
        state.deals, state.tributes, state.lots = start.deals, start.tributes, start.lots
        start.reseed(seed)
        state.reseed(seed)
        self.start, self.asked, self.is_seeded, self.has_new_seed = start, {}, False, True

    def copy(self) -> "History":
        """A history that goes its own way from here."""
        twin = History.__new__(History)
        vars(twin).update(vars(self))
        twin.state, twin.moves = self.state.copy(), list(self.moves)
        twin.scratches, twin.asked = dict(self.scratches), dict(self.asked)
        return twin
