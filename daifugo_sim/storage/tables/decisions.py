"""A row for each real choice, as learning code would have met it. The logs give the answers."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from daifugo_sim.core.cards import subtract, union
from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.memory import MATCH, OFFER, set_terms
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.replay import deal_unseeded
from daifugo_sim.core.match.transitions import apply, list_choices, show, start_match
from daifugo_sim.core.moves import MAX_MOVES, as_group, cards, size
from daifugo_sim.core.table import read_table
from daifugo_sim.encoding.actions import action_in, list_actions, numbering_of
from daifugo_sim.encoding.observations import write
from daifugo_sim.encoding.spaces import Spaces
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Record, Records
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.run import scores
from daifugo_sim.storage.tables.frames import Columns, match_columns
from daifugo_sim.view.view import view_in

Numbers = NDArray[np.int64]
Small = NDArray[np.int16]

_MOST_GIFTS = 9  # cards given back in a hand


@jitable
def _choices_in(action: Record) -> int:
    """How many choices learning code makes for an action: a gift goes a card at a time."""
    return size(action.move) if action.kind == Phase.GIFT else 1


@kernel
def _follow(
    boxed: Records, offers: Records, logs: Records, observations: Small, found: Numbers
) -> tuple[int, Small]:
    """Replay each match. It gives the number of rows, and their legal actions one after another."""
    match, seen, offer = boxed[0], boxed[0].seen, offers[0]
    legal, row, listed = np.empty(len(found) + MAX_MOVES, np.int16), 0, 0
    for index in range(len(logs)):
        start_match(match, 0, 0, 0, seen.rules.players)
        for hand in range(seen.hand_count):
            log = logs[index, hand]
            for at in range(deal_unseeded(match, log), log.length):
                action, chosen = log.actions[at], 0
                is_gift, seat, made = action.kind == Phase.GIFT, int(action.seat), int(action.move)
                offer.count = 0 if is_gift else list_choices(match, seen.rules, offer.moves)
                for _ in range(0 if offer.count == 1 else _choices_in(action)):
                    show(match, seat, seen.rules)
                    write(view_in(seen, match.scratch[seat]), chosen, observations[row])
                    if listed + MAX_MOVES > len(legal):
                        legal = np.concatenate((legal, legal))
                    count = list_actions(match, offer, chosen, legal[listed:])
                    move = as_group(lowest_bit(subtract(made, chosen))) if is_gift else made
                    turn = 0 if is_gift else read_table(seen.table).turn + 1
                    number = action_in(numbering_of(seen.rules), move)
                    found[row] = (index, hand + 1, turn, seat, number, count)
                    row, listed, chosen = row + 1, listed + count, union(chosen, cards(move))
                apply(match, made)
    return row, legal[:listed]


def _lists(values: Small, lengths: NDArray[np.integer]) -> Any:
    """A column in which each cell has the next so many of the values."""
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()).astype(np.int32), values)


def columns_of(plan: Plan, chunk: Chunk, logs: Records) -> Columns:
    """The observation, the legal actions, the action taken, and what the player went on to get."""
    spaces, match = Spaces(plan.setup.rules), np.zeros(1, MATCH)
    set_terms(match, plan.setup)
    most, width = (outcome.TURNS.of(chunk.outcomes) + _MOST_GIFTS).sum(), len(spaces.low)
    seen, found = np.empty((most, width), np.int16), np.empty((most, 6), np.int64)
    count, legal = _follow(match, np.zeros(1, OFFER), logs, seen, found)
    which = found[:count, 0]
    hand, turn, seat, action, choices = found[:count, 1:].T.astype(np.int16, order="C")
    player = scores.pick(chunk.seatings[which], seat)
    places, got = scores.titles_of(chunk)[which, hand - 1, player], match_columns(chunk)
    return {
        "match": chunk.first + which,
        "block": (chunk.first + which) // plan.setup.block_size,
        "hand": hand,
        "turn": turn,
        "player": player,
        "strategy": player,
        "seat": seat.astype(np.int8),
        "observation": _lists(seen[:count].ravel(), np.full(count, width)),
        "legal_actions": _lists(legal, choices),
        "action": action,
        "move": spaces.actions[action],
        "hand_points": chunk.points[hand - 1, places],
        "match_points": got["points"][which, 0, player],
        "win": got["win"][which, 0, player],
    }
