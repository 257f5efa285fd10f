"""The kernels of `parallel`: playing games on to their next decisions, and showing those.

`which` picks some of the games, and any other array beside it has a row for each of those.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import union
from daifugo_sim.core.match.deciding import ILLEGAL, SEATED, seat_players
from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.memory import OFFER
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, look, start_match
from daifugo_sim.core.moves import Move, cards, size
from daifugo_sim.core.streams import FRACTION_BITS, draw
from daifugo_sim.encoding.actions import list_actions
from daifugo_sim.encoding.batches import PADDING
from daifugo_sim.encoding.observations import write
from daifugo_sim.jit.addresses import borrowed, call
from daifugo_sim.jit.bits import lanes_where, lowest_index, where
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.lanes import WIDTH, load
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.scalar.games import (
    GAMES_TYPE,
    LINEUPS_TYPE,
    NUMBERS_TYPE,
    Numbers,
    lineup_of,
)
from daifugo_sim.loops.scalar.loop import play_match
from daifugo_sim.loops.scalar.rivals import WORKSPACE
from daifugo_sim.view.view import view_in

Listed = NDArray[np.int16]
"""A row for each game, with room for its legal actions. That is a whole number of vectors."""

START = -1
"""In place of a move: begin the match of the game's seed and number."""

OVER, NO_GAME = -2, -1

_AT_A_TIME = 256  # games, so few that they stay in the processor's cache from stage to stage

WAIT = record_type(
    "asked",  # the `values` of the player who must decide, or OVER
    "choices",  # how many actions are legal. They start the game's row of `Listed`
)
"""What Python reads of each game at every step. These lie close together."""

SHARED = record_type(
    lanes=WORKSPACE,
    rivals=np.int64,  # the address of the code that takes turns in those, or 0 to take none there
    seat_mode=np.int64,
    current=np.int64,  # the game being played, if any, so that a failure can be placed
    seated=SEATED,
    offer=OFFER,
)
"""The memory that the games use in turn."""


@jitable
def _make(game: Record, move: Move, seat_mode: int) -> None:
    """Start a game's match, or make a move in it. A card of a gift waits until it is the last."""
    match = game.match
    if move == START:
        game.chosen = 0
        start_match(match, game.seed, game.number, seat_mode, match.seen.rules.players)
    elif match.seen.phase == Phase.GIFT and match.seen.count > size(game.chosen) + 1:
        game.chosen = union(game.chosen, cards(move))
    else:
        apply(match, union(move, game.chosen))
        game.chosen = 0


@jitable
def _note_wait(game: Record, shared: Record, wait: Record, actions: Listed) -> None:
    """Say who must decide in a game, and list their actions."""
    match = game.match
    if match.seen.phase == Phase.OVER:
        look(match, 0, match.seen.rules)  # seat 0 sees the end, with a pass for a sampler to draw
        wait.asked, wait.choices, actions[0] = OVER, 1, 0
    else:
        wait.asked = shared.seated.players[match.seen.seat].values
        wait.choices = list_actions(match, shared.offer, game.chosen, actions)


@separate_kernel(
    NUMBERS_TYPE,
    NUMBERS_TYPE,
    GAMES_TYPE,
    numba.from_dtype(WAIT)[::1],
    numba.int16[:, ::1],
    numba.from_dtype(SHARED)[::1],
    LINEUPS_TYPE,
    numba.int64[:, ::1],
    numba.from_dtype(LOG)[:, ::1],
)
def play(
    which: Numbers,
    moves: Numbers,
    games: Records,
    waits: Records,
    listed: Listed,
    boxed: Records,
    lineups: Records,
    outcomes: Numbers,
    logs: Records,
) -> bool:
    """Make these legal moves and play on. It says whether the compiled players kept the rules.

    `lineups` has a row for each block, round and round. `outcomes` and `logs` may have no rows.
    """
    shared = boxed[0]
    for start in range(0, len(which), _AT_A_TIME):
        some = which[start : start + _AT_A_TIME]
        for row, index in enumerate(some):
            _make(games[index], moves[start + row], shared.seat_mode)
        if shared.rivals:
            call(shared.rivals, shared.lanes, games, some, lineups)
        for index in some:
            shared.current, match = index, games[index].match
            seat_players(shared.seated, lineup_of(lineups, index), match.seating)
            if play_match(match, shared.seated, shared.offer, index, outcomes, logs) == ILLEGAL:
                return False
            _note_wait(games[index], shared, waits[index], listed[index])
    shared.current = NO_GAME
    return True


@separate_kernel(GAMES_TYPE, NUMBERS_TYPE, numba.int16[:, ::1], numba.float64[::1])
def observe(
    games: Records, which: Numbers, observations: NDArray[np.int16], random: NDArray[np.float64]
) -> int:
    """What each seat that is asked may know, and the number that its `view.random` would give."""
    for row, index in enumerate(which):
        game, match = games[index], games[index].match
        scratch = match.scratch[match.seen.seat]
        write(view_in(match.seen, scratch), game.chosen, observations[row])
        random[row] = draw(scratch.stream, size(game.chosen)) / (1 << FRACTION_BITS)
    return 0


@kernel
def list_legal(listed: Listed, waits: Records, which: Numbers) -> Numbers:
    """A row of each game's legal actions, padded to the length of the longest."""
    longest = 0
    for index in which:
        longest = max(longest, waits[index].choices)
    actions = np.empty((len(which), longest), np.int64)
    for row, index in enumerate(which):
        choices = waits[index].choices
        for column in range(longest):
            actions[row, column] = where(column < choices, listed[index, column], PADDING)
    return actions


@kernel
def mark_legal(listed: Listed, waits: Records, masks: NDArray[np.bool_]) -> None:
    """Set the legal actions in each game's row."""
    for index in range(len(listed)):
        for column in range(waits[index].choices):
            masks[index, listed[index, column]] = True


@jitable
def _is_listed(action: int, actions: Listed, count: int) -> bool:
    """Whether any integer is among the first `count` actions. It compares a vector at a time."""
    for start in range(0, count, WIDTH):
        places = lanes_where(load(actions[start:]) == action)
        if places:
            place = start + lowest_index(places)
            return place < count and actions[place] == action  # a lane has only its low bits
    return False


@kernel
def first_illegal(listed: Listed, waits: Records, which: Numbers, actions: Numbers) -> int:
    """The row of the first action that its game does not allow, or -1."""
    for row, index in enumerate(which):
        if not _is_listed(actions[row], borrowed(listed)[index], waits[index].choices):
            return row
    return -1
