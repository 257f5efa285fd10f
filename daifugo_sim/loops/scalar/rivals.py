"""The turns between two decisions from outside, taken in lanes for several games at once.

This is only a short cut. Each game is copied into a lane, which stops at the first turn that is
neither a baseline's nor forced. Its turns are then copied back, and `play_match` goes on.
"""

import numba
import numpy as np

from daifugo_sim.core.legality import meets_exception
from daifugo_sim.core.masks import Masks, has_choices, has_exceptions
from daifugo_sim.core.match.choosing import spend
from daifugo_sim.core.match.deciding import GREEDY, RANDOM
from daifugo_sim.core.match.phases import Phase, expect_turn
from daifugo_sim.core.match.transitions import score_hand
from daifugo_sim.core.moves import PASS, cards
from daifugo_sim.core.plays import Play, either, move_of, or_pass
from daifugo_sim.core.seats import of_seat, seat_bit
from daifugo_sim.core.specialising import specialised
from daifugo_sim.core.streams import decision_stream
from daifugo_sim.core.suited.greedy import greedy_play, is_forced
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.turns import GAMES, hand_at, put_hand, put_table, take_turns
from daifugo_sim.core.suited.uniform import random_play
from daifugo_sim.core.table import in_play, plays_so_far, read_table, with_top, write_table
from daifugo_sim.jit.bits import any_lane, lanes_where, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, Records, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.scalar.games import (
    GAMES_TYPE,
    LINEUPS_TYPE,
    NUMBERS_TYPE,
    Numbers,
    lineup_of,
)

_MOST_TURNS = 64  # that a lane takes for a game at a time. Any more are left to `play_match`
_PATIENCE = 4  # turns, after which the lanes that have stopped get other games together
_RING = 2 * _MOST_TURNS - 1  # the mask of a ring of turns
_SEAT, _RANKS, _CODE, _DECLARED = range(4)  # the rows in which a turn is kept
_EVERY_LANE = (1 << WIDTH) - 1
_WORDS = (np.int16, (WIDTH,))

WORKSPACE = record_type(
    games=GAMES,
    greedy_seats=_WORDS,
    random_seats=_WORDS,
    moving=_WORDS,  # whether a lane has a game, and has not stopped
    taken=_WORDS,  # turns of that game
    numbers=_WORDS,
    indices=(np.int64, (WIDTH,)),  # of the lanes' games
    began=(np.int64, (WIDTH,)),  # the clock at each one's first turn here
    streams=(np.int64, (WIDTH,)),  # of each lane's decision when the clock was 0
    turns=(np.int16, (_RING + 1, 4, WIDTH)),
)
WORKSPACE_TYPE = numba.from_dtype(WORKSPACE)


@jitable
def _copy_in(
    work: Record, lane: int, clock: int, match: Record, lineup: Record, rules: Masks
) -> None:
    """Put a game in a lane, and note which of its seats are the baselines'."""
    table, greedy_seats, random_seats = read_table(match.seen.table), 0, 0
    for seat in range(rules.players):
        put_hand(work.games, lane, seat & 7, match.hands[seat & 7])
        plays = lineup[of_seat(match.seating, seat)].plays
        greedy_seats |= where(plays == GREEDY, seat_bit(seat), 0)
        random_seats |= where(plays == RANDOM, seat_bit(seat), 0)
    put_table(work.games, lane, table)
    work.greedy_seats[lane], work.random_seats[lane] = greedy_seats, random_seats
    work.streams[lane] = decision_stream(match.choices, match.seen.hand_number, table.turn - clock)
    work.moving[lane], work.taken[lane], work.began[lane] = 1, 0, clock


@jitable
def _take_turn(work: Record, clock: int, rules: Masks) -> None:
    """Take a turn in each lane, or stop it. One that has stopped keeps its table as it was."""
    games, table = work.games, read_table(work.games.table)
    hand, mover = hand_at(games, table.seat, rules.players), seat_bit(table.seat)
    options = options_for(hand, table.top, table, rules)
    play = greedy_play(options, rules)
    is_random = mover & load(work.random_seats)
    is_known = is_forced(hand, options, play) | is_random | (mover & load(work.greedy_seats))
    moving = load(work.moving) & in_play(table) & (load(work.taken) < _MOST_TURNS)
    moving = where(is_known, moving, 0)
    if has_choices(rules):
        moving = where(table.owed, 0, moving)
    if has_exceptions(rules):
        moving = where(meets_exception(hand, table.top, table, rules), 0, moving)
    if any_lane(where(moving, is_random, 0)):
        play = either(is_random, random_play(work, clock, options, rules), play)
    play = or_pass(moving, play)
    for row, words in enumerate((table.seat, play.ranks, play.code, play.declared)):
        store(work.turns[clock & _RING, row], words)
    store(work.moving, moving)
    store(work.taken, load(work.taken) + moving)
    after = take_turns(games, table, hand, play, rules)
    for field in range(len(table)):
        store(games.table[field], where(moving, after[field], table[field]))


@jitable
def _copy_back(work: Record, lane: int, match: Record, rules: Masks) -> None:
    """Make a lane's turns in its game's record, which is then as `take_turn` would leave it."""
    seen, before = match.seen, read_table(match.seen.table)
    top, first = before.top, plays_so_far(before)
    for turn in range(work.taken[lane]):
        words = work.turns[work.began[lane] + turn & _RING, :, lane]
        declared = int(words[_DECLARED]) if rules.declares else 0
        seat = words[_SEAT] & 7
        move = move_of(Play(int(words[_RANKS]), int(words[_CODE]), declared))
        seen.turns[first + turn, 0], seen.turns[first + turn, 1] = seat, move
        spend(match, seat, cards(move), rules)
        top = where(move, move, top)
    table = read_table(work.games.table[:, lane])
    table = with_top(table, where(table.top, top, PASS))
    if not in_play(table):
        table = score_hand(match, table, rules)
    elif has_choices(rules):
        expect_turn(seen, table)
    write_table(seen.table, table)


@jitable
def _play(work: Record, games: Records, which: Numbers, lineups: Records, rules: Masks) -> int:
    """Take what turns the lanes can in these games. A lane that has stopped gets the next game."""
    busy = row = clock = 0  # the first is a set of lanes
    store(work.moving, 0)
    while busy or row < len(which):
        for lane in members_of(_EVERY_LANE & ~busy):
            while row < len(which) and games[which[row]].match.seen.phase != Phase.PLAY:
                row += 1
            if row == len(which):
                break
            work.indices[lane] = index = which[row]
            _copy_in(work, lane, clock, games[index].match, lineup_of(lineups, index), rules)
            busy, row = busy | 1 << lane, row + 1
        for _ in range(_PATIENCE):
            _take_turn(work, clock, rules)
            clock += 1
        stopped = busy & ~lanes_where(load(work.moving))
        for lane in members_of(stopped):
            _copy_back(work, lane, games[work.indices[lane]].match, rules)
        busy ^= stopped
    return 0


@separate_kernel(WORKSPACE_TYPE, GAMES_TYPE, NUMBERS_TYPE, LINEUPS_TYPE)
def for_any_rules(work: Record, games: Records, which: Numbers, lineups: Records) -> int:
    """`_play`, under the rules that the games have."""
    return _play(work, games, which, lineups, games[0].match.seen.rules)


@separate_kernel(WORKSPACE_TYPE, GAMES_TYPE, NUMBERS_TYPE, LINEUPS_TYPE)
def for_standard_rules(work: Record, games: Records, which: Numbers, lineups: Records) -> int:
    """`_play`, specialised for the standard game and its house rules."""
    return _play(work, games, which, lineups, specialised(games[0].match.seen.rules))
