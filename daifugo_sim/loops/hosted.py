"""Playing a chunk that has programs in it."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import unpacked
from daifugo_sim.external.uecda.server import Server
from daifugo_sim.game.history import History
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.player import reading_once
from daifugo_sim.players.rng import borrowed_generators, seed_generators


def play_hosted(
    host: Server,
    plan: Plan,
    chunk: Chunk,
    tables: NDArray[np.int64],
    logs: NDArray[np.record] | None,
) -> None:
    """Fill a chunk, and any `logs`. `tables` has each block's players, round and round."""

    def play(row: int) -> None:
        state, table = (
            MatchState(plan.setup, chunk.first + row),
            tables[row // chunk.players % len(tables)],
        )
        state.start_hand()
        chunk.seatings[row] = seating = int(state.plain["seating"])
        seated = [plan.players[table[each]] for each in unpacked(seating, chunk.players)]
        history = History(state, [each.strategy.name for each in seated], is_seeded=True)
        if plan.in_python:
            seed_generators(int(state.plain["choices"]))
        chunk.outcomes[row] = host.play(history, seated)
        if logs is not None:
            logs[row] = [*state.earlier, state.log()]

    generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
    with generators, reading_once(plan.callees):
        host.for_each(play, range(len(chunk.seatings)))
