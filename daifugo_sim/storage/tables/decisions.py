"""A row for each real choice, as learning code would have met it. The logs give the answers."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from daifugo_sim.core.cards import subtract
from daifugo_sim.core.match import outcome
from daifugo_sim.core.moves import MAX_MOVES, Move, as_group
from daifugo_sim.core.table import read_table
from daifugo_sim.encoding.actions import action_in, numbering_of
from daifugo_sim.encoding.observations import write
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Record, Records
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar.parallel import CALLER, Games
from daifugo_sim.loops.scalar.stepping import OVER, START, Numbers, advance
from daifugo_sim.run import scores
from daifugo_sim.storage.tables.frames import Columns, match_columns
from daifugo_sim.view.view import view_in

Small = NDArray[np.int16]

_MOST_GIFTS = 3  # cards given back in a hand


@jitable
def _answer_in(log: Record, game: Record) -> tuple[Move, int]:
    """What was chosen, and at which turn. A gift has turn 0, and goes in written order."""
    seen = game.match.seen
    if seen.to_give:
        return as_group(lowest_bit(subtract(log.gave[seen.seat], game.chosen))), 0
    turn = read_table(seen.table).turn
    return log.turns[turn, 1], turn + 1


@kernel
def _answer_all(
    arrays: Any, logs: Records, observations: Small, found: Numbers
) -> tuple[int, Small]:
    """Play one game through each match in turn. It gives the number of rows, and their actions."""
    games, waits, boxed, lineups, no_outcomes, no_logs = arrays
    game, wait, seen, lineup = games[0], waits[0], games[0].match.seen, lineups[0]
    legal, row, at, index, move = np.empty(len(found) + MAX_MOVES, np.int16), 0, 0, 0, START
    while index < len(logs):
        advance(game, wait, move, boxed[0], lineup, no_outcomes, no_logs)
        if wait.asked == OVER:
            game.number, index, move = game.number + 1, index + 1, START
            continue
        write(view_in(seen, game.match.scratch[seen.seat]), game.chosen, observations[row])
        if at + wait.choices > len(legal):
            legal = np.concatenate((legal, legal))
        for column in range(wait.choices):
            legal[at + column] = game.actions[column]
        move, turn = _answer_in(logs[index, seen.hand_number - 1], game)
        action = action_in(numbering_of(seen.rules), move)
        found[row] = (index, seen.hand_number, turn, seen.seat, action, wait.choices)
        row, at = row + 1, at + wait.choices
    return row, legal[:at]


def _lists(values: Small, lengths: NDArray[np.integer]) -> Any:
    """A column in which each cell has the next so many of the values."""
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()).astype(np.int32), values)


def columns_of(plan: Plan, chunk: Chunk, logs: Records) -> Columns:
    """The observation, the legal actions, the action taken, and what the player went on to get."""
    games = Games(Plan((), plan.setup), np.full((1, chunk.players), CALLER), 1)
    games.records["seed"], games.records["number"] = plan.setup.seed, chunk.first
    most, width = (outcome.TURNS.of(chunk.outcomes) + _MOST_GIFTS).sum(), len(games.spaces.low)
    seen, found = np.empty((most, width), np.int16), np.empty((most, 6), np.int64)
    count, legal = _answer_all(games.arrays, logs, seen, found)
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
        "move": games.spaces.actions[action],
        "hand_points": chunk.points_for(places),
        "match_points": got["points"][which, 0, player],
        "win": got["win"][which, 0, player],
    }
