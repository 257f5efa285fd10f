"""The error for a strategy that failed in a loop, with a `Game` that stands at that decision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from daifugo_sim.core.match.log import write_log
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import of_seat
from daifugo_sim.game import failures
from daifugo_sim.game.game import StrategyError, game_of
from daifugo_sim.game.history import History
from daifugo_sim.jit.records import Record, Records
from daifugo_sim.loops.plan import Plan


class Scene(NamedTuple):
    """A loop's match at the decision that failed."""

    plan: Plan
    setup: Setup
    number: int
    match: Record
    lineup: Sequence[int]  # the plan's strategies that are at the table
    logs: Records | None = None  # of its hands. Without them, the game begins at this decision

    def error(self, raised: BaseException | None, answer: Any, advice: str = "") -> StrategyError:
        """The error for the exception that the strategy `raised`, or with none for its `answer`."""
        history = self._history()
        state = history.state
        player = self.plan.players[self.lineup[of_seat(state.seating, state.pending.seat)]]
        if raised is None:
            message = failures.refused(state, player, answer)
        else:
            message = failures.raised(state, player, raised)
        return StrategyError(message + advice, game_of(history))

    def _history(self) -> History:
        state = MatchState.from_loop(self.setup, self.number, self.match)
        if self.logs is None:
            return History(state, None, is_seeded=False)
        hands = list(self.logs[: state.hand_number])
        write_log(self.match, hands[-1])
        names = self.plan.names_by_seat(state.seating, self.lineup)
        history = History.from_logs(hands, self.setup, self.number, names)
        history.is_from_logs = False  # since it gets the strategies' notes
        for seat in range(self.setup.players):
            history.state.set_scratch(seat, state.scratch(seat))
        return history
