"""The match loop for any line-up, one match after another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import HAND_OVER, ILLEGAL, SEATED, play_on, seat_players
from daifugo_sim.core.match.memory import MATCH, OFFER
from daifugo_sim.core.match.transitions import (
    allows,
    apply,
    deal_next,
    outcome_of,
    start_match,
    write_log,
)
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.jit.records import record_type

RUN_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("seed", "first", "seat_mode"), np.int64),
    "row": np.int64,  # matches finished
    "waiting": np.int64,  # whether an outside player has been asked
    "seated": SEATED,
    "match": MATCH,
    "offer": OFFER,
}
RUN = record_type(**RUN_FIELDS)
"""A chunk of matches under way. It is one allocation, so threads share no cache lines."""


@kernel
def play_matches(
    runs: NDArray[np.record],
    answer: int,
    lineups: NDArray[np.record],
    logs: NDArray[np.record],
    seatings: NDArray[np.int32],
    outcomes: NDArray[np.int64],
) -> int:
    """Fill a row of `seatings` and `outcomes` for each match, and say why it stopped.

    After `ASK_OUTSIDE`, call again with the `answer`. `lineups` has a row of players for each
    block and `logs` a row for each match; either may be shorter, and is then used round and round.
    """
    run = runs[0]  # Python hands over an array many times faster than a bare record
    match, seen, players = run.match, run.match.seen, run.match.seen.rules.players
    if run.waiting:
        if not allows(match, answer, seen.rules):
            run.seated.answer = answer
            return ILLEGAL
        apply(match, answer)

    while run.row < len(outcomes):
        if not run.waiting:
            if seen.hand_number % seen.hand_count == 0:
                start_match(match, run.seed, run.first + run.row, run.seat_mode, players)
                seat_players(run.seated, lineups[run.row // players % len(lineups)], match.seating)
            deal_next(match, seen.rules)
        status = play_on(match, run.seated, run.offer)
        run.waiting = status != HAND_OVER
        if run.waiting:
            return status

        outcomes[run.row, seen.hand_number - 1] = outcome_of(match, read_table(seen.table), players)
        write_log(match, logs[run.row % len(logs), seen.hand_number - 1])
        if seen.hand_number == seen.hand_count:
            seatings[run.row] = match.seating
            run.row += 1
    return HAND_OVER
