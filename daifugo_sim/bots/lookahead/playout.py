"""Playing a hand out from guessed cards, with the evaluator in every seat.

Playouts go side by side, so that the evaluator gets a decision from each in one round.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.choosing import best_gift
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    add_decision,
    best_move,
    clear,
    evaluate,
    has_room,
)
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.match.imagining import deal_world, enter, fill_points
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.transitions import apply, list_choices, show
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import in_play, read_table
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.view.view import view_in

STILL_IN = -(2**15)
"""In place of the points of a seat that had not finished when its playout ended."""

_MADE = -1  # in place of a playout's next move

PLAYOUT = record_type("number", "move", match=MATCH)
"""An imagined match, with its place among the playouts and its next move."""

WORKSPACE = record_type(evaluation=EVALUATION, moves=(np.int64, MAX_MOVES))
"""What the playouts share."""


@jitable
def _begin(playout: Record, seen: Record, worlds: Worlds, moves: Moves, number: int) -> None:
    """Start the playout of this number. They go through the moves in each world in turn."""
    match, (world, move) = playout.match, divmod(number, len(moves))
    playout.number, playout.move = number, moves[move]
    match.deals = world  # U17, V13: each world has its own lots
    deal_world(match, seen, worlds[world])


@jitable
def _play_on(work: Record, playout: Record, watched: int, weights: Shorts) -> int:
    """Make a playout's move, and any others up to the next turn that is the evaluator's.

    Gives how many moves that turn has, which are in `work`, or 0 once no `watched` seat is in.
    """
    match, move = playout.match, int(playout.move)
    while True:
        if move != _MADE:
            apply(match, move)
        table = read_table(match.seen.table)
        if not (in_play(table) and table.alive & watched):
            return 0
        moves = work.moves[: list_choices(match, match.seen.rules, work.moves)]
        move = int(moves[0])
        if len(moves) > 1:
            show(match, table.seat, match.seen.rules)
            view = view_in(match.seen, match.scratch[0])
            if not view.to_give:
                playout.move = _MADE
                return len(moves)
            move = best_gift(view, moves, weights)


@jitable
def play_out(
    work: Record,
    playouts: Records,
    seen: Record,
    worlds: Worlds,
    moves: Moves,
    weights: Shorts,
    is_brief: bool,
    points: NDArray[np.int64],
) -> None:
    """Fill in each seat's points, for each world and each of these legal moves.

    `playouts` has a record for each that goes side by side with the others, and none to spare.
    A brief playout ends when the seat that has `seen` is out, and may leave others `STILL_IN`.
    """
    evaluation, total = work.evaluation, len(worlds) * len(moves)
    watched = seat_bit(seen.seat) if is_brief else -1  # play goes on while one of these is in
    for number in range(len(playouts)):
        enter(playouts[number].match, seen)
        _begin(playouts[number], seen, worlds, moves, number)
    begun, busy = len(playouts), (1 << len(playouts)) - 1
    while busy:
        clear(evaluation)
        waiting = 0
        for index in members_of(busy):
            playout, match = playouts[index], playouts[index].match
            count = _play_on(work, playout, watched, weights)
            if not count:
                world, move = divmod(playout.number, len(moves))
                fill_points(match.seen, points[world, move], STILL_IN)
                if begun < total:
                    _begin(playout, seen, worlds, moves, begun)
                    begun += 1
                else:
                    busy ^= 1 << index
            elif has_room(evaluation, count):  # or else its turn comes in a later round
                view = view_in(match.seen, match.scratch[0])
                add_decision(evaluation, view, work.moves[:count], 0)
                waiting |= 1 << index
        evaluate(evaluation, view_in(seen, playouts[0].match.scratch[0]), weights)
        for decision, index in enumerate(members_of(waiting)):
            playouts[index].move = best_move(evaluation, decision)
