"""The fast match loop, with one match in each vector lane.

The step, the yardsticks' moves and all forced passes are made in lanes. Each lane also has a match
record, which deals it a new hand as soon as one ends. Where any other strategy has a real choice,
the record catches up with its lane, and the strategy is asked just as `loop` would ask it. The
tests hold the two loops equal, match for match.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import less
from daifugo_sim.core.deciding import GREEDY, RANDOM, SEATED, ask, exchange, seat_players
from daifugo_sim.core.folding import of_a_first_table
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import deal_next, outcome_of, score_hand, start_match
from daifugo_sim.core.moves import cards
from daifugo_sim.core.plays import Play, either, move_of, or_pass, plain_play, play_of
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.state import MATCH, OFFER, Record, read_table, record_type, write_table
from daifugo_sim.core.streams import TURN_STRIDE, decision_stream, quick_below
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import Options, options_for
from daifugo_sim.core.suited.turns import (
    GAMES,
    TABLE_FIELDS,
    TOP,
    hand_at,
    put_hand,
    put_table,
    take_turns,
)
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import MAX_TURNS, Table, in_play
from daifugo_sim.jit.bits import (
    any_lane,
    lanes_where,
    lowest_index,
    where,
    wrapping_add,
    wrapping_multiply,
)
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.lanes import WIDTH, load, store

Array = NDArray[Any]

_WORDS = (np.int16, (WIDTH,))
_SEAT, _RANKS, _CODE, _DECLARED = range(4)
_RING = (1 << MAX_TURNS.bit_length()) - 1  # the mask of a ring with room for the longest hand

LANE = record_type(
    "row",  # of its match in the chunk
    "began",  # the clock at this hand's first turn
    *("caught_up", "last_play"),  # of the turns that the record has
    seated=SEATED,
    match=MATCH,
)
ROOM = record_type(
    *("seed", "first", "balanced"),
    "started",  # matches
    "clock",  # turns that each lane has taken
    streams=(np.int64, (WIDTH,)),  # of each lane's decision when the clock was 0
    games=GAMES,
    offer=OFFER,
    random_seats=_WORDS,
    called_seats=_WORDS,
    numbers=_WORDS,
    turns=(np.int16, (_RING + 1, 4, WIDTH)),
    lanes=(LANE, (WIDTH,)),
)
"""All that a chunk needs. It is one allocation, so threads share no cache lines."""


@jitable
def _start_match(room: Record, each: int, lineups: Array, players: int) -> None:
    lane, match = room.lanes[each], room.lanes[each].match
    lane.row, room.started = room.started, room.started + 1
    start_match(match, room.seed, room.first + lane.row, room.balanced, players)
    seat_players(lane.seated, lineups[lane.row // players % len(lineups)], match.seating)
    randoms = called = 0
    for seat in range(players):
        plays = lane.seated.players[seat].plays
        randoms |= where(plays == RANDOM, seat_bit(seat), 0)
        called |= where((plays != RANDOM) & (plays != GREEDY), seat_bit(seat), 0)
    room.random_seats[each], room.called_seats[each] = randoms, called


@jitable
def _start_hand(room: Record, each: int, rules: Masks) -> bool:
    lane, match = room.lanes[each], room.lanes[each].match
    deal_next(match, rules)
    lane.began, lane.caught_up = room.clock, 0
    stream = decision_stream(match.choices, match.seen.hand_number, 0)
    room.streams[each] = wrapping_add(stream, wrapping_multiply(-room.clock, TURN_STRIDE))
    is_legal = exchange(match, lane.seated, room.offer, rules) == 0
    for seat in range(rules.players):
        put_hand(room.games, each, seat & 7, match.hands[seat & 7])
    put_table(room.games, each, read_table(match.seen.table))
    return is_legal


@jitable
def _table_in(room: Record, each: int) -> Table:
    """Copy a lane's table to its match record."""
    words = room.lanes[each].match.seen.table
    for field in range(TABLE_FIELDS):
        words[field] = room.games.table[field, each]
    words[TOP] = where(words[TOP], room.lanes[each].last_play, 0)
    return read_table(words)


@jitable
def _catch_up(room: Record, each: int, rules: Masks) -> None:
    """Make a lane's turns so far in its match record."""
    lane, match = room.lanes[each], room.lanes[each].match
    began, last_play = lane.began, lane.last_play
    for turn in range(lane.caught_up & _RING, room.clock - began):  # masked, so never negative
        words = room.turns[began + turn & _RING, :, each]
        declared = int(words[_DECLARED]) if rules.declares else 0
        seat, move = (
            words[_SEAT] & 7,
            move_of(Play(int(words[_RANKS]), int(words[_CODE]), declared)),
        )
        match.seen.turns[turn, 0], match.seen.turns[turn, 1] = seat, move
        hand = match.hands[seat]
        match.hands[seat] = less(hand, cards(move)) if rules.jokers == 2 else hand ^ cards(move)
        last_play = where(move, move, last_play)
    lane.caught_up, lane.last_play = room.clock - began, last_play


@jitable
def _called_plays(
    room: Record, table: Table, play: Play, is_asked: int, rules: Masks
) -> tuple[Play, bool]:
    """`play`, with the strategies' choices in the lanes that are asked; and if all were legal."""
    rows, asked = room.turns[room.clock & _RING], lanes_where(is_asked)
    store(rows[_SEAT], table.seat)
    store(rows[_RANKS], play.ranks)
    store(rows[_CODE], play.code)
    if rules.declares:
        store(rows[_DECLARED], play.declared)
    write_table(room.games.table, table)
    while asked:
        each = lowest_index(asked)
        _catch_up(room, each, rules)
        lane, own = room.lanes[each], _table_in(room, each)
        move = ask(
            lane.match, lane.seated, room.offer, lane.seated.players[own.seat & 7].plays, rules
        )
        if move < 0:
            break
        rows[_RANKS, each], rows[_CODE, each], declared = play_of(move)
        if rules.declares:
            rows[_DECLARED, each] = declared
        asked &= asked - 1
    declared = load(rows[_DECLARED]) if rules.declares else play.code & 0
    return Play(load(rows[_RANKS]), load(rows[_CODE]), declared), asked == 0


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
    """The lanes in which one has, or -1 after an illegal move."""
    random_seats, called_seats = load(room.random_seats), load(room.called_seats)
    games, table = room.games, read_table(room.games.table)
    while lanes_where(in_play(table)) == busy:
        hand, mover = (
            hand_at(games, table.seat, rules.players),
            where(in_play(table), seat_bit(table.seat), 0),
        )
        options, play = options_for(hand, table.top, table, rules), plain_play(mover & 0, mover & 0)
        if any_lane(mover & ~random_seats):
            play = or_pass(mover, greedy_play(options, rules))
        if any_lane(mover & random_seats):
            play = either(mover & random_seats, _random_play(room, options, rules), play)
        if any_lane(called_seats):
            is_asked = where(play.code, mover & called_seats, 0)  # greedy passes only if it must
            play, is_legal = _called_plays(room, table, play, is_asked, rules)
            if not is_legal:
                return -1
        table = take_turns(games, table, hand, play, rules)
        room.clock += 1
    write_table(games.table, table)
    return busy ^ lanes_where(in_play(table))


@jitable
def _play(room: Record, lineups: Array, seatings: Array, outcomes: Array, rules: Masks) -> bool:
    """Fill a row of `seatings` and `outcomes` for each match, and say whether all moves were legal.

    If one was not, or a strategy raises, the rows before the lowest of the lanes' are sound.
    """
    busy = ended = (1 << WIDTH) - 1  # sets of lanes
    while busy and ended > 0:
        each = lowest_index(ended)
        ended &= ended - 1
        row, match = room.lanes[each].row, room.lanes[each].match
        if match.seen.hand_number:
            table = score_hand(match, _table_in(room, each), rules)
            seatings[row] = match.seating
            outcomes[row, match.seen.hand_number - 1] = outcome_of(match, table, rules.players)
        needs_match = match.seen.hand_number in (0, match.seen.hand_count)
        if needs_match and room.started == len(outcomes):
            busy ^= 1 << each
        else:
            if needs_match:
                _start_match(room, each, lineups, rules.players)
            if not _start_hand(room, each, rules):
                return False
        if busy and not ended:
            ended = _play_until_a_hand_ends(room, busy, rules)
    return not busy


@kernel
def at_any_table(room: Record, lineups: Array, seatings: Array, outcomes: Array) -> bool:
    """The loop, under the rules that the lanes' records have."""
    return _play(room, lineups, seatings, outcomes, room.lanes[0].match.seen.rules)


@kernel
def at_a_first_table(room: Record, lineups: Array, seatings: Array, outcomes: Array) -> bool:
    """The same, compiled for the rules of format 1 alone."""
    rules = of_a_first_table(room.lanes[0].match.seen.rules)
    return _play(room, lineups, seatings, outcomes, rules)
