"""Matches of self-play, and what they say about each weight.

Every seat draws its moves by their odds. After a hand, a move's odds rise if things went better
than the critic foretold, and the critic moves towards what happened. The slopes are summed as
integers, so the sums do not depend on how the matches are shared among threads.
"""

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    MOST_MOVES,
    evaluate,
    logit_of,
    spare_cards,
    to_odds,
)
from daifugo_sim.bots.evaluator.features import GATES
from daifugo_sim.bots.evaluator.stakes import AMBITION, stake
from daifugo_sim.bots.training.critic import judge
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import apply, deal_next, list_choices, look, start_match
from daifugo_sim.core.moves import MAX_MOVES, cards
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.view.view import view_in

Sums = NDArray[np.int32]

PLAYER, CRITIC = range(2)
FINENESS = 8  # what stands for a slope of 1 in the sums, times the weight that it passes through

_MOST_DECISIONS = 256  # of a hand that are learnt from
_FORESIGHT = (
    0.7  # lambda: a decision's result is this much of the next one's, and the rest foretold
)
_FAINT = 0.002  # a slope that is not worth its time

_DECISION = record_type("seat", "count", "chosen", evaluation=EVALUATION, verdict=EVALUATION)

WORKSPACE = record_type(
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
def _draw(work: Record, moves: NDArray[np.int64], given: int, tables: Shorts) -> int:
    """One of the moves, by their odds. The decision is kept, if there was a choice."""
    match, decision = work.match, work.decisions[work.decided]
    view = view_in(match.seen, match.scratch[match.seen.seat])
    evaluation = decision.evaluation
    count, chosen = evaluate(view, moves, given, tables[PLAYER], evaluation), 0
    if count > 1:
        to_odds(evaluation, count, 1.0)
        left = view.random() - evaluation.logits[0]
        while left > 0 and chosen < count - 1:
            chosen += 1
            left -= evaluation.logits[chosen]
        judge(match, view, evaluation, tables[CRITIC], decision.verdict)
        decision.seat, decision.count, decision.chosen = view.seat, count, chosen
        work.decided = min(work.decided + 1, _MOST_DECISIONS)
    return int(evaluation.moves[chosen])


@jitable
def _play_hand(work: Record, tables: Shorts) -> None:
    match, seen = work.match, work.match.seen
    while seen.phase != Phase.OVER:
        look(match, read_table(seen.table).seat, seen.rules)
        is_gift = seen.phase == Phase.GIFT  # which is drawn a card at a time
        move, count = 0, 1 if is_gift else list_choices(match, seen.rules, work.moves)
        for _ in range(seen.count if is_gift else 1):
            moves = spare_cards(seen.hand ^ move, work.moves) if is_gift else work.moves[:count]
            drawn = _draw(work, moves, move, tables) if len(moves) > 1 else int(moves[0])
            move |= cards(drawn) if is_gift else drawn
        apply(match, move)


@jitable
def _spread(slope: Sums, rows: Shorts, sums: Sums) -> None:
    for row in rows:
        for unit in range(UNITS):
            sums[row & 0x7FFF, unit] += slope[unit]


@jitable
def _trace_back(work: Record, evaluation: Record, count: int, table: Shorts, sums: Sums) -> None:
    """Add what each row did for a thought's worths, each times its entry in `work.slopes`."""
    own, shared, gates = work.through[0], work.through[1], work.through[2]
    shared[:], gates[:] = 0, 0
    for index in range(count):
        if abs(work.slopes[index]) > _FAINT:
            slope = np.float32(FINENESS * work.slopes[index])
            logit_of(evaluation, index, table)
            for unit in range(UNITS):
                level = np.float32(max(0, evaluation.units[unit]))
                own[unit] = np.int32(slope * np.float32(evaluation.gates[unit] * (level > 0)))
                shared[unit] += own[unit]
                gates[unit] += np.int32(slope * level)
            _spread(own, evaluation.rows[: evaluation.each, index], sums)
    _spread(shared, evaluation.position[GATES : evaluation.noted], sums)
    _spread(gates, evaluation.position[:GATES], sums)


@jitable
def _learn(work: Record, tables: Shorts, boldness: float, sums: tuple[Sums, Sums]) -> None:
    """Go back through a hand's decisions, from `work.results`. `boldness` rewards even odds."""
    for number in range(work.decided - 1, -1, -1):
        decision = work.decisions[number]
        odds, foretold = decision.evaluation.logits, decision.verdict.logits[0]
        surprise = work.slopes[0] = work.results[decision.seat] - foretold
        work.results[decision.seat] = foretold + _FORESIGHT * surprise
        _trace_back(work, decision.verdict, 1, tables[CRITIC], sums[CRITIC])
        entropy = 0.0
        for index in range(decision.count):
            work.slopes[index] = -np.log(odds[index] + 1e-30)
            entropy += odds[index] * work.slopes[index]
        for index in range(decision.count):
            evening = boldness * odds[index] * (work.slopes[index] - entropy)
            work.slopes[index] = surprise * ((index == decision.chosen) - odds[index]) + evening
        _trace_back(work, decision.evaluation, decision.count, tables[PLAYER], sums[PLAYER])


@separate_kernel(
    numba.from_dtype(WORKSPACE)[::1],
    numba.from_dtype(MATCH)[::1],
    types.int64,
    types.UniTuple(types.int64, 3),
    types.int16[:, :, ::1],
    types.float64,
    types.UniTuple(types.int32[:, ::1], 2),
)
def practise(
    workspaces: NDArray[np.record],
    starts: NDArray[np.record],
    seed: int,
    numbers: tuple[int, int, int],
    tables: Shorts,
    boldness: float,
    sums: tuple[Sums, Sums],
) -> int:
    """Play a range of a seed's matches, which take their terms from `starts` in turn."""
    work = workspaces[0]
    match, seen = work.match, work.match.seen
    for number in range(*numbers):
        work.match = starts[number % len(starts)]
        players = seen.rules.players
        start_match(match, seed, number, 0, players)
        for _ in range(seen.hand_count):
            deal_next(match, seen.rules)
            work.decided, work.gained[:] = 0, seen.points
            _play_hand(work, tables)
            for seat in range(players):  # the stakes count from the points before the hand
                before = work.gained[seat]
                work.gained[seat], seen.points[seat] = seen.points[seat] - before, before
            for seat in range(players):
                work.results[seat] = stake(
                    view_in(seen, match.scratch[seat]), seat, work.gained, AMBITION
                )
            for seat in range(players):
                seen.points[seat] += work.gained[seat]
            _learn(work, tables, boldness, sums)
    return 0
