"""The numbering of each rule set's actions: 0 is the pass, and then every play of its deck.

The plays that the standard rules have too come first, and then those of two jokers and big groups.
Then come `uecda`'s, and last any other sequences that reach beyond the ends. Within each part, the
order is that of `moves`. Saved policies depend on it.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.masks import NOWHERE, Masks, deck_of, masks_of
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.movegen import Moves, list_gifts, list_moves
from daifugo_sim.core.moves import PASS, Move, is_sequence, size
from daifugo_sim.core.rules import OPTIONS, Rules
from daifugo_sim.core.table import opening, read_table
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import compiled_as, jitable
from daifugo_sim.jit.records import Record
from daifugo_sim.notation.cards import format_move, parse_move
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.view.view import View, seen_by

_SLOTS = 32_749  # of the hash table: a prime, and so many that most searches take one look
_NONE = -1
_UECDA, _BEYOND = 24, 25  # the numberings after all that the other options make


@jitable
def numbering_of(rules: Masks) -> int:
    """Which numbering a rule set has. Only the options that add or remove plays bear on it."""
    sequences = where(rules.longest_sequence, rules.sequence_jokers, NOWHERE + 1)
    # Three digits: the jokers (3 values), the sequences (4) and the big groups (2).
    by_options = 8 * rules.jokers + 2 * sequences + (rules.largest_group > 4)
    if rules.beyond_ends and rules.longest_sequence:
        beyond = _BEYOND + 2 * rules.jokers + (rules.largest_group > 4)
        return where(rules.declares, _UECDA, beyond)
    return by_options


def _every_move(rules: Masks) -> Moves:
    """The pass, and then every play that the whole deck could lead."""
    plays = np.empty(_SLOTS, np.int64)
    count = list_moves(deck_of(rules), opening(0, 0, rules.players), rules, plays)
    return np.append(PASS, plays[rules.open_table : count])


def _numberings() -> tuple[Moves, NDArray[np.int16]]:
    """The moves of all rule sets, and for each numbering a row of their actions, or `_NONE`."""
    choices = product(
        ("jokers=0", "jokers=1", "jokers=2"),
        (
            *(f"sequence-jokers={how}" for how in OPTIONS["sequence-jokers"].values.to_try),
            "no-sequences",
        ),
    )
    contest = masks_of(Rules(uecda=True))
    own = {_UECDA: _every_move(contest)}
    for names in choices:
        rules = masks_of(rules_from([*names, "big-groups"]))
        own[numbering_of(rules)] = every = _every_move(rules)
        are_small = [size(move) <= 4 or is_sequence(move) for move in every.tolist()]
        own[numbering_of(rules._replace(largest_group=4))] = every[are_small]
    moves = own[_STANDARD]
    within_the_ends = max((own[numbering] for numbering in range(_UECDA)), key=len)
    for more in (within_the_ends, own[_UECDA], max(own.values(), key=len)):
        moves = np.append(moves, more[~np.isin(more, moves)])
    # A move's action is how many of the moves before it that numbering has.
    has = np.array([np.isin(moves, own[numbering]) for numbering in range(len(own))])
    return moves, np.where(has, has.cumsum(axis=1) - 1, _NONE).astype(np.int16)


def _hash_table(moves: Moves) -> NDArray[np.int16]:
    """Each move's index, in the first free slot from its remainder."""
    table = [_NONE] * _SLOTS
    for index, move in enumerate(moves.tolist()):
        slot = move % _SLOTS
        while table[slot] != _NONE:
            slot = (slot + 1) % _SLOTS
        table[slot] = index
    return np.array(table, np.int16)


_STANDARD = numbering_of(masks_of(Rules()))
_MOVES, _NUMBERS = _numberings()
_INDICES = _hash_table(_MOVES)


def moves_in(numbering: int) -> Moves:
    """The move of each action in a numbering."""
    moves: Moves = _MOVES[_NUMBERS[numbering] != _NONE]
    moves.flags.writeable = False
    return moves


ACTIONS = moves_in(_STANDARD)
"""The move of each action under the standard rules."""


@jitable
def action_in(numbering: int, move: Move) -> int:
    """The action of a move in a numbering. It raises `InputError` if the move has none."""
    slot = move % _SLOTS
    while _INDICES[slot] != _NONE and _MOVES[_INDICES[slot]] != move:
        slot = (slot + 1) % _SLOTS
    if _INDICES[slot] == _NONE:
        raise InputError("Only a play or the pass has an action. A gift goes a card at a time.")
    action = _NUMBERS[numbering, _INDICES[slot]]
    if action == _NONE:
        raise InputError(
            "That play has no action at this table. action_of(move, view) and Spaces(rules) "
            "number those of other tables."
        )
    return int(np.int64(action))  # numba's int() alone would keep it narrow


def _action_of(move: Move, view: View | None = None) -> int:
    if view is None:
        return action_in(_STANDARD, move)
    return action_in(numbering_of(seen_by(view).rules), move)


@compiled_as(_action_of)
def action_of(move: Move, view: View | None = None) -> int:
    """A move's number under a view's rules, or else the standard ones. It works compiled too."""
    if not isinstance(view, View | None):
        raise TypeError(f"{view!r} is no view. With rules, use Spaces(rules).action_of(move).")
    return _action_of(move, view)


def move_of(action: int, moves: Moves) -> Move:
    """The move of a user's action, which is checked. `moves` has the move of each action."""
    return int(moves[whole_number("action", action, 0, len(moves) - 1)])


def format_action(action: int) -> str:
    """An action of the standard rules as card text."""
    return format_move(move_of(action, ACTIONS))


def parse_action(text: str) -> int:
    """The action that some card text names under the standard rules."""
    return action_of(parse_move(text))


@jitable
def list_actions(match: Record, offer: Record, chosen: Cards, out: NDArray[np.int16]) -> int:
    """Write the actions for the moves just offered, and say how many.

    A gift is made a card at a time, each named as a single. `chosen` has its cards so far.
    """
    if match.seen.phase == Phase.GIFT:
        hand = match.hands[read_table(match.seen.table).seat]
        offer.count = list_gifts(subtract(hand, chosen), 1, offer.moves)
    numbering = numbering_of(match.seen.rules)
    for index in range(offer.count):
        out[index] = action_in(numbering, offer.moves[index])
    return int(offer.count)
