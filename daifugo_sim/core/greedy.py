"""`greedy`'s move, found by bit operations with no list of moves. It serves lanes too."""

from daifugo_sim.core.bits import any_lane, highest_index, lowest_bit, lowest_index, popcount, where
from daifugo_sim.core.cards import JOKER, REAL, Cards, earliest, ranks_holding
from daifugo_sim.core.compiling import jitable
from daifugo_sim.core.covering import longer_runs, sequence_at, stronger, trump, unlocked
from daifugo_sim.core.moves import PASS, Move, as_group, is_group, is_sequence, ranked, size
from daifugo_sim.core.table import Table, inverted


@jitable
def weakest_rank(held: Cards, table: Table) -> int:
    """The bit index of the club of the weakest rank in `held`, or 0 if it is empty."""
    return where(inverted(table), highest_index(held), lowest_index(held)) & 60


@jitable
def _lead(hand: Cards, table: Table) -> Move:
    """All of the weakest rank, or a longer sequence that starts there."""
    real = hand & REAL
    index = weakest_rank(where(real, real, hand), table)
    group = hand & 15 << index
    move = ranked(group, index)
    starts, length = group & real >> 4 & real >> 8, 3
    while any_lane(starts):
        sequence = sequence_at(real, lowest_index(starts) & 63, length)
        move = where((starts != 0) & (length > popcount(group)), sequence, move)
        starts &= real >> 4 * length
        length += 1
    return move


@jitable
def _cover_group(hand: Cards, table: Table, rules: int) -> Move:
    real, needed = unlocked(hand, table) & stronger(table), size(table.top) & 7
    plain = ranks_holding(real, needed)
    wild = where((hand >= JOKER) & (needed > 1), ranks_holding(real, needed - 1), 0)
    index = weakest_rank(where(plain, plain, wild), table)
    group = earliest(real & 15 << index, needed) | where(plain, 0, JOKER)
    return where(plain | wild, ranked(group, index), trump(hand, table, rules))


@jitable
def _cover_sequence(hand: Cards, table: Table) -> Move:
    real, needed = unlocked(hand, table), where(is_sequence(table.top), size(table.top), 0)
    whole = nearly = stronger(table)
    length = 1
    while any_lane(length <= needed):
        more_whole, more_nearly = longer_runs(real, whole, nearly, length)
        whole = where(length <= needed, more_whole, whole)
        nearly = where(length <= needed, more_nearly, nearly)
        length += 1
    starts = where(whole, whole, where(hand >= JOKER, nearly, 0))
    index = lowest_index(starts & 15 << weakest_rank(starts, table)) & 63
    return where(starts, sequence_at(real, index, needed), PASS)


@jitable
def greedy_move(hand: Cards, table: Table, rules: int) -> Move:
    """The move that `greedy` makes."""
    if not any_lane(size(table.top) != 1):  # the commonest turn, by a shorter way
        real = unlocked(hand, table) & stronger(table)
        single = as_group(lowest_bit(real & 15 << weakest_rank(real, table)))
        return where(real, single, trump(hand, table, rules))
    move = hand & 0
    if any_lane(is_group(table.top)):
        move = _cover_group(hand, table, rules)
    if any_lane(is_sequence(table.top)):
        move = where(is_sequence(table.top), _cover_sequence(hand, table), move)
    if any_lane(table.top == PASS):
        move = where(table.top, move, _lead(hand, table))
    return move
