"""Playing a chunk that has programs in it."""

import contextlib

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.core.course import Course
from daifugo_sim.core.seats import unpacked
from daifugo_sim.game.history import History
from daifugo_sim.players.chance import borrowed_generators, seed_generators
from daifugo_sim.players.player import reading_once
from daifugo_sim.uecda.host import Host


def play_hosted(
    host: Host, plan: Plan, chunk: Chunk, tables: NDArray[np.int64], logs: NDArray[np.record] | None
) -> None:
    """Fill a chunk, and any `logs`. `tables` has each block's players, round and round."""

    def play(row: int) -> None:
        course, table = (
            Course(plan.setup, chunk.first + row),
            tables[row // chunk.players % len(tables)],
        )
        course.start_hand()
        chunk.seatings[row] = seating = int(course.plain["seating"])
        seated = [plan.players[table[each]] for each in unpacked(seating, chunk.players)]
        history = History(course, [each.strategy.name for each in seated], is_seeded=True)
        if plan.in_python:
            seed_generators(int(course.plain["choices"]))
        chunk.outcomes[row] = host.play(history, seated)
        if logs is not None:
            logs[row] = [*course.earlier, course.log()]

    generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
    with generators, reading_once(plan.callees):
        host.for_each(play, range(len(chunk.seatings)))
