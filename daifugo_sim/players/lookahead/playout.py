"""Playing a hand out from guessed cards, with one playout in each lane."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import cards
from daifugo_sim.core.plays import apart_from, by_suit, or_pass, size_in, without
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.state import Record, read_table, record_type, write_table
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.turns import (
    GAMES,
    TABLE_FIELDS,
    hand_at,
    put_hand,
    put_table,
    take_turns,
)
from daifugo_sim.core.table import final_titles, in_play, step
from daifugo_sim.jit.bits import lanes_where, lowest_index, popcount
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.players.lookahead.policy import OUTPUTS, UNITS, policy_play
from daifugo_sim.players.lookahead.sampling import Worlds
from daifugo_sim.players.lookahead.sketch import sketch_of

ROOM = record_type(
    jobs=(np.int64, (WIDTH,)),
    games=GAMES,
    unplayed=(np.int16, (4, WIDTH)),  # by suit
    counts=(np.int16, (WIDTH,)),
    table=(np.int64, TABLE_FIELDS),
    words=(np.int16, (OUTPUTS + UNITS, WIDTH)),
)


@jitable
def _start(room: Record, each: int, seen: Record, world: NDArray[np.int64], move: int) -> None:
    """Put a world in a lane, with the move made."""
    table, rest = step(read_table(seen.table), seen.hand, move, seen.rules).table, ~cards(move)
    hands = world[0] & rest, world[1] & rest, world[2] & rest, world[3] & rest
    put_table(room.games, each, table)
    counts, unplayed = 0, by_suit((seen.hand | seen.unseen) & rest)
    for index in range(4):
        put_hand(room.games, each, index, hands[index])
        counts |= popcount(hands[index]) << 4 * index
        room.unplayed[index, each] = unplayed[index]
    room.counts[each] = counts - (counts >> 15 << 16)  # as a signed word


@jitable
def _play_until_one_ends(room: Record, rules: Masks, busy: int) -> int:
    """The busy lanes in which the hand is over."""
    games, table, counts = room.games, read_table(room.games.table), load(room.counts)
    rows = room.unplayed
    left = load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3])
    while lanes_where(in_play(table)) == busy:
        hand = hand_at(games, table.seat, rules.players)
        options = options_for(hand, table.top, table, rules)
        sketch = sketch_of(hand, apart_from(left, hand), counts, table, options, rules)
        play = or_pass(in_play(table), policy_play(sketch, options, rules, room.words))
        left, counts = without(left, play), counts - (size_in(play.code) << 4 * table.seat)
        table = take_turns(games, table, hand, play, rules)
    write_table(games.table, table)
    store(room.counts, counts)
    for suit in range(4):
        store(rows[suit], left[suit])
    return busy ^ lanes_where(in_play(table))


@jitable
def play_out(
    room: Record, seen: Record, worlds: Worlds, moves: Moves, points: NDArray[np.int64]
) -> None:
    """Fill in each seat's points, for each world and each of these legal moves."""
    started, busy, ended = 0, 0, (1 << WIDTH) - 1  # the last two are sets of lanes
    while ended:
        each = lowest_index(ended)
        ended &= ended - 1
        if busy >> each & 1:
            world, move = divmod(room.jobs[each], len(moves))
            for field in range(TABLE_FIELDS):
                room.table[field] = room.games.table[field, each]
            titles, busy = final_titles(read_table(room.table), 4), busy ^ 1 << each
            for seat in range(4):
                points[world, move, seat] = 3 - of_seat(titles, seat)
        if started < len(worlds) * len(moves):
            world, move = divmod(started, len(moves))
            _start(room, each, seen, worlds[world], int(moves[move]))
            room.jobs[each], started, busy = started, started + 1, busy | 1 << each
        if busy and not ended:
            ended = _play_until_one_ends(room, seen.rules, busy)
