"""Between hands, a game at a time: the score, and then the next hand or the next match."""

from typing import Any

import numba
from numba.core import types
from numpy.typing import NDArray

from daifugo_sim.batch.lanes.deals import DEALS_TYPE, Deals
from daifugo_sim.batch.lanes.room import RING, ROOM_TYPE, SEAT, move_in
from daifugo_sim.core.dealing import BALANCED, as_hand, deal
from daifugo_sim.core.deciding import GREEDY, PLAYER, RANDOM, exchange, seat_players
from daifugo_sim.core.folding import of_a_first_table
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import (
    outcome_of,
    score_hand,
    start_dealt_hand,
    start_match,
    write_all_but_turns,
)
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.state import LOG, Record, read_table
from daifugo_sim.core.streams import TURN_STRIDE, decision_stream
from daifugo_sim.core.suited.turns import put_hand, put_table
from daifugo_sim.core.table import Table, with_top
from daifugo_sim.jit.alone import alone
from daifugo_sim.jit.bits import where, wrapping_add, wrapping_multiply
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of

Array = NDArray[Any]

Work = tuple[Array, Deals, Array, Array, Array]
"""A chunk's line-ups and deals, and its seatings, outcomes and logs, with a row for each match."""

_LINEUPS, _LOGS = (numba.from_dtype(each)[:, ::1] for each in (PLAYER, LOG))
WORK_TYPE = types.Tuple((_LINEUPS, DEALS_TYPE, types.int32[::1], types.int64[:, ::1], _LOGS))


@jitable
def _start_match(room: Record, each: int, lineups: Array, players: int) -> None:
    lane, match = room.lanes[each], room.lanes[each].match
    lane.row, room.started = room.started, room.started + 1
    start_match(match, room.seed, room.first + lane.row, room.seat_mode, players)
    shared = (room.first + lane.row) // players - room.first // players
    lane.deal = where(room.seat_mode == BALANCED, shared, lane.row) * match.seen.hand_count
    seat_players(lane.seated, lineups[lane.row // players % len(lineups)], match.seating)
    randoms = called = 0
    for seat in range(players):
        plays = lane.seated.players[seat].plays
        randoms |= where(plays == RANDOM, seat_bit(seat), 0)
        called |= where((plays != RANDOM) & (plays != GREEDY), seat_bit(seat), 0)
    room.random_seats[each], room.called_seats[each] = randoms, called


@jitable
def _start_hand(room: Record, each: int, deals: Deals, rules: Masks) -> bool:
    lane, match = room.lanes[each], room.lanes[each].match
    if rules.winner_deals:
        deal(match.deals, match.seen.hand_number + 1, match.titles, rules, match.dealt)
    else:
        for seat in range(rules.players):
            match.dealt[seat] = as_hand(deals[seat, lane.deal + match.seen.hand_number], rules)
    start_dealt_hand(match, rules)
    lane.began, lane.caught_up = room.clock, 0
    stream = decision_stream(match.choices, match.seen.hand_number, 0)
    room.streams[each] = wrapping_add(stream, wrapping_multiply(-room.clock, TURN_STRIDE))
    is_legal = exchange(match, lane.seated, lane.offer, rules) == 0
    for seat in range(rules.players):
        put_hand(room.games, each, seat & 7, match.hands[seat & 7])
    put_table(room.games, each, read_table(match.seen.table))
    return is_legal


@jitable
def _write_log(room: Record, each: int, table: Table, log: Record, rules: Masks) -> None:
    """As the plain loop's, but for the last play to cover, which nobody needs."""
    write_all_but_turns(room.lanes[each].match, with_top(table, PASS), log)
    for turn in range(table.turn):
        rows = room.turns[room.lanes[each].began + turn & RING]
        log.turns[turn, 0], log.turns[turn, 1] = rows[SEAT, each], move_in(rows, each, rules)


@jitable
def _refill(room: Record, work: Work, ended: int, rules: Masks) -> int:
    """Go on in these lanes. Gives those that have no more to play, or -1 after an illegal gift."""
    lineups, deals, seatings, outcomes, logs = work
    idle = 0
    for each in members_of(ended):
        row, match = room.lanes[each].row, room.lanes[each].match
        number = match.seen.hand_number
        if number:
            table = score_hand(match, read_table(room.games.table[:, each]), rules)
            seatings[row] = match.seating
            outcomes[row, number - 1] = outcome_of(match, table, rules.players)
            if room.keeps_turns:
                _write_log(room, each, table, logs[row, number - 1], rules)
        if (number == 0) | (number == match.seen.hand_count):
            if room.started == len(outcomes):
                idle |= 1 << each
                continue
            _start_match(room, each, lineups, rules.players)
        if not _start_hand(room, each, deals, rules):
            return -1
    return idle


@alone(ROOM_TYPE, WORK_TYPE, types.int64)
def at_any_table(room: Record, work: Work, ended: int) -> int:
    """`_refill`, under the rules that the lanes' records have."""
    return _refill(room, work, ended, room.lanes[0].match.seen.rules)


@alone(ROOM_TYPE, WORK_TYPE, types.int64)
def at_a_first_table(room: Record, work: Work, ended: int) -> int:
    """The same, compiled for the rules of format 1 alone."""
    return _refill(room, work, ended, of_a_first_table(room.lanes[0].match.seen.rules))
