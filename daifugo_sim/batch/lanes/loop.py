"""The loop itself: turns in every lane, and a new hand wherever one has ended."""

from daifugo_sim.batch.lanes.refill import WORK_TYPE, Array, Work
from daifugo_sim.batch.lanes.room import CODE, DECLARED, PATIENCE, RANKS, RING, ROOM_TYPE, SEAT
from daifugo_sim.core.folding import of_a_first_table
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import Play, either, multiples, or_pass, plain_play
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.state import Record, read_table, write_table
from daifugo_sim.core.streams import TURN_STRIDE, quick_below
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import Options, options_for
from daifugo_sim.core.suited.runs import may_run
from daifugo_sim.core.suited.turns import hand_at, take_turns
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.alone import alone
from daifugo_sim.jit.bits import (
    any_lane,
    lanes_where,
    where,
    wrapping_add,
    wrapping_multiply,
)
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store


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
def _keep_turn(room: Record, table: Table, play: Play, rules: Masks) -> Array:
    rows = room.turns[room.clock & RING]
    store(rows[SEAT], table.seat)
    _put_play(rows, play, rules)
    return rows  # type: ignore[no-any-return]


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
    rows, top = _keep_turn(room, table, play, rules), or_pass(table.top, _play_in(room.top, rules))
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
        if room.clock & PATIENCE == 0 and lanes_where(in_play(table)) != busy:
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
        elif room.keeps_turns:
            _keep_turn(room, table, play, rules)
        write_table(games.table, take_turns(games, read_table(games.table), hand, play, rules))
        room.clock += 1


@jitable
def _play(room: Record, work: Work, rules: Masks) -> bool:
    """Fill each match's seating and outcomes, and say whether all moves were legal.

    If one was not, or a strategy raises, the rows before the lowest of the lanes' are sound.
    """
    busy = ended = (1 << WIDTH) - 1  # sets of lanes
    while ended > 0:
        idle = call(room.refill, room, work, ended)
        if idle < 0 or idle == busy:
            return idle == busy
        busy ^= idle
        ended = _play_until_a_hand_ends(room, busy, rules)
    return False


@alone(ROOM_TYPE, WORK_TYPE)
def at_any_table(room: Record, work: Work) -> int:
    """The loop, under the rules that the lanes' records have."""
    return _play(room, work, room.lanes[0].match.seen.rules)


@alone(ROOM_TYPE, WORK_TYPE)
def at_a_first_table(room: Record, work: Work) -> int:
    """The same, compiled for the rules of format 1 alone."""
    return _play(room, work, of_a_first_table(room.lanes[0].match.seen.rules))
