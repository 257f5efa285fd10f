"""Playing a chunk that has programs in it."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import unpacked
from daifugo_sim.external.uecda.server import Server
from daifugo_sim.game.history import History
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan, lineup_at
from daifugo_sim.players.player import reusing_callees
from daifugo_sim.players.rng import borrowed_generators, seed_generators


def play_hosted(
    server: Server,
    plan: Plan,
    chunk: Chunk,
    lineups: NDArray[np.int64],
    logs: NDArray[np.record] | None,
) -> None:
    """Fill a chunk, and any `logs`. `lineups` has each block's players, round and round."""

    def play(row: int) -> None:
        state = MatchState(plan.setup, chunk.first + row)
        lineup = lineup_at(lineups, row)
        state.start_hand()
        chunk.seatings[row] = seating = state.seating
        seated = [plan.players[lineup[each]] for each in unpacked(seating, chunk.players)]
        history = History(state, [each.strategy.name for each in seated], is_seeded=True)
        if plan.in_python:
            seed_generators(state.choice_stream)
        chunk.outcomes[row] = server.play(history, seated)
        if logs is not None:
            logs[row] = state.logs()

    generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
    with generators, reusing_callees(plan.callees):
        server.for_each(play, range(len(chunk.seatings)))
