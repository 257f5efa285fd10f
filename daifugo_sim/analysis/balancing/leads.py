"""Playing a deal once with each seat leading, whoever the rules would have lead.

Only the lead differs between those hands, so its worth is not mixed up with that of a card or a
title which earns it.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import FINISHED, PLAYER, play_on
from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.transitions import apply, deal_next
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.table import Table
from daifugo_sim.jit.records import Records, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar.loop import RUN_FIELDS, start_row
from daifugo_sim.loops.scalar.sequential import SequentialRun

Places = NDArray[np.int64]

_SEAT = Table._fields.index("seat")
_RUN = record_type("leader", **RUN_FIELDS)
_RUNS = numba.from_dtype(_RUN)[::1]
_LINEUPS, _LOGS = (numba.from_dtype(each)[:, ::1] for each in (PLAYER, LOG))


@separate_kernel(_RUNS, numba.int64, _LINEUPS, _LOGS, numba.int64[:, ::1])
def play_leads(runs: Records, answer: int, lineups: Records, logs: Records, places: Places) -> int:
    """Fill in `places`. It stops and goes on as `play_in_sequence` does, but trusts an answer."""
    run = runs[0]
    match = run.match
    if run.waiting:
        apply(match, answer)
    while run.row < len(places):
        if not run.waiting:
            start_row(run, lineups)
            deal_next(match, match.seen.rules)
            match.seen.table[_SEAT] = run.leader
        status = play_on(match, run.seated, run.offer)
        run.waiting = status != FINISHED
        if run.waiting:
            return status
        places[run.row, run.leader] = of_seat(match.titles, run.leader)
        run.leader = (run.leader + 1) % match.seen.rules.players
        run.row += run.leader == 0
    return FINISHED


def leaders_places(plan: Plan, first: int, stop: int) -> Places:
    """By match and seat: the place that the seat takes in the first hand, if it leads."""
    players = plan.setup.players
    places = np.empty((stop - first, players), np.int64)
    sequence = SequentialRun(_RUN, plan, first, np.arange(players)[None], plan.blank_logs(1))
    sequence.play(play_leads.ready(), places, advice=lambda number, lineup: "")
    return places
