"""Playing a hand out from guessed cards, with the evaluator in every seat."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import points_for
from daifugo_sim.core.match import apply, list_choices, show
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.seats import of_seat, seat_bit
from daifugo_sim.core.state import MATCH, Record, read_table, record_type, write_table
from daifugo_sim.core.table import in_play, titles_at
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.rows import Shorts
from daifugo_sim.players.evaluator.thinking import THOUGHT, best_gift, best_of, think
from daifugo_sim.players.lookahead.sampling import Worlds
from daifugo_sim.players.view import view_in

STILL_IN = -1

ROOM = record_type(match=MATCH, thought=THOUGHT, moves=(np.int64, MAX_MOVES))
"""A match of make-believe. Nothing of the true one gets into it but what one seat has seen."""


@jitable
def enter(room: Record, seen: Record) -> None:
    """Start from what a seat has seen."""
    match = room.match
    match.seen, match.lots = seen, 0
    match.hands[:], match.gave[:], match.received[:] = 0, 0, 0


@jitable
def _choice(room: Record, weights: Shorts) -> int:
    match = room.match
    moves = room.moves[: list_choices(match, match.seen.rules, room.moves)]
    if len(moves) == 1:
        return int(moves[0])
    show(match, read_table(match.seen.table).seat, match.seen.rules)
    view = view_in(match.seen, match.scratch[0])
    if match.seen.to_give:
        return best_gift(view, moves, weights, room.thought)
    count = think(view, moves, 0, weights, room.thought)
    return int(room.thought.moves[best_of(room.thought, count)])


@jitable
def play_out(
    room: Record,
    seen: Record,
    worlds: Worlds,
    moves: Moves,
    weights: Shorts,
    is_brief: bool,
    points: NDArray[np.int64],
) -> None:
    """Fill in each seat's points, for each world and each of these legal moves.

    A brief playout ends when the seat that has `seen` is out, and may leave others `STILL_IN`.
    """
    enter(room, seen)
    match, players = room.match, seen.rules.players
    watched = seat_bit(seen.seat) if is_brief else -1
    for world in range(len(worlds)):
        match.deals = world  # U17: each world has its own lots
        for index in range(len(moves)):
            match.seen.to_give, move = seen.to_give, int(moves[index])
            write_table(match.seen.table, read_table(seen.table))
            for seat in range(players):
                match.hands[seat], match.seen.points[seat] = worlds[world, seat], seen.points[seat]
            while True:
                apply(match, move)
                table = read_table(match.seen.table)
                if not (in_play(table) and table.alive & watched):
                    break
                move = _choice(room, weights)
            titles = titles_at(table, players, 7) if in_play(table) else match.titles
            for seat in range(players):
                title = of_seat(titles, seat)
                points[world, index, seat] = (
                    STILL_IN if title == 7 else points_for(title, seen.rules)
                )
