"""What each turn of some logs caused, found by taking the turns again with a hand in each lane.

Hands go through three stages, `WIDTH` of them at a time. The first copies each one's cards and
moves into its lane, and writes the columns that a log tells by itself. The second takes the turns
in all the lanes. The third copies out what they caused.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.advance import Step
from daifugo_sim.core.cards import JOKERS, subtract
from daifugo_sim.core.choices import BOMB, GIVE, Choice, move_cards
from daifugo_sim.core.effects import is_stop
from daifugo_sim.core.legality import meets_exception
from daifugo_sim.core.masks import Masks, has_choices, has_exceptions
from daifugo_sim.core.match.exchange import give_back
from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.replay import deal_unseeded
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, PASS, cards, size
from daifugo_sim.core.plays import Play, or_pass, play_of
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.suited.greedy import greedy_play, is_forced
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.turns import GAMES, hand_at, put_hand, put_table, step_in_lanes
from daifugo_sim.core.table import (
    MAX_TURNS,
    Table,
    in_play,
    inverted,
    read_table,
    with_top,
    write_table,
)
from daifugo_sim.jit.addresses import borrowed
from daifugo_sim.jit.bits import lanes_where, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.jit.separate import separate_kernel

FACTS = (
    *("forced", "inverted", "makes_revolution", "flips", "stops", "clears", "locks", "reverses"),
    *("goes_out", "fouls", "topples"),
)
"""Each has a bit of one word, in the order of `_facts_of`. Above them is the number of skips."""

SKIPS_SHIFT = len(FACTS)
_COVERS = 1 << 14  # in that word too: there is a play on the table

_RANKS, _CODE, _DECLARED, _FACTS = range(4)  # the rows in which a turn is kept

WORKSPACE = record_type(
    games=GAMES,
    lengths=(np.int16, (WIDTH,)),  # of each lane's hand, in turns
    forced=(np.int16, (WIDTH,)),
    turns=(np.int16, (MAX_TURNS, 4, WIDTH)),
    starts=(np.int64, (WIDTH,)),  # each lane's first row of the columns
    moves=(np.int64, MAX_MOVES),
    match=MATCH,  # with the run's terms
)


class Turns(NamedTuple):
    """Columns with a row for each turn."""

    held: NDArray[np.int64]
    table: NDArray[np.int64]
    move: NDArray[np.int64]
    turn: NDArray[np.int16]
    facts: NDArray[np.int16]
    seat: NDArray[np.int8]
    task: NDArray[np.int8]  # it is filled only under rules with choices


_WORDS, _SHORTS, _BYTES = numba.int64[::1], numba.int16[::1], numba.int8[::1]
_TURNS_TYPE = numba.types.NamedTuple([_WORDS] * 3 + [_SHORTS] * 2 + [_BYTES] * 2, Turns)


@jitable
def _deal(work: Record, lane: int, log: Record, rules: Masks) -> int:
    """Give a lane a log's hand as it was after the exchange. It gives its first turn's place."""
    match = work.match
    at = deal_unseeded(match, log)
    while log.actions[at].kind == Phase.GIFT:
        give_back(match, int(log.actions[at].move), rules)
        at += 1
    for seat in range(rules.players):
        put_hand(work.games, lane, seat & 7, match.hands[seat & 7])
    put_table(work.games, lane, read_table(match.seen.table))
    return at


@jitable
def _choice_in(action: Record, players: int) -> Choice:
    """A logged choice. A bomb is aimed at every seat, since those that are out never move again."""
    taker = seat_bit(action.taker & 7) if action.kind == GIVE else 0
    targets = where(action.kind == BOMB, (1 << players) - 1, taker)
    return Choice(int(action.kind), int(action.seat), targets)


@jitable
def _copy_in(work: Record, lane: int, actions: Records, out: Turns, rules: Masks) -> None:
    """Give a lane its moves, and follow the cards. For now, each turn's table is the last play."""
    hands, last = work.match.hands, PASS
    for turn in range(len(actions)):
        action, rows = actions[turn], work.turns[turn]
        seat, move = action.seat & 7, int(action.move)
        out.held[turn], out.table[turn], out.move[turn] = hands[seat], last, move
        out.turn[turn], out.seat[turn] = turn + 1, seat
        rows[_RANKS, lane], rows[_CODE, lane], declared = play_of(move)
        if rules.declares:
            rows[_DECLARED, lane] = declared
        if has_choices(rules):
            out.task[turn] = action.kind - Phase.PLAY.value
            if action.kind != Phase.PLAY:
                move_cards(hands, _choice_in(action, rules.players), move)
                continue
        hands[seat] = subtract(hands[seat], cards(move))
        last = where(move, move, last)


@jitable
def _had_one_move(work: Record, lane: int, turn: int, out: Turns, rules: Masks) -> bool:
    """Whether a lane's turn was forced, by the list of its moves.

    Whoever plays from two different cards had a choice, so only others' moves are listed.
    """
    row, table = work.starts[lane] + turn, read_table(work.games.table[:, lane])
    hand = int(out.held[row])
    if out.move[row] != PASS and size(hand) > 1 and hand != JOKERS:
        return False
    table = with_top(table, where(table.top, out.table[row], PASS))
    return list_moves(hand, table, rules, work.moves) == 1


@jitable
def _facts_of(forced: int, before: Table, result: Step) -> int:
    after, effects, skipped, fallen = result
    facts = (
        forced,
        inverted(before),
        effects.is_revolution,
        inverted(after) ^ inverted(before),
        where(before.owed, 0, is_stop(effects)),
        after.waiting == 0,
        (after.lock & ~before.lock) | (after.rank_lock > before.rank_lock),
        effects.reverses,
        effects.goes_out,
        effects.fouls,
        fallen,
    )
    word = where(in_play(after), popcount(skipped), 0) << SKIPS_SHIFT
    for bit in range(len(facts)):
        word |= where(facts[bit], 1 << bit, 0)
    return word | where(before.top, _COVERS, 0)


@jitable
def _take_turn(work: Record, turn: int, out: Turns, rules: Masks) -> None:
    """Take a turn in every lane, and note its facts. Where the hand is over, that is a pass."""
    games, rows, table = work.games, work.turns[turn], read_table(work.games.table)
    is_on, hand = load(work.lengths) > turn, hand_at(games, table.seat, rules.players)
    options = options_for(hand, table.top, table, rules)
    store(work.forced, is_forced(hand, options, greedy_play(options, rules)))
    if has_choices(rules) or has_exceptions(rules):
        is_odd = table.owed | meets_exception(hand, table.top, table, rules)
        for lane in members_of(lanes_where(where(is_on, is_odd, 0))):
            work.forced[lane] = _had_one_move(work, lane, turn, out, rules)
    declared = load(rows[_DECLARED]) if rules.declares else is_on & 0
    play = or_pass(is_on, Play(load(rows[_RANKS]), load(rows[_CODE]), declared))
    result = step_in_lanes(games, table, hand, play, rules)
    store(rows[_FACTS], _facts_of(load(work.forced), table, result))
    write_table(games.table, result.table)


@jitable
def _copy_out(work: Record, lane: int, out: Turns) -> None:
    """Write the facts of a lane's turns, and empty the table of those that were leads."""
    for turn in range(len(out.facts)):
        facts = work.turns[turn, _FACTS, lane]
        out.facts[turn], out.table[turn] = facts, where(facts & _COVERS, out.table[turn], PASS)


@jitable
def _rows_of(work: Record, lane: int, out: Turns) -> Turns:
    """The part of the columns that a lane's hand has."""
    rows = slice(work.starts[lane], work.starts[lane] + work.lengths[lane])
    return Turns(
        borrowed(out.held)[rows],
        borrowed(out.table)[rows],
        borrowed(out.move)[rows],
        borrowed(out.turn)[rows],
        borrowed(out.facts)[rows],
        borrowed(out.seat)[rows],
        borrowed(out.task)[rows],
    )


@separate_kernel(numba.from_dtype(WORKSPACE), numba.from_dtype(LOG)[::1], _TURNS_TYPE)
def follow(work: Record, logs: Records, out: Turns) -> int:
    """Fill the columns with the turns of these logs, one hand after another. It gives the rows."""
    rules, row = work.match.seen.rules, 0
    for first in range(0, len(logs), WIDTH):
        some, longest = logs[first : first + WIDTH], 0
        store(work.lengths, 0)
        for lane in range(len(some)):
            log = some[lane]
            actions = log.actions[_deal(work, lane, log, rules) : log.length]
            work.starts[lane], work.lengths[lane] = row, len(actions)
            _copy_in(work, lane, actions, _rows_of(work, lane, out), rules)
            row, longest = row + len(actions), max(longest, len(actions))
        for turn in range(longest):
            _take_turn(work, turn, out, rules)
        for lane in range(len(some)):
            _copy_out(work, lane, _rows_of(work, lane, out))
    return row
