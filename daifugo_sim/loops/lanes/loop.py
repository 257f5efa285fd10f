"""The loop itself: turns in every lane, and a new hand wherever one has ended."""

from daifugo_sim.core.choices import choice_due, packed_choice
from daifugo_sim.core.legality import meets_exception
from daifugo_sim.core.masks import Masks, has_choices, has_exceptions
from daifugo_sim.core.moves import DEALT_MOST
from daifugo_sim.core.own_rules import BANNED
from daifugo_sim.core.plays import Play, count_cards, either, multiples, or_pass, plain_play
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.specialising import specialised
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import Options, options_for, with_every_bomb
from daifugo_sim.core.suited.runs import may_run
from daifugo_sim.core.suited.turns import hand_at, look_up_changes, take_turns
from daifugo_sim.core.suited.uniform import random_play
from daifugo_sim.core.table import Table, in_play, read_table, write_table
from daifugo_sim.jit.addresses import call
from daifugo_sim.jit.bits import any_lane, lanes_where, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.records import Record
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.lanes.records import is_irregular
from daifugo_sim.loops.lanes.refill import CHUNK_ARRAYS_TYPE, Array, ChunkArrays
from daifugo_sim.loops.lanes.workspace import (
    CODE,
    DECLARED,
    PATIENCE,
    RANKS,
    RING,
    SEAT,
    WORKSPACE_TYPE,
)


@jitable
def _put_play(rows: Array, play: Play, rules: Masks) -> None:
    """Store each lane's play in the rows of a turn."""
    store(rows[RANKS], play.ranks)
    store(rows[CODE], play.code)
    if rules.declares:
        store(rows[DECLARED], play.declared)


@jitable
def _play_in(rows: Array, rules: Masks) -> Play:
    """Each lane's play, from the rows of a turn."""
    code = load(rows[CODE])
    return Play(load(rows[RANKS]), code, load(rows[DECLARED]) if rules.declares else code & 0)


@jitable
def _keep_turn(work: Record, table: Table, play: Play, rules: Masks) -> Array:
    """Note this turn in the ring of turns, and give its rows."""
    rows = work.turns[work.clock & RING]
    store(rows[SEAT], packed_choice(choice_due(table, rules)) if has_choices(rules) else table.seat)
    _put_play(rows, play, rules)
    return rows  # type: ignore[no-any-return]


@jitable
def _note_masks(work: Record, options: Options, rules: Masks) -> tuple[int, int]:
    """Leave in the workspace the ranks at which each lane can play a group of each length.

    It gives the lanes that may have a play, and those that may have a rare one. Those are
    sequences, and plays of two jokers or of a locked joker that declares.
    """
    held, is_single = multiples(options.real), options.size <= 1
    rare = may_run(options, rules) | options.jokers >> 1
    if rules.declares:
        rare |= options.open_suits != 15
    plays = rare | options.unranked
    store(work.unranked, where(is_single, options.unranked, 0))
    for length in range(1, rules.largest_group + 1):
        # `held[n]` has the ranks of more than n cards, and `-(condition)` is all ranks or none.
        without_joker = held[min(length - 1, 3)] & -(length <= 4)
        with_joker = held[min(max(0, length - 2), 3)] & -(length <= 5)
        ranks = where(options.jokers, with_joker, without_joker)
        ranks &= where(where(options.size, options.size != length, 0), 0, options.group_ranks)
        store(work.ranks[length], ranks)
        plays |= ranks
    return plays, rare


@jitable
def _called_plays(
    work: Record,
    table: Table,
    options: Options,
    play: Play,
    is_called: int,
    is_odd: int,
    rules: Masks,
) -> tuple[Play, bool]:
    """`play`, with the strategies' moves where it is their turn; and whether all were legal.

    Where the turn `is_odd`, the masks cannot list its moves.
    """
    rows, top = _keep_turn(work, table, play, rules), or_pass(table.top, _play_in(work.top, rules))
    _put_play(work.top, top, rules)
    plays, rare = _note_masks(work, options, rules)
    asked, is_legal = lanes_where(where(is_called, plays, 0)) & ~lanes_where(is_odd), True
    if asked or not is_irregular(rules):  # with only baselines, there is no code to ask
        is_legal = call(work.answers, work, asked, asked & lanes_where(rare)) != 0
    if is_irregular(rules) and any_lane(is_odd):
        is_legal &= call(work.irregular, work, lanes_where(is_odd)) != 0
    play = _play_in(rows, rules)
    is_laid = where(table.owed, 0, play.code) if has_choices(rules) else play.code
    _put_play(work.top, either(is_laid, play, _play_in(work.top, rules)), rules)
    return play, is_legal


@jitable
def _sure_of(play: Play, is_greedy: int, games: Record, table: Table, rules: Masks) -> int:
    """`is_greedy`, where its `play` from the masks is right whatever exceptions the hand meets.

    Bans only take plays away, so the first choice of `greedy` stands unless it is banned itself.
    """
    if rules.has_trumps | rules.partial_lock:
        return is_greedy & 0
    return where(look_up_changes(games, table, play, rules)[0] & BANNED, 0, is_greedy)


@jitable
def _play_until_a_hand_ends(work: Record, busy: int, rules: Masks) -> int:
    """Take turns until a hand has ended. It gives those lanes, or -1 after an illegal move.

    The tables have more words than there are registers, so each is read where it is needed.
    """
    games = work.games
    while True:
        table = read_table(games.table)
        if work.clock & PATIENCE == 0 and lanes_where(in_play(table)) != busy:
            return busy ^ lanes_where(in_play(table))
        random_seats, called_seats = load(work.random_seats), load(work.called_seats)
        hand = hand_at(games, table.seat, rules.players)
        mover = where(in_play(table), seat_bit(table.seat), 0)
        options, play = options_for(hand, table.top, table, rules), plain_play(mover & 0, mover & 0)
        if any_lane(mover & ~(random_seats | called_seats)):
            play = or_pass(mover & ~called_seats, greedy_play(options, rules))
        if any_lane(mover & random_seats):
            drawn = random_play(work, work.clock, with_every_bomb(options, table, rules), rules)
            play = either(mover & random_seats, drawn, play)
        if any_lane(called_seats) or has_exceptions(rules):
            is_called, is_odd = mover & called_seats, mover & 0
            if has_choices(rules):
                is_odd |= where(table.owed | (count_cards(hand) > DEALT_MOST), is_called, 0)
            if has_exceptions(rules):
                is_greedy = mover & ~(random_seats | called_seats)
                unsure = mover ^ _sure_of(play, is_greedy, games, table, rules)
                is_odd |= where(meets_exception(hand, table.top, table, rules), unsure, 0)
            play, is_legal = _called_plays(work, table, options, play, is_called, is_odd, rules)
            if not is_legal:
                return -1
        elif work.keeps_turns:
            _keep_turn(work, table, play, rules)
        write_table(games.table, take_turns(games, read_table(games.table), hand, play, rules))
        work.clock += 1


@jitable
def _play(work: Record, arrays: ChunkArrays, rules: Masks) -> bool:
    """Fill each match's seating and outcomes, and say whether all moves were legal.

    If one was not, or a strategy raises, the rows before the lowest of the lanes' are sound.
    """
    busy = ended = (1 << WIDTH) - 1  # sets of lanes
    while ended > 0:
        idle = call(work.refill, work, arrays, ended)
        if idle < 0 or idle == busy:
            return idle == busy
        busy ^= idle
        ended = _play_until_a_hand_ends(work, busy, rules)
    return False


@separate_kernel(WORKSPACE_TYPE, CHUNK_ARRAYS_TYPE)
def for_any_rules(work: Record, arrays: ChunkArrays) -> int:
    """`_play`, under the rules that the lanes' records have."""
    return _play(work, arrays, work.lanes[0].match.seen.rules)


@separate_kernel(WORKSPACE_TYPE, CHUNK_ARRAYS_TYPE)
def for_standard_rules(work: Record, arrays: ChunkArrays) -> int:
    """`_play`, specialised for the standard game and its house rules."""
    return _play(work, arrays, specialised(work.lanes[0].match.seen.rules))
