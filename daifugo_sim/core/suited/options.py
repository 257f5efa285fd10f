"""What the seat in turn has to choose from."""

from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.choices import BOMB, count_owed
from daifugo_sim.core.legality import open_suits
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.plays import (
    EVERY_RANK,
    JOKER_PAIR_CODE,
    LONE_JOKER_CODE,
    RUN,
    SPADE_THREE_CODE,
    Play,
    Suits,
    either_hand,
    multiples,
    plain_play,
    rank_in,
    real_of,
    size_in,
)
from daifugo_sim.core.table import Table, inverted
from daifugo_sim.jit.bits import highest_bit, lowest_bit, where
from daifugo_sim.jit.compiling import jitable


class Options(NamedTuple):
    """A hand, and what the table asks of it."""

    real: Suits  # the cards that no lock bars
    open_suits: int  # those that a joker may declare
    jokers: int
    inverted: int
    size: int  # of the play to cover, or 0 on a lead
    group_ranks: int  # the ranks at which a group may be played
    run_starts: int  # where a sequence may start, among `every_place`
    unranked: int  # the code of the legal play that stands outside the ranks, if there is one
    may_pass: int


@jitable
def every_place(rules: Masks) -> int:
    """The places of sequences (P2, U6). The 3 is at bit `rules.beyond_ends`."""
    return (1 << RANKS + 2 * rules.beyond_ends) - 1


@jitable
def options_for(hand: Suits, top: int, table: Table, rules: Masks) -> Options:
    """The options of a hand against the play whose code is `top`, unless it `meets_exception`."""
    real, jokers, size = real_of(hand), hand[0] >> RANKS, size_in(top)
    if rules.suit_lock | rules.partial_lock:  # H2, V17
        barred = where(table.lock, ~table.lock, 0)
        real = (
            where(barred & 1, 0, real[0]),
            where(barred & 2, 0, real[1]),
            where(barred & 4, 0, real[2]),
            where(barred & 8, 0, real[3]),
        )
    rank_bit = 1 << rank_in(top)
    beyond = where(inverted(table), rank_bit - 1, -(rank_bit << 1))  # P6
    run_starts = group_ranks = where(rank_bit > EVERY_RANK, 0, beyond)
    if rules.no_overlap | rules.beyond_ends:  # V6, U9, and places that are not ranks
        start = 1 << (rank_in(top) + rules.beyond_ends & 15)
        least = where(rules.no_overlap, size, 1)  # places between the two starts
        run_starts = where(inverted(table), start - 1 >> (least - 1 & 15), -(start << least))
    if rules.equal_covers:  # V7
        group_ranks |= rank_bit
    if rules.rank_lock:  # V16
        group_ranks &= where(table.rank_lock, rank_bit << 1 | rank_bit >> 1, -1)
    run_starts = where(top, where(top & RUN, run_starts, 0), where(rules.longest_sequence, -1, 0))
    group_ranks = where(top, where(top & RUN, 0, group_ranks), -1)

    unranked = where(size <= 1, where(jokers, LONE_JOKER_CODE, 0), 0)  # C3
    if rules.jokers == 2:  # V2
        unranked = where(top == LONE_JOKER_CODE, 0, unranked)
        unranked = where((size == 2) & (jokers == 2), JOKER_PAIR_CODE, unranked)
    if rules.spade_three:  # H3
        unranked = where(top == LONE_JOKER_CODE, where(hand[3] & 1, SPADE_THREE_CODE, 0), unranked)
    group_ranks, run_starts = group_ranks & EVERY_RANK, run_starts & every_place(rules)
    may_pass = where(size | rules.open_table, 1, 0)  # P4, U14
    if has_choices(rules):  # V15: to choose a card is to play any single, with no pass
        real = either_hand(table.owed, real_of(hand), real)
        size, may_pass = where(table.owed, 1, size), where(table.owed, 0, may_pass)
        group_ranks = where(table.owed, EVERY_RANK, group_ranks)
        run_starts = where(table.owed, 0, run_starts)
        unranked = where(table.owed, where(jokers, LONE_JOKER_CODE, 0), unranked)
    suits, order = open_suits(table, rules), inverted(table)
    return Options(real, suits, jokers, order, size, group_ranks, run_starts, unranked, may_pass)


@jitable
def with_every_bomb(options: Options, table: Table, rules: Masks) -> Options:
    """Options in which a bomb that is due may name any rank, and not only one that is held."""
    if not rules.bomb:
        return options
    bombs, zero = count_owed(table.owed, BOMB), options.size & 0
    real = either_hand(bombs, (zero + EVERY_RANK, zero, zero, zero), options.real)
    return Options(real, *options[1:7], where(bombs, 0, options.unranked), options.may_pass)


@jitable
def unranked_play(options: Options) -> Play:
    """The play that stands outside the ranks, or the pass if there is none."""
    return plain_play(where(options.unranked == SPADE_THREE_CODE, 1, 0), options.unranked)


@jitable
def by_size(size: int, values: Suits) -> int:
    """The value for a size from 1 to 4. Any lower size takes the first, and any higher the last."""
    return where(
        size > 2, where(size > 3, values[3], values[2]), where(size > 1, values[1], values[0])
    )


@jitable
def if_possible(value: int, options: Options, jokers: int, rules: Masks) -> int:
    """The value, if the jokers are held and leave room in the table's size for 1 to 4 cards."""
    if jokers:
        value = where(options.size > jokers, where(options.jokers >= jokers, value, 0), 0)
    if rules.largest_group > 4:  # V4
        value = where(options.size > 4 + jokers, 0, value)
    return value


@jitable
def group_places(options: Options, jokers: int, rules: Masks) -> int:
    """The ranks with enough cards to cover the table with so many jokers, or with one on a lead."""
    ranks = by_size(options.size - jokers, multiples(options.real)) & options.group_ranks
    return if_possible(ranks, options, jokers, rules)


@jitable
def weakest(ranks: int, inverted: int) -> int:
    """The weakest of some ranks."""
    return where(inverted, highest_bit(ranks), lowest_bit(ranks))
