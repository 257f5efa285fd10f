"""Between hands, a game at a time: the score, and then the next hand or the next match."""

from typing import Any

import numba
from numba import types
from numpy.typing import NDArray

from daifugo_sim.core.choices import unpacked_choice
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.match.dealing import BALANCED, as_hand, deal, deals_singly
from daifugo_sim.core.match.deciding import GREEDY, PLAYER, RANDOM, exchange, seat_players
from daifugo_sim.core.match.log import LOG, put_turn, start_log
from daifugo_sim.core.match.transitions import outcome_of, score_hand, start_dealt_hand, start_match
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.specialising import specialised
from daifugo_sim.core.streams import TURN_STRIDE, decision_stream
from daifugo_sim.core.suited.turns import put_hand, put_table
from daifugo_sim.core.table import Table, read_table, with_top
from daifugo_sim.jit.bits import where, wrapping_add, wrapping_multiply
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.lanes.deals import DEALS_TYPE, Deals
from daifugo_sim.loops.lanes.workspace import RING, SEAT, WORKSPACE_TYPE, move_in

Array = NDArray[Any]

ChunkArrays = tuple[Array, Deals, Array, Array, Array]
"""A chunk's line-ups and deals, and its seatings, outcomes and logs, with a row for each match."""

_LINEUPS, _LOGS = (numba.from_dtype(each)[:, ::1] for each in (PLAYER, LOG))
CHUNK_ARRAYS_TYPE = types.Tuple(
    (_LINEUPS, DEALS_TYPE, types.int32[::1], types.int64[:, ::1], _LOGS)
)


@jitable
def _start_match(work: Record, index: int, lineups: Array, players: int) -> None:
    """Give a lane the chunk's next match, and note which of its seats the lanes play themselves."""
    lane, match = work.lanes[index], work.lanes[index].match
    lane.row, work.started = work.started, work.started + 1
    start_match(match, work.seed, work.first + lane.row, work.seat_mode, players)
    shared = (work.first + lane.row) // players - work.first // players
    lane.deal = where(work.seat_mode == BALANCED, shared, lane.row) * match.seen.hand_count
    seat_players(lane.seated, lineups[lane.row // players % len(lineups)], match.seating)
    randoms = called = 0
    for seat in range(players):
        plays = lane.seated.players[seat].plays
        randoms |= where(plays == RANDOM, seat_bit(seat), 0)
        called |= where((plays != RANDOM) & (plays != GREEDY), seat_bit(seat), 0)
    work.random_seats[index], work.called_seats[index] = randoms, called


@jitable
def _start_hand(work: Record, index: int, deals: Deals, rules: Masks) -> bool:
    """Deal a lane's next hand and make its exchange. It says whether the gifts were legal."""
    lane, match = work.lanes[index], work.lanes[index].match
    if deals_singly(rules):
        deal(match.deals, match.seen.hand_number + 1, match.titles, rules, match.dealt)
    else:
        for seat in range(rules.players):
            match.dealt[seat] = as_hand(deals[seat, lane.deal + match.seen.hand_number], rules)
    start_dealt_hand(match, rules)
    lane.began, lane.caught_up, lane.chosen = work.clock, 0, 0
    stream = decision_stream(match.choices, match.seen.hand_number, 0)
    # The lanes share one clock, so a lane keeps the stream that it would have had at clock 0.
    work.streams[index] = wrapping_add(stream, wrapping_multiply(-work.clock, TURN_STRIDE))
    is_legal = exchange(match, lane.seated, lane.offer, rules) == 0
    for seat in range(rules.players):
        put_hand(work.games, index, seat & 7, match.hands[seat & 7])
    put_table(work.games, index, read_table(match.seen.table))
    return is_legal


@jitable
def _write_log(work: Record, index: int, table: Table, log: Record, rules: Masks) -> None:
    """Write the log of a lane's hand. Its table lacks the last play, which nobody needs."""
    first = start_log(work.lanes[index].match, with_top(table, PASS), log)
    for turn in range(table.turn):
        rows = work.turns[(work.lanes[index].began + turn) & RING]
        word = int(rows[SEAT, index])
        choice = unpacked_choice(word if has_choices(rules) else word & 7)
        put_turn(log.actions[first + turn], choice, move_in(rows, index, rules))


@jitable
def _refill(work: Record, arrays: ChunkArrays, ended: int, rules: Masks) -> int:
    """Go on in these lanes. Gives those that have no more to play, or -1 after an illegal gift."""
    lineups, deals, seatings, outcomes, logs = arrays
    idle = 0
    for index in members_of(ended):
        row, match = work.lanes[index].row, work.lanes[index].match
        number = match.seen.hand_number
        if number:
            table = score_hand(match, read_table(work.games.table[:, index]), rules)
            seatings[row] = match.seating
            outcomes[row, number - 1] = outcome_of(match, table, rules.players)
            if work.keeps_turns:
                _write_log(work, index, table, logs[row, number - 1], rules)
        if (number == 0) | (number == match.seen.hand_count):
            if work.started == len(outcomes):
                idle |= 1 << index
                continue
            _start_match(work, index, lineups, rules.players)
        if not _start_hand(work, index, deals, rules):
            return -1
    return idle


@separate_kernel(WORKSPACE_TYPE, CHUNK_ARRAYS_TYPE, types.int64)
def for_any_rules(work: Record, arrays: ChunkArrays, ended: int) -> int:
    """`_refill`, under the rules that the lanes' records have."""
    return _refill(work, arrays, ended, work.lanes[0].match.seen.rules)


@separate_kernel(WORKSPACE_TYPE, CHUNK_ARRAYS_TYPE, types.int64)
def for_standard_rules(work: Record, arrays: ChunkArrays, ended: int) -> int:
    """`_refill`, specialised for the standard game and its house rules."""
    return _refill(work, arrays, ended, specialised(work.lanes[0].match.seen.rules))
