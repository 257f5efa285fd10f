"""The loop itself: turns in every lane, and a new hand wherever one has ended."""

from typing import Any

import numba
from numba.core import types
from numpy.typing import NDArray

from daifugo_sim.batch.lanes.deals import DEALS_TYPE, Deals
from daifugo_sim.batch.lanes.room import CODE, DECLARED, RANKS, RING, ROOM_TYPE, SEAT
from daifugo_sim.core.dealing import as_hand, deal
from daifugo_sim.core.deciding import GREEDY, PLAYER, RANDOM, exchange, seat_players
from daifugo_sim.core.folding import of_a_first_table
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import outcome_of, score_hand, start_hand, start_match
from daifugo_sim.core.plays import Play, either, multiples, or_pass, plain_play
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import Record, read_table, write_table
from daifugo_sim.core.streams import TURN_STRIDE, decision_stream, quick_below
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import Options, options_for
from daifugo_sim.core.suited.runs import may_run
from daifugo_sim.core.suited.turns import hand_at, put_hand, put_table, take_turns
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.bits import (
    any_lane,
    lanes_where,
    lowest_index,
    where,
    wrapping_add,
    wrapping_multiply,
)
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.units import Alone, alone

Array = NDArray[Any]


@jitable
def _start_match(room: Record, each: int, lineups: Array, players: int) -> None:
    lane, match = room.lanes[each], room.lanes[each].match
    lane.row, room.started = room.started, room.started + 1
    start_match(match, room.seed, room.first + lane.row, room.balanced, players)
    shared = (room.first + lane.row) // players - room.first // players
    lane.deal = where(room.balanced, shared, lane.row) * match.seen.hand_count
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
    start_hand(match, rules)
    lane.began, lane.caught_up = room.clock, 0
    stream = decision_stream(match.choices, match.seen.hand_number, 0)
    room.streams[each] = wrapping_add(stream, wrapping_multiply(-room.clock, TURN_STRIDE))
    is_legal = exchange(match, lane.seated, lane.offer, rules) == 0
    for seat in range(rules.players):
        put_hand(room.games, each, seat & 7, match.hands[seat & 7])
    put_table(room.games, each, read_table(match.seen.table))
    return is_legal


@jitable
def _put_play(rows: Array, play: Play, rules: Masks) -> None:
    store(rows[RANKS], play.ranks)
    store(rows[CODE], play.code)
    if rules.declares:
        store(rows[DECLARED], play.declared)


@jitable
def _play_in(rows: Array, rules: Masks) -> Play:
    code = load(rows[CODE])
    return Play(load(rows[RANKS]), code, load(rows[DECLARED]) if rules.declares else code & 0)


@jitable
def _note_masks(room: Record, options: Options, rules: Masks) -> tuple[int, int]:
    """Leave the masks for listing moves. Gives where there may be a play, and a rare one.

    The rare ones are sequences, and those of two jokers or of a locked joker that declares.
    """
    held, is_single = multiples(options.real), options.size <= 1
    rare = may_run(options, rules) | options.jokers >> 1
    if rules.declares:
        rare |= options.open_suits != 15
    plays = rare | options.trump
    store(room.trumps, where(is_single, options.trump, 0))
    for length in range(1, rules.largest_group + 1):
        ranks = held[min(length - 1, 3)] & -(length <= 4)
        ranks = where(options.jokers, held[min(max(0, length - 2), 3)] & -(length <= 5), ranks)
        ranks &= where(where(options.size, options.size != length, 0), 0, options.group_ranks)
        store(room.ranks[length], ranks)
        plays |= ranks
    return plays, rare


@jitable
def _called_plays(
    room: Record, table: Table, options: Options, play: Play, is_called: int, rules: Masks
) -> tuple[Play, bool]:
    """`play`, with the strategies' choices where it is their turn; and if all were legal."""
    rows, top = room.turns[room.clock & RING], or_pass(table.top, _play_in(room.top, rules))
    store(rows[SEAT], table.seat)
    _put_play(rows, play, rules)
    _put_play(room.top, top, rules)
    plays, rare = _note_masks(room, options, rules)
    asked = lanes_where(where(is_called, plays, 0))
    is_legal = call(room.answers, room, asked, asked & lanes_where(rare)) != 0
    play = _play_in(rows, rules)
    _put_play(room.top, either(play.code, play, _play_in(room.top, rules)), rules)
    return play, is_legal


@jitable
def _random_play(room: Record, options: Options, rules: Masks) -> Play:
    store(room.numbers, count_plays(options, rules))
    ahead = wrapping_multiply(room.clock, TURN_STRIDE)
    for each in range(WIDTH):
        stream = wrapping_add(room.streams[each], ahead)
        room.numbers[each] = quick_below(stream, int(room.numbers[each]))
    return nth_play(options, load(room.numbers), rules)


@jitable
def _play_until_a_hand_ends(room: Record, busy: int, rules: Masks) -> int:
    """The lanes in which one has, or -1 after an illegal move.

    The tables have more words than there are registers, so each is read where it is needed.
    """
    games = room.games
    while True:
        table = read_table(games.table)
        if lanes_where(in_play(table)) != busy:
            return busy ^ lanes_where(in_play(table))
        random_seats, called_seats = load(room.random_seats), load(room.called_seats)
        hand = hand_at(games, table.seat, rules.players)
        mover = where(in_play(table), seat_bit(table.seat), 0)
        options, play = options_for(hand, table.top, table, rules), plain_play(mover & 0, mover & 0)
        if any_lane(mover & ~(random_seats | called_seats)):
            play = or_pass(mover & ~called_seats, greedy_play(options, rules))
        if any_lane(mover & random_seats):
            play = either(mover & random_seats, _random_play(room, options, rules), play)
        if any_lane(called_seats):
            play, is_legal = _called_plays(room, table, options, play, mover & called_seats, rules)
            if not is_legal:
                return -1
        write_table(games.table, take_turns(games, read_table(games.table), hand, play, rules))
        room.clock += 1


@jitable
def _play(
    room: Record, lineups: Array, deals: Deals, seatings: Array, outcomes: Array, rules: Masks
) -> bool:
    """Fill a row of `seatings` and `outcomes` for each match, and say whether all moves were legal.

    If one was not, or a strategy raises, the rows before the lowest of the lanes' are sound.
    """
    busy = ended = (1 << WIDTH) - 1  # sets of lanes
    while busy and ended > 0:
        each = lowest_index(ended)
        ended &= ended - 1
        row, match = room.lanes[each].row, room.lanes[each].match
        if match.seen.hand_number:
            table = score_hand(match, read_table(room.games.table[:, each]), rules)
            seatings[row] = match.seating
            outcomes[row, match.seen.hand_number - 1] = outcome_of(match, table, rules.players)
        needs_match = (match.seen.hand_number == 0) | (
            match.seen.hand_number == match.seen.hand_count
        )
        if needs_match and room.started == len(outcomes):
            busy ^= 1 << each
        else:
            if needs_match:
                _start_match(room, each, lineups, rules.players)
            if not _start_hand(room, each, deals, rules):
                return False
        if busy and not ended:
            ended = _play_until_a_hand_ends(room, busy, rules)
    return not busy


_LINEUPS = numba.from_dtype(PLAYER)[:, ::1]
_ARGUMENTS = ROOM_TYPE, _LINEUPS, DEALS_TYPE, types.int32[::1], types.int64[:, ::1]


@alone(*_ARGUMENTS)
def at_any_table(room: Record, lineups: Array, deals: Deals, seatings: Array, out: Array) -> int:
    """The loop, under the rules that the lanes' records have."""
    return _play(room, lineups, deals, seatings, out, room.lanes[0].match.seen.rules)


@alone(*_ARGUMENTS)
def at_a_first_table(
    room: Record, lineups: Array, deals: Deals, seatings: Array, out: Array
) -> int:
    """The same, compiled for the rules of format 1 alone."""
    rules = of_a_first_table(room.lanes[0].match.seen.rules)
    return _play(room, lineups, deals, seatings, out, rules)


def loop_for(setup: Setup) -> Alone:
    """The one of those that serves a table."""
    return at_a_first_table if setup.masks.format == 1 else at_any_table
