"""Running a loop that plays one match at a time: Python strategies answer it between calls."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import ASK_OUTSIDE, HAND_OVER, ILLEGAL
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.match.transitions import write_log
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.table import read_table
from daifugo_sim.game import failures
from daifugo_sim.game.game import StrategyError, game_of
from daifugo_sim.game.history import History
from daifugo_sim.jit.records import Record, blank
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.player import Player, reading_once
from daifugo_sim.players.rng import borrowed_generators, seed_generators
from daifugo_sim.view.view import View, words_of_scratch

Array = NDArray[Any]


class Answering:
    """A loop's `run`, a record with the fields of `loop.RUN`, from match number `first`.

    `tables` has each block's players, and `logs` each match's hands, both round and round.
    """

    def __init__(
        self, kind: np.dtype[Any], plan: Plan, first: int, tables: Array, logs: Array
    ) -> None:
        self._plan, self._tables, self._logs = plan, tables, logs
        self.run: Record = blank(kind)
        self.run.seed, self.run.first = plan.setup.seed, first
        self.run.seat_mode = plan.setup.seat_mode
        set_terms(self.run.match, plan.setup)

    def play(
        self, loop: Callable[..., int], *more: Any, advice: Callable[[int, Array], str]
    ) -> None:
        """Call the loop until it is done. A failure gets `advice`, by its match and its table."""
        plan, run = self._plan, self.run
        arrays = plan.entries[self._tables], self._logs, *more  # this may compile
        try:
            generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
            with generators, reading_once(plan.callees):
                status, answer = self._answer_until_done(loop, arrays)
        except (Exception, SystemExit) as error:
            if not run.match.seen.hand_number:  # no strategy has been asked
                raise
            history, player, table = self._scene()
            message = failures.raised(history.state, player, error)
            message += advice(history.state.number, table)
            raise StrategyError(message, game_of(history)) from error
        if status != HAND_OVER:
            history, player, table = self._scene()
            answer = run.seated.answer if status == ILLEGAL else answer
            message = failures.refused(history.state, player, answer)
            raise StrategyError(message + advice(history.state.number, table), game_of(history))

    def _answer_until_done(
        self, loop: Callable[..., int], arrays: tuple[Array, ...]
    ) -> tuple[int, Any]:
        """Why the loop stopped for good, and the last answer that a Python strategy gave."""
        run, players = self.run, self._plan.setup.players
        lineups = [[self._plan.players[index] for index in row] for row in self._tables.tolist()]
        # A record's fields are slow to reach by name, so take views that follow them, once.
        whole = np.asarray(run).reshape(1)
        match, seen = whole["match"], whole["match"]["seen"]
        row, seating, count = whole["row"].data, match["seating"].data, whole["offer"]["count"].data
        seat, to_give = seen["seat"].data, seen["to_give"].data
        moves, scratches = run.offer.moves, list(run.match.scratch)
        words = [words_of_scratch(each) for each in scratches]
        seen_bytes, answer, seeded_row = seen.view(np.uint8), 0, -1
        while (status := loop(whole, int(answer), *arrays)) == ASK_OUTSIDE:
            if row[0] != seeded_row:
                seeded_row = row[0]
                seed_generators(match["choices"].item())
                lineup = lineups[seeded_row // players % len(lineups)]
                seated = [lineup[of_seat(seating[0], n)] for n in range(players)]
            asked = seat[0]
            view = View(seen_bytes.tobytes(), scratches[asked], words[asked])
            answer = seated[asked].choose_in_python(view, moves[: count[0]].copy(), to_give[0] > 0)
            if not failures.is_move_like(answer):
                break
        return status, answer

    def _scene(self) -> tuple[History, Player, Array]:
        """The match at the decision that failed, whose that was, and who sat at the table."""
        plan, run, match = self._plan, self.run, self.run.match
        table = self._tables[run.row // plan.setup.players % len(self._tables)]
        hands = list(self._logs[run.row % len(self._logs), : match.seen.hand_number])
        write_log(match, hands[-1])
        number, seating = int(run.first + run.row), int(match.seating)
        names = plan.names_by_seat(seating, table.tolist())
        history = History.from_logs(hands, plan.setup, number, names)
        history.state.match.scratch[:], history.is_from_logs = match.scratch, False
        seat = read_table(match.seen.table).seat
        return history, plan.players[table[of_seat(seating, seat)]], table
