"""Matches of self-play, and what they say about each weight.

Every seat draws its moves by their odds. After a hand, a move's odds rise if things went better
than the critic foretold, and the critic moves towards what happened. The slopes are summed as
integers, so the sums do not depend on how the matches are shared among threads.
"""

import numba
import numpy as np
from numba.core import types
from numpy.typing import NDArray

from daifugo_sim.batch.learning.critic import judge
from daifugo_sim.core.match import apply, deal_next, list_choices, look, start_match
from daifugo_sim.core.moves import MAX_MOVES, cards
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.state import MATCH, Record, read_table, record_type
from daifugo_sim.core.table import in_play
from daifugo_sim.jit.alone import alone
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.rows import UNITS, Shorts
from daifugo_sim.players.evaluator.features import GATES
from daifugo_sim.players.evaluator.stakes import AMBITION, stake
from daifugo_sim.players.evaluator.thinking import (
    MOST_MOVES,
    THOUGHT,
    spare_cards,
    think,
    to_odds,
    worth_of,
)
from daifugo_sim.players.view import view_in

Sums = NDArray[np.int32]

PLAYER, CRITIC = range(2)
FINENESS = 8  # what stands for a slope of 1 in the sums, times the weight that it passes through

_MOST_DECISIONS = 256  # of a hand that are learnt from
_FORESIGHT = (
    0.7  # lambda: a decision's result is this much of the next one's, and the rest foretold
)
_FAINT = 0.002  # a slope that is not worth its time

_DECISION = record_type("seat", "count", "chosen", thought=THOUGHT, verdict=THOUGHT)

ROOM = record_type(
    "decided",
    match=MATCH,
    moves=(np.int64, MAX_MOVES),
    gained=(np.int64, MAX_SEATS),
    results=(np.float64, MAX_SEATS),
    slopes=(np.float64, MOST_MOVES),
    through=(np.int32, (3, UNITS)),
    decisions=(_DECISION, _MOST_DECISIONS + 1),
)
"""One thread's work."""


@jitable
def _draw(room: Record, moves: NDArray[np.int64], given: int, tables: Shorts) -> int:
    """One of the moves, by their odds. The decision is kept, if there was a choice."""
    match, decision = room.match, room.decisions[room.decided]
    view = view_in(match.seen, match.scratch[match.seen.seat])
    thought = decision.thought
    count, chosen = think(view, moves, given, tables[PLAYER], thought), 0
    if count > 1:
        to_odds(thought, count, 1.0)
        left = view.random() - thought.worths[0]
        while left > 0 and chosen < count - 1:
            chosen += 1
            left -= thought.worths[chosen]
        judge(match, view, thought, tables[CRITIC], decision.verdict)
        decision.seat, decision.count, decision.chosen = view.seat, count, chosen
        room.decided = min(room.decided + 1, _MOST_DECISIONS)
    return int(thought.moves[chosen])


@jitable
def _play_hand(room: Record, tables: Shorts) -> None:
    match, seen = room.match, room.match.seen
    while in_play(read_table(seen.table)):
        look(match, read_table(seen.table).seat, seen.rules)
        move, count = 0, 1 if seen.to_give else list_choices(match, seen.rules, room.moves)
        for _ in range(max(1, seen.to_give)):
            if seen.to_give:
                moves = spare_cards(seen.hand ^ move, room.moves)
            else:
                moves = room.moves[:count]
            drawn = _draw(room, moves, move, tables) if len(moves) > 1 else int(moves[0])
            move |= cards(drawn) if seen.to_give else drawn
        apply(match, move)


@jitable
def _spread(slope: Sums, rows: Shorts, sums: Sums) -> None:
    for row in rows:
        for unit in range(UNITS):
            sums[row & 0x7FFF, unit] += slope[unit]


@jitable
def _trace_back(room: Record, thought: Record, count: int, table: Shorts, sums: Sums) -> None:
    """Add what each row did for a thought's worths, each times its entry in `room.slopes`."""
    own, shared, gates = room.through[0], room.through[1], room.through[2]
    shared[:], gates[:] = 0, 0
    for index in range(count):
        if abs(room.slopes[index]) > _FAINT:
            slope = np.float32(FINENESS * room.slopes[index])
            worth_of(thought, index, table)
            for unit in range(UNITS):
                level = np.float32(max(0, thought.units[unit]))
                own[unit] = np.int32(slope * np.float32(thought.gates[unit] * (level > 0)))
                shared[unit] += own[unit]
                gates[unit] += np.int32(slope * level)
            _spread(own, thought.rows[: thought.each, index], sums)
    _spread(shared, thought.position[GATES : thought.noted], sums)
    _spread(gates, thought.position[:GATES], sums)


@jitable
def _learn(room: Record, tables: Shorts, boldness: float, sums: tuple[Sums, Sums]) -> None:
    """Go back through a hand's decisions, from `room.results`. `boldness` rewards even odds."""
    for number in range(room.decided - 1, -1, -1):
        decision = room.decisions[number]
        odds, foretold = decision.thought.worths, decision.verdict.worths[0]
        surprise = room.slopes[0] = room.results[decision.seat] - foretold
        room.results[decision.seat] = foretold + _FORESIGHT * surprise
        _trace_back(room, decision.verdict, 1, tables[CRITIC], sums[CRITIC])
        entropy = 0.0
        for index in range(decision.count):
            room.slopes[index] = -np.log(odds[index] + 1e-30)
            entropy += odds[index] * room.slopes[index]
        for index in range(decision.count):
            evening = boldness * odds[index] * (room.slopes[index] - entropy)
            room.slopes[index] = surprise * ((index == decision.chosen) - odds[index]) + evening
        _trace_back(room, decision.thought, decision.count, tables[PLAYER], sums[PLAYER])


@alone(
    numba.from_dtype(ROOM)[::1],
    numba.from_dtype(MATCH)[::1],
    types.int64,
    types.UniTuple(types.int64, 3),
    types.int16[:, :, ::1],
    types.float64,
    types.UniTuple(types.int32[:, ::1], 2),
)
def practise(
    rooms: NDArray[np.record],
    starts: NDArray[np.record],
    seed: int,
    numbers: tuple[int, int, int],
    tables: Shorts,
    boldness: float,
    sums: tuple[Sums, Sums],
) -> int:
    """Play a range of a seed's matches, which take their terms from `starts` in turn."""
    room = rooms[0]
    match, seen = room.match, room.match.seen
    for number in range(*numbers):
        room.match = starts[number % len(starts)]
        players = seen.rules.players
        start_match(match, seed, number, 0, players)
        for _ in range(seen.hand_count):
            deal_next(match, seen.rules)
            room.decided, room.gained[:] = 0, seen.points
            _play_hand(room, tables)
            for seat in range(players):  # the stakes count from the points before the hand
                before = room.gained[seat]
                room.gained[seat], seen.points[seat] = seen.points[seat] - before, before
            for seat in range(players):
                room.results[seat] = stake(
                    view_in(seen, match.scratch[seat]), seat, room.gained, AMBITION
                )
            for seat in range(players):
                seen.points[seat] += room.gained[seat]
            _learn(room, tables, boldness, sums)
    return 0
