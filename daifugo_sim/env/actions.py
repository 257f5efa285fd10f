"""The fixed numbering of actions: 0 is the pass, and then every play in the order of `moves`."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import DECK, Cards
from daifugo_sim.core.movegen import Moves, list_gifts, list_moves
from daifugo_sim.core.moves import PASS, Move
from daifugo_sim.core.state import Record, read_table
from daifugo_sim.core.table import opening
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.notation.cards import format_move, parse_move


def _every_move() -> Moves:
    plays = np.empty(4096, np.int64)
    moves = np.append(PASS, plays[: list_moves(DECK, opening(0, 0), 0, plays)])
    moves.flags.writeable = False
    return moves


ACTIONS = _every_move()
"""The move of each action."""

_SLOTS, _EMPTY = 16_381, -1  # a prime, and roomy enough that most searches take one look


def _hash_table() -> NDArray[np.int16]:
    """Each action, in the first free slot from its move's remainder."""
    table = [_EMPTY] * _SLOTS
    for action, move in enumerate(ACTIONS.tolist()):
        slot = move % _SLOTS
        while table[slot] != _EMPTY:
            slot = (slot + 1) % _SLOTS
        table[slot] = action
    return np.array(table, np.int16)


_TABLE = _hash_table()


@jitable
def action_of(move: Move) -> int:
    """The number of a move. It works in compiled code too."""
    slot = move % _SLOTS
    while _TABLE[slot] != _EMPTY:
        if ACTIONS[_TABLE[slot]] == move:
            return int(np.int64(_TABLE[slot]))  # numba's int() alone would keep it narrow
        slot = (slot + 1) % _SLOTS
    raise InputError("Only a play or the pass has an action. A gift goes a card at a time.")


def move_of(action: int) -> Move:
    """The move of a user's action."""
    return int(ACTIONS[whole_number("action", action, 0, len(ACTIONS) - 1)])


def format_action(action: int) -> str:
    """An action as card text."""
    return format_move(move_of(action))


def parse_action(text: str) -> int:
    """The action that some card text names."""
    return action_of(parse_move(text))


@jitable
def fill_mask(match: Record, chosen: Cards, mask: NDArray[np.bool_]) -> None:
    """Mark the actions of the seat in turn, and leave their moves in `match.moves`.

    A gift is made a card at a time, each named as a single. `chosen` is its first card, if any.
    """
    table = read_table(match.seen.table)
    hand = match.hands[table.seat]
    if match.seen.to_give:
        match.move_count = list_gifts(hand ^ chosen, 1, match.moves)
    else:
        match.move_count = list_moves(hand, table, match.seen.rules, match.moves)
    for index in range(match.move_count):
        mask[action_of(match.moves[index])] = True
