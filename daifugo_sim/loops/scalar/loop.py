"""The loop itself, and the kernel that takes it through one match after another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import FINISHED, ILLEGAL, SEATED, play_on, seat_players
from daifugo_sim.core.match.log import write_log
from daifugo_sim.core.match.memory import MATCH, OFFER
from daifugo_sim.core.match.transitions import allows, apply, deal_next, outcome_of, start_match
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Record, Records, record_type

Outcomes = NDArray[np.int64]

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


@jitable
def play_match(
    match: Record, seated: Record, offer: Record, row: int, outcomes: Outcomes, logs: Records
) -> int:
    """Play on from hand to hand, and say why it stopped: `FINISHED`, `ASK_OUTSIDE` or `ILLEGAL`.

    Each hand that ends is noted in this `row` of `outcomes` and of `logs`, unless that array has
    no rows. If `logs` has fewer than the matches, its rows are used round and round.
    """
    seen = match.seen
    if not seen.hand_number:
        deal_next(match, seen.rules)
    while True:
        status = play_on(match, seated, offer)
        if status != FINISHED:
            return status
        hand = seen.hand_number - 1
        if len(outcomes):
            outcomes[row, hand] = outcome_of(match, read_table(seen.table), seen.rules.players)
        if len(logs):
            write_log(match, logs[row % len(logs), hand])
        if seen.hand_number == seen.hand_count:
            return FINISHED
        deal_next(match, seen.rules)


@jitable
def start_row(run: Record, lineups: Records) -> None:
    """Begin the match of a run's present row. The blocks take the `lineups` in turn."""
    match, players = run.match, run.match.seen.rules.players
    start_match(match, run.seed, run.first + run.row, run.seat_mode, players)
    seat_players(run.seated, lineups[run.row // players % len(lineups)], match.seating)


@kernel
def play_in_sequence(
    runs: Records,
    answer: int,
    lineups: Records,
    logs: Records,
    seatings: NDArray[np.int32],
    outcomes: Outcomes,
) -> int:
    """Fill a row of `seatings` and `outcomes` for each match, and say why it stopped.

    After `ASK_OUTSIDE`, call again with the `answer`.
    """
    run = runs[0]
    match = run.match
    if run.waiting:
        if not allows(match, answer):
            run.seated.answer = answer
            return ILLEGAL
        apply(match, answer)
    while run.row < len(outcomes):
        if not run.waiting:
            start_row(run, lineups)
        status = play_match(match, run.seated, run.offer, run.row, outcomes, logs)
        run.waiting = status != FINISHED
        if run.waiting:
            return status
        seatings[run.row] = match.seating
        run.row += 1
    return FINISHED
