"""Playing a chunk that has contest clients in it."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import unpacked
from daifugo_sim.external.host import Host
from daifugo_sim.game.history import History
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan, lineup_at
from daifugo_sim.players.player import reusing_callees
from daifugo_sim.players.rng import borrowed_generators, seed_generators


def play_hosted(
    host: Host,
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
        history = History(state, plan.names_by_seat(seating, lineup), is_seeded=True)
        if plan.in_python:
            seed_generators(state.choice_stream)
        with host.bots() as bots:
            players = bots.in_match(state.number, [plan.players[each] for each in lineup])
            seated = [players[each] for each in unpacked(seating, chunk.players)]
            chunk.outcomes[row] = host.referee(history, seated)
        if logs is not None:
            logs[row] = state.logs()

    generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
    with generators, reusing_callees(plan.callees):
        host.for_each(play, range(len(chunk.seatings)))
