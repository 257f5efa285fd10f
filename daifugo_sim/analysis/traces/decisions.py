"""A row for each real choice, as learning code would have met it. The logs give the answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from daifugo_sim.analysis.frames import Columns
from daifugo_sim.batch import scores
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.waiting.games import CALLER, Games
from daifugo_sim.batch.waiting.stepping import Numbers, Records
from daifugo_sim.core import outcome
from daifugo_sim.core.cards import less
from daifugo_sim.core.moves import as_group
from daifugo_sim.core.state import read_table
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.players.encoding.actions import action_in, numbering_of


@kernel
def _look_up(games: Records, which: Numbers, logs: Records, found: NDArray[np.int16]) -> None:
    """Each decision's hand, turn, seat and action. A gift has turn 0, and goes in written order."""
    for row, index in enumerate(which):
        game, seen = games[index], games[index].match.seen
        log, turn = logs[index, seen.hand_number - 1], read_table(seen.table).turn
        move = log.turns[turn, 1]
        if seen.to_give:
            move, turn = as_group(lowest_bit(less(log.gave[seen.seat], game.chosen))), -1
        found[row, 0], found[row, 1], found[row, 2] = seen.hand_number, turn + 1, seen.seat
        found[row, 3] = action_in(numbering_of(seen.rules), move)


def _steps(games: Games, logs: Records) -> Iterator[tuple[NDArray[Any], ...]]:
    while len(which := np.flatnonzero(games.waits["asked"] == CALLER)):
        found, legal = np.empty((len(which), 4), np.int16), games.legal(which)
        _look_up(games.records, which, logs, found)
        yield (
            which,
            found,
            games.observe(which)[0],
            games.waits["choices"][which],
            legal[legal >= 0],
        )
        games.act(which, found[:, 3])


def _lists(values: NDArray[np.int16], lengths: NDArray[Any]) -> Any:
    kind = pa.list_(pa.field("element", pa.int16(), nullable=False))
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()), values, kind)


def columns_of(plan: Plan, chunk: Chunk, logs: Records) -> Columns:
    """The observation, the legal actions, the action taken, and what the player went on to get."""
    games = Games(Plan((), plan.setup), np.full((1, chunk.players), CALLER), len(logs))
    games.begin(chunk.first)
    which, found, seen, choices, legal = map(np.concatenate, zip(*_steps(games, logs), strict=True))
    order = which.argsort(kind="stable")
    which, (hand, turn, seat, action) = which[order], found[order].T.copy()
    player = scores.pick(chunk.seatings[which], seat)
    got = scores.scores_of(chunk)[which, player]
    places = scores.pick(outcome.TITLES.of(chunk.outcomes)[which, hand - 1], seat)
    return {
        "match": chunk.first + which,
        "hand": hand,
        "turn": turn,
        "player": player,
        "strategy": player,
        "seat": seat.astype(np.int8),
        "observation": _lists(seen[order].ravel(), np.full(len(seen), seen.shape[1])),
        "legal_actions": _lists(legal.astype(np.int16), choices).take(order),
        "action": action,
        "move": games.spaces.actions[action],
        "hand_points": chunk.points_for(places),
        "match_points": got[:, scores.POINTS].astype(np.int16),
        "win": got[:, scores.WIN].astype(np.float32) / np.float32(scores.WHOLE_WIN),
    }
