"""What a searching strategy needs. All of it works in compiled code and outside it."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.weights import weights_for
from daifugo_sim.bots.lookahead import endgame, likelihood, playout, sampling
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.bots.lookahead.scores import scores_by
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.match.imagining import check_world
from daifugo_sim.core.match.phases import Phase, pending
from daifugo_sim.core.match.transitions import is_legal, points_now
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import stack_size
from daifugo_sim.errors import Count
from daifugo_sim.helpers.arguments import public
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.addresses import array_at, place_of
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.jit.bits import lowest_index, popcount
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH
from daifugo_sim.jit.records import on_stack
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX
from daifugo_sim.view.calls import as_moves, separate_view_kernel
from daifugo_sim.view.view import View, next_fraction, seen_by, table_of, widest

Points = NDArray[np.int64]

_WORLDS = types.int64[:, ::1]
_PLAYOUT_WORDS = playout.PLAYOUT.itemsize // 8


@separate_jitable(VIEW, types.int64)
def _check_move(view: View, move: Move) -> int:
    """Raise unless it is this seat's turn, and `move` is legal."""
    seen, table = seen_by(view), table_of(view)
    due = pending(seen)
    if due.kind == Phase.OVER or due.seat != seen.seat:
        raise ValueError("looking ahead needs the view of a seat whose turn it is to play")
    if not is_legal(seen, table, view.hand, move):
        raise ValueError("looking ahead needs legal moves")
    return 0


@separate_view_kernel(types.int64[::1])
def check_moves(view: View, moves: Moves) -> int:
    """Raise unless it is this seat's turn, and all of `moves` are legal."""
    for move in moves:
        _check_move(view, int(move))
    return 0


@separate_view_kernel(_WORLDS)
def _sample(view: View, worlds: Worlds) -> int:
    for deal in np.zeros(1, sampling.DEAL):  # a bare record would not keep its array alive
        sampling.sample(deal, seen_by(view), next_fraction(view), worlds)
    return 0


@separate_view_kernel(
    _WORLDS, types.int64[::1], WEIGHT_MATRIX, types.boolean, types.int64[:, :, ::1], _WORLDS
)
def _play_out(
    view: View,
    worlds: Worlds,
    moves: Moves,
    weights: Shorts,
    is_brief: bool,
    points: Points,
    room: NDArray[np.int64],
) -> int:
    for move in moves:
        _check_move(view, int(move))
    for world in worlds:
        check_world(seen_by(view), world)
    work, playouts = (
        on_stack(playout.WORKSPACE),
        array_at(place_of(room), playout.PLAYOUT, len(room)),
    )
    playout.play_out(work, playouts, seen_by(view), worlds, moves, weights, is_brief, points)
    return 0


@separate_view_kernel(_WORLDS, WEIGHT_MATRIX, types.float64[::1])
def _weigh(view: View, worlds: Worlds, weights: Shorts, out: NDArray[np.float64]) -> int:
    work = on_stack(likelihood.WORKSPACE)
    likelihood.weigh(work, seen_by(view), worlds, weights, out)
    return 0


@separate_view_kernel(types.int64, types.int64)
def _solve(view: View, move: Move, nodes: int) -> int:
    _check_move(view, move)
    table, seen = table_of(view), seen_by(view)
    unknown = min(0, points_now(seen, seen.rules.players - 1, seen.rules)) - 1
    rival = lowest_index(table.alive ^ seat_bit(view.seat))
    if popcount(table.alive) != 2 or seen.counts[rival] != popcount(view.unseen):
        return unknown
    result = endgame.solve_move(view.hand, view.unseen, table, seen.rules, move, nodes)
    title = stack_size(table.risen) + 1 - result  # the better of the two that are left, if it wins
    return unknown if result == endgame.UNKNOWN else points_now(seen, title, seen.rules)


@jitable
def _room_for(points: Points) -> NDArray[np.int64]:
    """A row for each playout that goes side by side. Python passes words sooner than records."""
    return np.empty((min(WIDTH, points.shape[0] * points.shape[1]), _PLAYOUT_WORDS), np.int64)


def get_ready() -> None:
    """Compile what guesses and plays out, on two cores, and where Ctrl-C can stop it."""
    compile_in_background([_play_out, _sample, _weigh])
    for kernel in (_play_out, _sample, _weigh):
        kernel.ready()


@public
def sample_worlds(view: View, count: Count) -> Worlds:
    """`count` guesses at everyone's cards, each a row with a bitboard for each seat.

    They keep to all that the view shows, and lean the way that the rivals' turns suggest. They
    are independent, and come from the strategy's own random stream.
    """
    if count < 0:
        raise ValueError("sample_worlds needs a count of 0 or more")
    worlds = np.empty((int(count), view.rules.players), np.int64)
    _sample(widest(view), worlds)
    return worlds


@jitable
def experts_playouts(view: View, worlds: Worlds, moves: Moves, points: Points) -> None:
    """Fill in the `points` by world, move and seat, with `expert` playing each hand to its end."""
    _play_out(widest(view), worlds, moves, weights_for(view, 0), False, points, _room_for(points))


@public
def move_scores(view: View, moves: Moves) -> NDArray[np.float64]:
    """`expert`'s opinion of each of these legal moves, as log odds against its own, which gets 0.

    Moves that differ only in suits that do not matter score alike. One that `expert` does not
    consider, such as a needless foul or any move beside a sure finish, gets -1000.
    """
    listed = as_moves(moves)
    check_moves(widest(view), listed)
    return scores_by(view, listed, weights_for(view, 0), False)


@jitable
def brief_playouts(view: View, worlds: Worlds, moves: Moves, weights: Shorts) -> Points:
    """Points by world, move and seat, from playouts that end when this seat is out.

    Seats that have not finished by then get `STILL_IN`.
    """
    points = np.empty((len(worlds), len(moves), worlds.shape[1]), np.int64)
    _play_out(widest(view), worlds, moves, weights, True, points, _room_for(points))
    return points


@jitable
def likelihoods(view: View, worlds: Worlds, weights: Shorts) -> NDArray[np.float64]:
    """For each world, the probability that the rivals would have played as they have."""
    out = np.empty(len(worlds))
    _weigh(widest(view), worlds, weights, out)
    return out


@public
def solve(view: View, move: Move, nodes: Count) -> int:
    """The points that a move leads to under perfect play, or -1 if that cannot be told.

    It can be told when one rival is left, who holds all the unseen cards, and `nodes` positions
    are enough. Where the last place is worth less than 0, one less than that stands for -1.
    """
    return int(_solve(widest(view), int(move), int(nodes)))
