"""A row for each turn, in the order played."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.advance import Step
from daifugo_sim.core.cards import JOKERS, Cards
from daifugo_sim.core.effects import is_stop
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.replay import deal_unseeded
from daifugo_sim.core.match.transitions import apply, take_turn
from daifugo_sim.core.movegen import Moves, list_moves
from daifugo_sim.core.moves import MAX_MOVES, PASS, Move, size
from daifugo_sim.core.table import Table, in_play, inverted, read_table
from daifugo_sim.jit.bits import popcount
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Records
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.run.scores import pick
from daifugo_sim.storage.tables.frames import Columns

ROW_BYTES = 59

_FACTS = (
    *("forced", "inverted", "makes_revolution", "flips", "stops", "clears", "locks", "reverses"),
    *("goes_out", "fouls", "topples"),
)
"""Each has a bit of one word, in the order of `_facts_of`. Above them is the number of `skips`."""


@jitable
def _facts_of(is_forced: bool, before: Table, result: Step) -> int:
    after, effects, skipped, fallen = result
    facts = (
        is_forced,
        inverted(before) != 0,
        effects.is_revolution != 0,
        inverted(after) != inverted(before),
        is_stop(effects) != 0 and not before.owed,
        after.waiting == 0,
        after.lock & ~before.lock != 0 or after.rank_lock > before.rank_lock,
        effects.reverses != 0,
        effects.goes_out != 0,
        effects.fouls != 0,
        fallen != 0,
    )
    word = popcount(skipped) * in_play(after) << len(facts)
    for bit in range(len(facts)):
        word |= facts[bit] << bit
    return word


@jitable
def _is_forced(hand: Cards, table: Table, move: Move, rules: Masks, spare: Moves) -> bool:
    """Whoever plays from two different cards had a choice, so only others' moves are listed."""
    return (move == PASS or size(hand) == 1 or hand == JOKERS) and list_moves(
        hand, table, rules, spare
    ) == 1


@kernel
def _follow(
    boxed: Records, logs: Records, words: NDArray[np.int64], small: NDArray[np.int16]
) -> None:
    """Replay each hand, and fill a column of `words` and of `small` for each turn."""
    match, rules, spare, row = boxed[0], boxed[0].seen.rules, np.empty(MAX_MOVES, np.int64), 0
    for index in range(len(logs)):
        log = logs[index]
        first = deal_unseeded(match, log)
        table = read_table(match.seen.table)
        for at in range(first, log.length):
            hand, move = int(match.hands[table.seat & 7]), int(log.actions[at].move)
            if log.actions[at].kind == Phase.GIFT:
                apply(match, move)
                table = read_table(match.seen.table)
                continue
            is_forced = _is_forced(hand, table, move, rules, spare)
            result = take_turn(match, table, move)
            words[0, row], words[1, row], words[2, row] = hand, table.top, move
            small[0, row], small[1, row] = table.turn + 1, table.seat
            small[2, row] = _facts_of(is_forced, table, result)
            small[3, row] = log.actions[at].kind - Phase.PLAY.value
            table, row = result.table, row + 1


def count_rows(chunk: Chunk) -> NDArray[np.int64]:
    """How many each match has."""
    return np.asarray(outcome.TURNS.of(chunk.outcomes).sum(axis=1))


def columns_of(plan: Plan, chunk: Chunk, logs: NDArray[np.record]) -> Columns:
    """The cards held, the play to cover, the move, and what it caused."""
    by_match, by_hand = count_rows(chunk), outcome.TURNS.of(chunk.outcomes).ravel()
    words, small = np.empty((3, by_match.sum()), np.int64), np.empty((4, by_match.sum()), np.int16)
    match = np.zeros(1, MATCH)
    set_terms(match, plan.setup)
    _follow(match, logs.reshape(-1), words, small)
    (held, table, move), (turn, seat, facts, task) = words, small
    hands = np.tile(np.arange(1, plan.setup.hands + 1, dtype=np.int16), len(by_match))
    player = pick(chunk.seatings.repeat(by_match), seat)
    numbers = np.arange(chunk.first, chunk.stop)
    return {
        "match": numbers.repeat(by_match),
        "block": (numbers // plan.setup.block_size).repeat(by_match),
        "hand": hands.repeat(by_hand),
        "turn": turn,
        "player": player,
        "strategy": player,
        "seat": seat.astype(np.int8),
        **({"task": task} if has_choices(plan.setup.masks) else {}),
        "held": held,
        "table": table,
        "move": move,
        **{name: facts & 1 << bit != 0 for bit, name in enumerate(_FACTS)},
        "skips": (facts >> len(_FACTS)).astype(np.int8),
    }
