"""Playing a hand out from guessed cards, with one playout in each lane."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import less, together
from daifugo_sim.core.dealing import shuffled
from daifugo_sim.core.masks import Masks, has_fouls, points_for
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import cards
from daifugo_sim.core.plays import apart_from, by_suit, or_pass, size_in, without
from daifugo_sim.core.seats import MAX_SEATS, of_seat, seat_bit
from daifugo_sim.core.state import Record, read_table, record_type, write_table
from daifugo_sim.core.streams import substream
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.turns import (
    GAMES,
    TABLE_FIELDS,
    hand_at,
    put_hand,
    put_table,
    take_turns,
)
from daifugo_sim.core.table import RISEN, Table, final_titles, in_play, is_drawn, risen_by_lot, step
from daifugo_sim.jit.bits import lanes_where, lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.players.lookahead.fouls import unless_foul
from daifugo_sim.players.lookahead.policy import ROWS, policy_play
from daifugo_sim.players.lookahead.sampling import Worlds
from daifugo_sim.players.lookahead.sketch import FAR, Sizes, sketch_of

ROOM = record_type(
    jobs=(np.int64, (WIDTH,)),
    games=GAMES,
    unplayed=(np.int16, (4, WIDTH)),  # by suit
    counts=(np.int16, (MAX_SEATS, WIDTH)),
    table=(np.int64, TABLE_FIELDS),
    words=(np.int16, (ROWS, WIDTH)),
)


@jitable
def _start(room: Record, each: int, seen: Record, world: NDArray[np.int64], move: int) -> None:
    """Put a world in a lane, with the move made."""
    put_table(room.games, each, step(read_table(seen.table), seen.hand, move, seen.rules).table)
    rest = less(seen.hand, cards(move))
    for seat in range(len(world)):
        hand = where(seat == seen.seat, rest, world[seat])
        put_hand(room.games, each, seat, hand)
        room.counts[seat, each] = popcount(hand)
    unplayed = by_suit(together(rest, seen.unseen))
    for suit in range(4):
        room.unplayed[suit, each] = unplayed[suit]


@jitable
def _sizes(counts: NDArray[np.int16], table: Table, players: int) -> Sizes:
    own = owner = table.seat & 0
    shortest, rivals = own + FAR, table.alive & ~seat_bit(table.seat)
    for seat in range(players):
        count = load(counts[seat])
        own, owner = where(table.seat == seat, count, own), where(table.owner == seat, count, owner)
        shortest = where(where(rivals & seat_bit(seat), count < shortest, 0), count, shortest)
    return own, owner, shortest


@jitable
def _play_until_one_ends(room: Record, rules: Masks, busy: int) -> int:
    """The busy lanes in which the hand is over."""
    games, counts, rows = room.games, room.counts, room.unplayed
    table = read_table(games.table)
    left = load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3])
    while lanes_where(in_play(table)) == busy:
        hand = hand_at(games, table.seat, rules.players)
        options = options_for(hand, table.top, table, rules)
        sizes = _sizes(counts, table, rules.players)
        sketch = sketch_of(hand, apart_from(left, hand), sizes, table, options, rules)
        play = policy_play(sketch, options, rules, room.words)
        if has_fouls(rules):
            play = unless_foul(play, hand, options, table.revolution, rules)
        play = or_pass(in_play(table), play)
        for seat in range(rules.players):
            spent = where(table.seat == seat, size_in(play.code), 0)
            store(counts[seat], load(counts[seat]) - spent)
        left, table = without(left, play), take_turns(games, table, hand, play, rules)
    write_table(games.table, table)
    for suit in range(4):
        store(rows[suit], left[suit])
    return busy ^ lanes_where(in_play(table))


@jitable
def play_out(
    room: Record, seen: Record, worlds: Worlds, moves: Moves, points: NDArray[np.int64]
) -> None:
    """Fill in each seat's points, for each world and each of these legal moves."""
    started, busy, ended = 0, 0, (1 << WIDTH) - 1  # the last two are sets of lanes
    players = seen.rules.players
    while ended:
        each = lowest_index(ended)
        ended &= ended - 1
        if busy >> each & 1:
            world, move = divmod(room.jobs[each], len(moves))
            write_table(room.table, read_table(room.games.table[:, each]))
            if is_drawn(read_table(room.table)):  # U17: each world has its own lots
                lots = shuffled(substream(0, world), players)
                room.table[RISEN] = risen_by_lot(read_table(room.table), lots, players)
            titles, busy = final_titles(read_table(room.table), players), busy ^ 1 << each
            for seat in range(players):
                points[world, move, seat] = points_for(of_seat(titles, seat), seen.rules)
        if started < len(worlds) * len(moves):
            world, move = divmod(started, len(moves))
            _start(room, each, seen, worlds[world], int(moves[move]))
            room.jobs[each], started, busy = started, started + 1, busy | 1 << each
        if busy and not ended:
            ended = _play_until_one_ends(room, seen.rules, busy)
