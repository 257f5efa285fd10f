"""`play_out`, with any strategy as the *policy* that plays every seat.

`expert` has playouts of its own, which go side by side. Any other policy steps a `State`, in one
loop that is run in three ways: inlined in a user's compiled strategy, separately compiled for
Python to call with a compiled policy, and as plain Python.
"""

import contextlib
import functools
import reprlib
from typing import Any

import numpy as np
from numba import types

from daifugo_sim.bots.expert import expert
from daifugo_sim.bots.lookahead.interface import Points, check_moves, experts_playouts
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.match.calling import call_at
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import IllegalMoveError, InputError
from daifugo_sim.helpers.arguments import check
from daifugo_sim.helpers.states import imagine, refuse, try_move
from daifugo_sim.jit.compiling import JIT, compiled_as, jitable
from daifugo_sim.players.compile.library.registry import asked_of_each, inlined, stands_for
from daifugo_sim.players.compile.obstacles import Unsupported
from daifugo_sim.players.player import Player
from daifugo_sim.players.strategy import Strategy, player_for
from daifugo_sim.view.calls import as_moves, separate_view_kernel
from daifugo_sim.view.view import View, scratch_of, widest

Entries = tuple[int, int, int]
"""The addresses of a compiled policy: its entries for turns and for gifts, and its parameters."""

_NO_POLICY = (
    "The policy of play_out must be a strategy: a built-in such as ds.greedy, a function under "
    "@ds.strategy, or what ds.get_strategy gives"
)


@inlined
@jitable
def _play_each(
    view: View, worlds: Worlds, moves: Moves, points: Points, policy: Any, more: tuple[Any, ...]
) -> None:
    """Fill in the `points` of each world and move, with `policy(view, moves, *more)` deciding."""
    for row in range(len(worlds)):
        start = imagine(view, worlds[row])
        for column in range(len(moves)):
            state = start.copy()
            state.play(moves[column])
            while not state.over:
                legal = state.moves()
                move = legal[0] if len(legal) == 1 else policy(state.view(), legal, *more)
                if not try_move(state, move):
                    refuse(state, move, "The policy of play_out made an illegal move: ")
            for seat in range(points.shape[2]):
                points[row, column, seat] = state.points[seat]


@jitable
def _ask(view: View, moves: Moves, plays: int, gives: int, values: int) -> Move:
    return call_at(gives if view.to_give else plays, view, moves, values)


@separate_view_kernel(
    types.int64[:, ::1], types.int64[::1], types.int64[:, :, ::1], types.UniTuple(types.int64, 3)
)
def _play_by_entries(
    view: View, worlds: Worlds, moves: Moves, points: Points, entries: Entries
) -> int:
    _play_each(view, worlds, moves, points, _ask, entries)
    return 0


@jitable
def _prepared(view: View, worlds: Worlds, moves: Moves) -> tuple[Worlds, Moves, Points]:
    """The worlds and the moves as arrays of the right kind, and an array for their points."""
    rows, tried = np.asarray(worlds).astype(np.int64), as_moves(moves)
    if rows.ndim != 2 or rows.shape[-1] != view.rules.players:
        raise InputError(
            "Each row of worlds needs a bitboard for each seat, as from ds.sample_worlds. "
            "For one world, pass worlds[:1]."
        )
    points = np.empty((len(rows), len(tried), rows.shape[-1]), np.int64)
    return np.ascontiguousarray(rows), tried, points


@asked_of_each
def _is_expert(policy: Any) -> bool:
    """Whether a policy is `expert` with no parameter changed."""
    is_named = isinstance(policy, Strategy) and policy.definition.built_in == "expert"
    return policy is None or (is_named and policy.parameters == expert.parameters)


@asked_of_each
def _is_strategy(policy: Any) -> bool:
    """Whether a translator's value is a strategy, which may have been given parameters."""
    return isinstance(policy.func if isinstance(policy, functools.partial) else policy, Strategy)


def _play_for_numba(view: View, worlds: Worlds, moves: Moves, policy: Any = None) -> Points:
    """`play_out` in an `@njit` helper, where a strategy has become a function of numba's."""
    rows, tried, points = _prepared(view, worlds, moves)
    if policy is None:
        experts_playouts(view, rows, tried, points)
    else:
        check_moves(widest(view), tried)
        _play_each(view, rows, tried, points, policy, ())
    return points


def _play_by(view: View, worlds: Worlds, moves: Moves, points: Points, player: Player) -> None:
    """Fill in the `points` for Python, in compiled code unless the policy plays as Python."""
    check_moves(widest(view), moves)
    if JIT and (player.definition.built_in or not (player.in_python or player.seeds_generators)):
        drawn = scratch_of(view)["draws"]
        with contextlib.suppress(IllegalMoveError):
            _play_by_entries(widest(view), worlds, moves, points, player.addresses())
            return
        scratch_of(view)["draws"] = drawn  # so that Python meets the same move, and explains it
    _play_each(view, worlds, moves, points, player.choose, ())


@compiled_as(_play_for_numba)
def play_out(view: View, worlds: Worlds, moves: Moves, policy: Strategy | None = None) -> Points:
    """The points that each move leads to, in an array by world, move and seat.

    After the move, the choice or the gift, the `policy` plays every seat: by default `expert`.
    """
    check(play_out, [("view", view), ("worlds", worlds), ("moves", moves)])
    if not (policy is None or isinstance(policy, Strategy)):
        raise TypeError(f"{_NO_POLICY}, not {reprlib.repr(policy)}.")
    rows, tried, points = _prepared(view, worlds, moves)
    if policy is None or _is_expert(policy):
        experts_playouts(view, rows, tried, points)
    else:
        _play_by(view, rows, tried, points, player_for(policy, view))
    return points


@stands_for(play_out)
@inlined
def _play_translated(view: View, worlds: Worlds, moves: Moves, policy: Any = None) -> Points:
    """`play_out` in a user's compiled strategy, which calls the policy as it would any strategy."""
    rows, tried, points = _prepared(view, worlds, moves)
    if _is_expert(policy):
        experts_playouts(view, rows, tried, points)
    elif _is_strategy(policy):
        check_moves(widest(view), tried)
        _play_each(view, rows, tried, points, policy, ())
    else:
        raise Unsupported(_NO_POLICY)
    return points
