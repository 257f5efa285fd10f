"""A match as its start and the moves since. It trusts its caller; `Game` is the one that checks."""

from collections.abc import Iterator, Sequence

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState, dealt_in, moves_of, tributes_and_gifts
from daifugo_sim.core.moves import Move, size
from daifugo_sim.core.table import finish_of, is_drawn, read_table
from daifugo_sim.jit.records import Record


class History:
    """`state` is where the `moves` lead from `start`. A seed's own deals make it `is_seeded`."""

    def __init__(self, state: MatchState, players: Sequence[str] | None, is_seeded: bool) -> None:
        self.start, self.state = state.copy(), state
        self.players, self.is_seeded = players, is_seeded
        self.moves: list[Move] = []
        self.scratches: dict[int, Record] = {}  # what a strategy left, by the index of its move
        self.asked: dict[Move, Record] = {}  # the same, for moves not yet made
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
        for hand, log in enumerate(logs, 1):
            state.deals[hand] = dealt_in(log)
            state.tributes[hand] = {size(each): each for each in tributes_and_gifts(log)[0]}
            if is_drawn(table := read_table(log["table"])):
                state.finishes[hand] = finish_of(table, setup.players)
        state.start_hand()
        history = cls(state, players, is_seeded)
        history.go_through([move for log in logs for move in moves_of(log)])
        history.is_from_logs = True
        return history

    def apply(self, move: Move) -> None:
        """Make a legal move. If a strategy was `asked` for it, its seat keeps what that noted."""
        if move in self.asked:
            self.scratches[len(self.moves)] = self.asked[move]
        if (scratch := self.scratches.get(len(self.moves))) is not None:
            self.state.match["scratch"][self.state.table.seat] = scratch
        self.state.apply(move)
        self.moves.append(move)
        self.asked = {}

    def make(self, move: Move) -> None:
        """The same, and if it ends a hand, go on to the next."""
        self.apply(move)
        self.state.move_on()

    def go_through(self, moves: Sequence[Move]) -> None:
        """Stand where these moves from the start lead."""
        self.scratches = {at: each for at, each in self.scratches.items() if at < len(moves)}
        self.state, self.moves, self.asked = self.start.copy(), [], {}
        for move in moves:
            self.make(move)

    def positions(self) -> Iterator[MatchState]:
        """One course, as it stands before each move and after the last."""
        yield (state := self.start.copy())
        for move in self.moves:
            state.advance(move)
            yield state

    def reseed(self, seed: int) -> None:
        """Keep what has happened as chosen deals, and leave all the rest to another seed."""
        start, state = self.start.copy(), self.state
        logs = dict(enumerate([*state.earlier, state.log()], start.hand_number))
        deals = {hand: dealt_in(log) for hand, log in logs.items() if hand > start.hand_number}
        tributes = {hand: each for hand, each in state.tributes.items() if hand in logs}
        tables = {hand: read_table(log["table"]) for hand, log in logs.items()}
        drawn = {hand: table for hand, table in tables.items() if is_drawn(table)}
        finishes = {hand: finish_of(table, state.rules.players) for hand, table in drawn.items()}
        for each in (start, state):
            each.deals, each.tributes, each.finishes = {**deals}, tributes, {**finishes}
            each.reseed(seed)
        self.start, self.asked, self.is_seeded, self.has_new_seed = start, {}, False, True

    def copy(self) -> "History":
        """A history that goes its own way from here."""
        twin = History.__new__(History)
        vars(twin).update(vars(self))
        twin.state, twin.moves = self.state.copy(), list(self.moves)
        twin.scratches, twin.asked = dict(self.scratches), dict(self.asked)
        return twin
