"""Asking the strategies that the lanes cannot play themselves.

The table's top and order are copied to the match record at each decision. The rest of the view is
brought up to date only for a strategy that reads it.
"""

import numpy as np
from numba import types

from daifugo_sim.core.cards import JOKER, SPADE_THREE
from daifugo_sim.core.groups import add_groups, add_singles
from daifugo_sim.core.legality import unlocked
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.calling import COUNTS, HISTORY, OWN, pose, view_of
from daifugo_sim.core.match.deciding import copy_of_moves, is_offered
from daifugo_sim.core.match.transitions import prepare, show
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import PASS, cards
from daifugo_sim.core.plays import EVERY_RANK, WILD, play_of
from daifugo_sim.core.specialising import specialised
from daifugo_sim.core.table import SEAT, Table, read_table
from daifugo_sim.jit.addresses import call, place_of
from daifugo_sim.jit.bits import lanes_where, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDE_WIDTH, WIDTH, load
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.lanes.records import catch_up, is_irregular, keep_up, table_in
from daifugo_sim.loops.lanes.workspace import (
    CODE,
    DECLARED,
    RANKS,
    RING,
    WORKSPACE_TYPE,
)

_TOP, _REVOLUTION, _JACK_BACK = map(Table._fields.index, ("top", "revolution", "jack_back"))
# For a set of seven ranks, all their cards.
_CARDS = np.array([sum(15 << 4 * rank for rank in members_of(ranks)) for ranks in range(128)])


@jitable
def _has_baselines(work: Record, index: int, rules: Masks) -> bool:
    """Whether any seat of a lane plays in the lanes, unknown to its match record."""
    return bool(work.called_seats[index] != (1 << rules.players) - 1)


@jitable
def _show_table(work: Record, index: int, rules: Masks) -> None:
    """Fill in the parts of a lane's view that every strategy gets."""
    lane, table = work.lanes[index], table_in(work, index, rules)
    seen = lane.match.seen
    if is_irregular(rules):
        catch_up(work, index, rules)
    seen.seat, seen.hand = table.seat, lane.match.hands[table.seat & 7]
    seen.table[_TOP], seen.table[_REVOLUTION] = table.top, table.revolution
    seen.table[_JACK_BACK] = table.jack_back


@jitable
def _list_singles(work: Record, index: int, rules: Masks) -> None:
    """Start a lane's list of moves: any pass, and then the single cards."""
    lane, table = work.lanes[index], read_table(work.games.table[:, index])
    hand, ranks, unranked = lane.match.seen.hand, work.ranks[1, index], work.unranked[index]
    lane.usable = real = unlocked(hand, table) if rules.suit_lock | rules.partial_lock else hand
    low_ranks, high_ranks = ranks & 127, (ranks >> 7) & 63
    held = real & (_CARDS[low_ranks] | (_CARDS[high_ranks] << 4 * 7))
    # In a code, a joker is bit 4 and the 3 of spades has the bit that it has in a bitboard.
    held |= ((unranked & WILD) * (JOKER >> 4)) | (unranked & SPADE_THREE)
    lane.offer.moves[0] = PASS
    lane.offer.count = add_singles(held, lane.offer.moves, (table.top != 0) | rules.open_table)


@jitable
def _list_groups(work: Record, index: int, length: int, rules: Masks) -> None:
    """Add the groups of one length to a lane's list of moves."""
    lane, offer = work.lanes[index], work.lanes[index].offer
    real, jokers, count = lane.usable, int(lane.match.seen.hand >= JOKER), offer.count
    for rank in members_of(work.ranks[length, index] & EVERY_RANK):
        count = add_groups(real, rank, jokers, length, rules, offer.moves, count)
    offer.count = count


@jitable
def _pose(work: Record, index: int, rules: Masks) -> bool:
    """Fill in a lane's question, and what else its strategy reads. Says whether it has a choice."""
    lane, match, question = work.lanes[index], work.lanes[index].match, work.questions[index]
    seat, has_choice = match.seen.seat & 7, lane.offer.count > 1
    player, view = lane.seated.players[seat], view_of(match.seen, match.scratch[seat])
    if work.reads and has_choice:
        for field in range(_TOP + 1, len(match.seen.table)):  # the top is there already
            match.seen.table[field] = work.games.table[field, index]
        match.seen.table[SEAT] = seat
        needs_turns = player.reads & where(_has_baselines(work, index, rules), COUNTS, HISTORY)
        if needs_turns and not is_irregular(rules):
            catch_up(work, index, rules)
        if player.reads & COUNTS:
            show(match, seat, rules)
        if player.reads & OWN:
            prepare(match, seat, rules)
    pose(question, view, copy_of_moves(lane.offer, lane.offer.spare), player.values)
    question.answer, work.entries[index] = lane.offer.moves[0], player.plays
    return bool(has_choice)


@jitable
def _ask(work: Record, waiting: int) -> None:
    """Have the questions of these lanes answered, with one call for each strategy."""
    if work.only_entry:
        call(work.only_entry, place_of(work.questions), waiting)
        return
    while waiting:
        entry, theirs = work.entries[lowest_index(waiting) & 63], 0
        for first in range(0, WIDTH, WIDE_WIDTH):
            theirs |= lanes_where(load(work.entries[first:]) == entry) << first
        call(entry, place_of(work.questions), theirs & waiting)
        waiting &= ~theirs


@jitable
def _accept(work: Record, index: int, rules: Masks) -> bool:
    """Put a lane's answer in this turn's rows, if it is legal."""
    lane, rows = work.lanes[index], work.turns[work.clock & RING]
    move = work.questions[index].answer
    if not is_offered(move, lane.offer):
        return False
    if not is_irregular(rules):
        keep_up(lane.match, lane.match.seen.seat & 7, cards(move), rules)
    rows[RANKS, index], rows[CODE, index], declared = play_of(move)
    if rules.declares:
        rows[DECLARED, index] = declared
    return True


@jitable
def _answer(work: Record, asked: int, rare: int, rules: Masks) -> bool:
    """Get the choices of these lanes, and say whether all were legal.

    All but the `rare` ones are listed from the lanes' masks. Each stage goes through all its lanes
    before the next begins: they do not wait for each other, so the processor overlaps them.
    """
    for index in members_of(asked):
        _show_table(work, index, rules)
        _list_singles(work, index, rules)
    for length in range(2, rules.largest_group + 1):
        for index in members_of(lanes_where(load(work.ranks[length])) & asked & ~rare):
            _list_groups(work, index, length, rules)
    for index in members_of(rare):
        offer, hand = work.lanes[index].offer, work.lanes[index].match.seen.hand
        offer.count = list_moves(hand, table_in(work, index, rules), rules, offer.moves)
    waiting = 0
    for index in members_of(asked):
        waiting |= _pose(work, index, rules) << index
    _ask(work, waiting)
    are_legal = True
    for index in members_of(asked):
        are_legal &= _accept(work, index, rules)
    return are_legal


@separate_kernel(WORKSPACE_TYPE, types.int64, types.int64)
def for_any_rules(work: Record, asked: int, rare: int) -> int:
    """`_answer`, under the rules that the lanes' records have."""
    return _answer(work, asked, rare, work.lanes[0].match.seen.rules)


@separate_kernel(WORKSPACE_TYPE, types.int64, types.int64)
def for_standard_rules(work: Record, asked: int, rare: int) -> int:
    """`_answer`, specialised for the standard game and its house rules."""
    return _answer(work, asked, rare, specialised(work.lanes[0].match.seen.rules))
