"""Playing one match after another, while plain Python and bots answer between the calls."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import ASK_OUTSIDE, FINISHED, ILLEGAL
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.seats import of_seat
from daifugo_sim.external.lines.bot_process import Bots
from daifugo_sim.game.failures import is_move_like
from daifugo_sim.game.game import StrategyError
from daifugo_sim.jit.records import Record, Records, blank
from daifugo_sim.loops.plan import Lineups, Plan, lineup_at
from daifugo_sim.loops.scalar.failures import Scene
from daifugo_sim.players.player import reusing_callees
from daifugo_sim.players.rng import borrowed_generators, seed_generators
from daifugo_sim.view.view import View, words_of_scratch

Kernel = Callable[..., int]
"""Takes a run, an answer, the line-ups, the logs and any more, as `loop.play_in_sequence` does."""

Advice = Callable[[int, Sequence[int]], str]
"""What to add to a failure's message, from its match's number and line-up."""


class SequentialRun:
    """A kernel's `run`, a record of this `kind`, with the fields of `loop.RUN`.

    It starts at match number `first`. `logs` has each match's hands, round and round. A plan
    with any bots needs their processes.
    """

    def __init__(
        self,
        kind: np.dtype[Any],
        plan: Plan,
        first: int,
        lineups: Lineups,
        logs: Records,
        bots: Bots | None = None,
    ) -> None:
        self._plan, self._lineups, self._logs, self._bots = plan, lineups, logs, bots
        self.run: Record = blank(kind)
        self.run.seed, self.run.first = plan.setup.seed, first
        self.run.seat_mode = plan.setup.seat_mode
        set_terms(self.run.match, plan.setup)

    def play(self, kernel: Kernel, *more: Any, advice: Advice) -> None:
        """Call the kernel until it is done, or raise `StrategyError`."""
        plan, run = self._plan, self.run
        arrays = plan.entries[self._lineups], self._logs, *more  # this may compile
        try:
            generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
            with generators, reusing_callees(plan.callees):
                status, answer = self._answer_until_done(kernel, arrays)
        except (Exception, SystemExit) as error:
            if not run.match.seen.hand_number:  # no strategy has been asked
                raise
            raise self._failure(error, None, advice) from error
        if status != FINISHED:
            raise self._failure(None, run.seated.answer if status == ILLEGAL else answer, advice)

    def _answer_until_done(
        self, kernel: Kernel, arrays: tuple[NDArray[Any], ...]
    ) -> tuple[int, Any]:
        """Why the kernel stopped for good, and the last answer that a Python strategy gave."""
        run, players = self.run, self._plan.setup.players
        first, in_python = int(run.first), self._plan.in_python
        # A record's fields are slow to reach by name, so take views that follow them, once.
        whole = np.asarray(run).reshape(1)
        match, seen = whole["match"], whole["match"]["seen"]
        row, seating, count = whole["row"].data, match["seating"].data, whole["offer"]["count"].data
        seat, to_give = seen["seat"].data, seen["count"].data
        moves, scratches = run.offer.moves, list(run.match.scratch)
        words = [words_of_scratch(each) for each in scratches]
        seen_bytes, answer, seeded_row = seen.view(np.uint8), 0, -1
        while (status := kernel(whole, int(answer), *arrays)) == ASK_OUTSIDE:
            if row[0] != seeded_row:
                seeded_row = row[0]
                if in_python:
                    seed_generators(match["choices"].item())
                lineup = [self._plan.players[each] for each in lineup_at(self._lineups, seeded_row)]
                if self._bots:
                    lineup = self._bots.in_match(first + seeded_row, lineup)
                seated = [lineup[of_seat(seating[0], n)] for n in range(players)]
            asked = seat[0]
            view = View(seen_bytes.tobytes(), scratches[asked], words[asked])
            answer = seated[asked].choose_in_python(view, moves[: count[0]].copy(), to_give[0] > 0)
            if not is_move_like(answer):
                break
        return status, answer

    def _failure(self, raised: BaseException | None, answer: Any, advice: Advice) -> StrategyError:
        plan, row = self._plan, int(self.run.row)
        lineup = lineup_at(self._lineups, row)
        number, logs = int(self.run.first) + row, self._logs[row % len(self._logs)]
        scene = Scene(plan, plan.setup, number, self.run.match, lineup, logs)
        return scene.error(raised, answer, advice(number, lineup))
