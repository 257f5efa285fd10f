"""Following one player's matches, and playing on from each decision that another would not make.

The other, the *stand-in*, is asked at every decision, as are the rivals, so that each has its
memory of the true match. A playout works on the match itself, which is then put back.
"""

import numba
import numpy as np

from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.deciding import FINISHED, ILLEGAL, PLAYER, decide
from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.replay import deal_again
from daifugo_sim.core.match.transitions import allows, apply
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import of_seat, seat_bit
from daifugo_sim.core.table import final_titles, in_play, inverted, read_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar.loop import RUN_FIELDS, start_row
from daifugo_sim.loops.scalar.sequential import SequentialRun

NO_TITLE = 7

FORK = record_type(
    *("row", "hand", "seat"),
    "turn",  # from 1, or 0 for a gift
    "phase",
    "title",  # from the hand before, or NO_TITLE
    *("held", "top", "inverted"),
    *("played", "other"),  # the move that was made, and the stand-in's
    *("place", "other_place"),  # to which each led, with the stand-in playing on
)
"""A decision on which the two differ."""

_FOLLOWING, _AFTER_OTHER, _AFTER_PLAYED = range(3)

_RUN = record_type(
    "stage",  # one of those three
    "at",  # the place in the hand's log of the decision that the true match is at
    "forks",  # that are done
    "place",  # that the stand-in would reach from the true position, or -1 if it is not known
    true=MATCH,  # while a playout has `match`
    **RUN_FIELDS,
)


@jitable
def _place(match: Record, seat: int) -> int:
    """The place of a seat that is out, or whose hand is over."""
    return of_seat(final_titles(read_table(match.seen.table), match.seen.rules.players), seat)


@jitable
def _note(fork: Record, run: Record, played: Move, other: Move) -> None:
    """Describe the pending decision in a `FORK` record."""
    seen, table = run.match.seen, read_table(run.match.seen.table)
    fork.row, fork.hand, fork.seat = run.row, seen.hand_number, table.seat
    fork.phase = seen.phase
    fork.turn = 0 if seen.phase == Phase.GIFT else table.turn + 1
    fork.title, fork.held = of_seat(seen.last_titles, table.seat), run.match.hands[table.seat]
    fork.top, fork.inverted = table.top, inverted(table)
    fork.played, fork.other, fork.other_place = played, other, run.place


@jitable
def _follow(run: Record, log: Record, answer: Move, fork: Record) -> Move:
    """The move to make on a player's answer in the true match. It may begin a playout."""
    match, table = run.match, read_table(run.match.seen.table)
    played, run.at = int(log.actions[run.at].move), run.at + 1
    if of_seat(match.seating, table.seat) or answer == played:
        return played
    _note(fork, run, played, answer)
    run.true, run.stage = match, _AFTER_OTHER if run.place < 0 else _AFTER_PLAYED
    return answer if run.place < 0 else played


@jitable
def _end_playout(run: Record, fork: Record, repeats: bool) -> None:
    """Note a playout's result, and go back to the fork, for the second or for the true match."""
    place, run.match = _place(run.match, fork.seat), run.true
    if run.stage == _AFTER_OTHER:
        fork.other_place, run.stage = place, _AFTER_PLAYED
    else:
        fork.place, run.stage, run.forks = place, _FOLLOWING, run.forks + 1
        run.place = place if repeats else -1  # that playout is the true match up to the next fork


_RUNS, _FORKS = (numba.from_dtype(each)[::1] for each in (_RUN, FORK))
_LINEUPS, _LOGS = (numba.from_dtype(each)[:, ::1] for each in (PLAYER, LOG))


@separate_kernel(_RUNS, numba.int64, _LINEUPS, _LOGS, _FORKS, numba.boolean)
def play_forks(
    runs: Records, answer: int, lineups: Records, logs: Records, forks: Records, repeats: bool
) -> int:
    """Replay the logs and fill in the `forks`. It stops and goes on as `play_in_sequence` does.

    It makes one decision in each round of its loop, since Python may have to answer at any. If a
    position always `repeats` its play, a playout serves for two forks.
    """
    run = runs[0]
    match, seen = run.match, run.match.seen
    if run.waiting and not allows(match, answer):
        run.seated.answer = answer
        return ILLEGAL

    while run.row < len(logs):
        table, fork = read_table(seen.table), forks[run.forks]
        if run.stage != _FOLLOWING and not (in_play(table) and table.alive & seat_bit(fork.seat)):
            _end_playout(run, fork, repeats)
            move = fork.played
        elif seen.phase != Phase.OVER:
            move = decide(match, run.seated, run.offer, answer if run.waiting else -1)
            run.waiting = move < 0
            if run.waiting:
                return move
            if run.stage == _FOLLOWING:
                move = _follow(run, logs[run.row, seen.hand_number - 1], move, fork)
        elif seen.hand_number == seen.hand_count:
            run.row, seen.hand_number = run.row + 1, 0
            continue
        else:
            if not seen.hand_number:
                start_row(run, lineups)
            run.at = deal_again(match, logs[run.row, seen.hand_number])
            run.place = -1
            continue
        apply(match, move)
    return FINISHED


def forks_of(stand_in: Plan, chunk: Chunk, logs: Records, name: str) -> Records:
    """The forks of player 0, called `name`, in a chunk that left these logs.

    `stand_in` is that chunk's plan, with another player 0.
    """
    setup, most = stand_in.setup, (outcome.TURNS.of(chunk.outcomes) + 1).sum()

    def advice(number: int, lineup: object) -> str:
        return f"\nThat is in match {number} of seed {setup.seed}, with {name} playing at first."

    sequence = SequentialRun(_RUN, stand_in, chunk.first, np.arange(setup.players)[None], logs)
    forks = np.empty(most, FORK)
    sequence.play(play_forks.ready(), forks, stand_in.is_self_contained, advice=advice)
    return forks[: sequence.run.forks].copy()
