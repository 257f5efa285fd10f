"""Playing a hand out from guessed cards, with the evaluator in every seat."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, argmax, best_gift, evaluate
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.cards import REAL
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, list_choices, points_now, show
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.seats import of_seat, seat_bit
from daifugo_sim.core.table import in_play, read_table, titles_at, write_table
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.view.view import view_in

STILL_IN = -(2**15)
"""In place of the points of a seat that had not finished when its playout ended."""

_NO_TITLE_YET = 7

WORKSPACE = record_type(match=MATCH, evaluation=EVALUATION, moves=(np.int64, MAX_MOVES))
"""A hypothetical match. Nothing of the true one gets into it but what one seat has seen."""


@jitable
def enter(work: Record, seen: Record) -> None:
    """Start the match in `work` from what a seat has `seen`, with no cards in any hand."""
    match = work.match
    match.seen = seen
    match.lots = match.blind = 0
    match.handed_on[:], match.handed_in[:] = 0, 0
    match.hands[:], match.gave[:], match.received[:] = 0, 0, 0


@jitable
def blind_in(seen: Record, world: NDArray[np.int64]) -> int:
    """Under `blind`, the unseen cards that nobody holds in a world, which stay unseen (V20)."""
    rest = int(seen.unseen) & REAL if seen.rules.blind else 0
    for hand in world:
        rest &= ~int(hand)
    return rest


@jitable
def _experts_choice(work: Record, weights: Shorts) -> int:
    """The move or gift that `expert` would choose for the seat in turn in `work`."""
    match = work.match
    moves = work.moves[: list_choices(match, match.seen.rules, work.moves)]
    if len(moves) == 1:
        return int(moves[0])
    show(match, read_table(match.seen.table).seat, match.seen.rules)
    view = view_in(match.seen, match.scratch[0])
    if match.seen.phase == Phase.GIFT:
        return best_gift(view, moves, weights, work.evaluation)
    if is_choosing(view):
        return sensible_choice(view, moves)
    count = evaluate(view, moves, 0, weights, work.evaluation)
    return int(work.evaluation.moves[argmax(work.evaluation, count)])


@jitable
def play_out(
    work: Record,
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
    enter(work, seen)
    match, players = work.match, seen.rules.players
    watched = seat_bit(seen.seat) if is_brief else -1  # play goes on while one of these is in
    for world in range(len(worlds)):
        match.deals = world  # U17, V13: each world has its own lots
        match.blind = blind_in(seen, worlds[world])
        for index in range(len(moves)):
            move = int(moves[index])
            match.seen.phase, match.seen.count = seen.phase, seen.count
            write_table(match.seen.table, read_table(seen.table))
            for seat in range(players):
                match.hands[seat] = worlds[world, seat]
                match.seen.points[seat] = seen.points[seat]
            while True:
                apply(match, move)
                table = read_table(match.seen.table)
                if not (in_play(table) and table.alive & watched):
                    break
                move = _experts_choice(work, weights)
            titles = titles_at(table, players, _NO_TITLE_YET) if in_play(table) else match.titles
            for seat in range(players):
                title = of_seat(titles, seat)
                points[world, index, seat] = (
                    STILL_IN if title == _NO_TITLE_YET else points_now(seen, title, seen.rules)
                )
