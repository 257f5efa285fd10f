"""The kernels of `parallel`: playing games on to their next decisions, and showing those.

`which` picks some of the games, and any other array beside it has a row for each of those.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import union
from daifugo_sim.core.match.deciding import ILLEGAL, SEATED, seat_players
from daifugo_sim.core.match.memory import MATCH, OFFER
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, look, start_match
from daifugo_sim.core.moves import Move, cards, size
from daifugo_sim.core.streams import FRACTION_BITS, draw
from daifugo_sim.encoding.actions import list_actions
from daifugo_sim.encoding.batches import PADDING
from daifugo_sim.encoding.observations import write
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.loops.scalar.loop import play_match
from daifugo_sim.view.view import view_in

Numbers = NDArray[np.int64]
Listed = NDArray[np.int16]
"""A row for each game, with room for its legal actions."""

START = -1
"""In place of a move: begin the match of the game's seed and number."""

OVER, NO_GAME = -2, -1

GAME = record_type(
    *("seed", "number"),
    "chosen",  # the cards so far of a gift of several
    match=MATCH,
)

WAIT = record_type(
    "asked",  # the `values` of the player who must decide, or OVER
    "choices",  # how many actions are legal. They start the game's row of `Listed`
)
"""What Python reads of each game at every step. These lie close together."""

SHARED = record_type(
    "seat_mode",
    "current",  # the game being played, if any, so that a failure can be placed
    seated=SEATED,
    offer=OFFER,
)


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


@kernel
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
    for row, index in enumerate(which):
        game, match = games[index], games[index].match
        shared.current, block = index, index // match.seen.rules.players
        _make(game, moves[row], shared.seat_mode)
        seat_players(shared.seated, lineups[block % len(lineups)], match.seating)
        if play_match(match, shared.seated, shared.offer, index, outcomes, logs) == ILLEGAL:
            return False
        _note_wait(game, shared, waits[index], listed[index])
    shared.current = NO_GAME
    return True


@kernel
def observe(
    games: Records, which: Numbers, observations: NDArray[np.int16], random: NDArray[np.float64]
) -> None:
    """What each seat that is asked may know, and the number that its `view.random` would give."""
    for row, index in enumerate(which):
        game, match = games[index], games[index].match
        scratch = match.scratch[match.seen.seat]
        write(view_in(match.seen, scratch), game.chosen, observations[row])
        random[row] = draw(scratch.stream, size(game.chosen)) / (1 << FRACTION_BITS)


@kernel
def list_legal(listed: Listed, waits: Records, which: Numbers, actions: Numbers) -> None:
    """Fill each row with the legal actions, and pad it."""
    for row, index in enumerate(which):
        choices = waits[index].choices
        for column in range(actions.shape[1]):
            actions[row, column] = PADDING
        for column in range(choices):
            actions[row, column] = listed[index, column]


@kernel
def mark_legal(listed: Listed, waits: Records, masks: NDArray[np.bool_]) -> None:
    """Set the legal actions in each game's row."""
    for index in range(len(listed)):
        for column in range(waits[index].choices):
            masks[index, listed[index, column]] = True


@kernel
def first_illegal(listed: Listed, waits: Records, which: Numbers, actions: Numbers) -> int:
    """The row of the first action that its game does not allow, or -1."""
    for row, index in enumerate(which):
        is_legal = False
        for column in range(waits[index].choices):
            is_legal |= listed[index, column] == actions[row]
        if not is_legal:
            return row
    return -1
