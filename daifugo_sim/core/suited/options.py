"""What the seat in turn has to choose from."""

from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.suited.plays import (
    EVERY_RANK,
    LONE_JOKER_CODE,
    RUN,
    SPADE_THREE_CODE,
    Play,
    Suits,
    multiples,
    or_pass,
    rank_in,
    real_of,
    sequence_over,
    size_in,
)
from daifugo_sim.core.table import SPADE_THREE_RULE, SUIT_LOCK, Table, inverted
from daifugo_sim.jit.bits import any_lane, highest_bit, lowest_bit, where
from daifugo_sim.jit.compiling import jitable


class Options(NamedTuple):
    """A hand, and what the table asks of it."""

    real: Suits  # the cards that no lock bars
    joker: int
    inverted: int
    size: int  # of the play to cover, or 0 on a lead
    group_ranks: int  # the ranks at which a group may be played
    run_ranks: int  # and those at which a sequence may start
    trump: int  # the code of the legal play that stands outside the ranks, if there is one


@jitable
def options_for(hand: Suits, top: int, table: Table, rules: int) -> Options:
    """The options of a hand against the play whose code is `top`."""
    real, joker = real_of(hand), hand[0] >> RANKS
    if rules & SUIT_LOCK:  # H2
        barred = where(table.lock, ~table.lock, 0)
        real = (
            where(barred & 1, 0, real[0]),
            where(barred & 2, 0, real[1]),
            where(barred & 4, 0, real[2]),
            where(barred & 8, 0, real[3]),
        )
    rank_bit = 1 << rank_in(top)
    beyond = where(inverted(table), rank_bit - 1, -(rank_bit << 1) & EVERY_RANK)  # P6
    stronger = where(top, where(top == LONE_JOKER_CODE, 0, beyond), EVERY_RANK)
    trump = where(size_in(top) <= 1, where(joker, LONE_JOKER_CODE, 0), 0)  # C3
    if rules & SPADE_THREE_RULE:  # H3
        trump = where(top == LONE_JOKER_CODE, where(hand[3] & 1, SPADE_THREE_CODE, 0), trump)
    run_ranks = where(top, where(top & RUN, stronger, 0), stronger)
    group_ranks = where(top & RUN, 0, stronger)
    return Options(real, joker, inverted(table), size_in(top), group_ranks, run_ranks, trump)


@jitable
def trump_play(options: Options) -> Play:
    """The trump, or the pass if there is none."""
    return Play(where(options.trump == SPADE_THREE_CODE, 1, 0), options.trump)


@jitable
def by_size(size: int, values: Suits) -> int:
    """The value for a size from 1 to 4. Any lower size takes the first."""
    return where(
        size > 2, where(size > 3, values[3], values[2]), where(size > 1, values[1], values[0])
    )


@jitable
def group_places(options: Options) -> tuple[int, int]:
    """The ranks with enough cards to cover the table (or one, on a lead); and with the joker."""
    held, wild = multiples(options.real), where(options.size > 1, options.joker, 0)
    plain = by_size(options.size, held) & options.group_ranks
    return plain, where(wild, by_size(options.size - 1, held) & options.group_ranks, 0)


@jitable
def weakest(ranks: int, inverted: int) -> int:
    """The weakest of some ranks."""
    return where(inverted, highest_bit(ranks), lowest_bit(ranks))


@jitable
def longer_runs(
    real: Suits, whole: Suits, nearly: Suits, step: int, done: int
) -> tuple[Suits, Suits]:
    """Where runs of `step + 1` cards start, from where those of `step` cards do.

    `whole` marks the runs that a suit holds; `nearly` those, and the ones that lack one card.
    Lanes in which `done` is -1 stay as they are.
    """
    fits = EVERY_RANK >> step | done  # P2
    c, d, h, s = (
        real[0] >> step | done,
        real[1] >> step | done,
        real[2] >> step | done,
        real[3] >> step | done,
    )
    nearly = (
        nearly[0] & c | whole[0] & fits,
        nearly[1] & d | whole[1] & fits,
        nearly[2] & h | whole[2] & fits,
        nearly[3] & s | whole[3] & fits,
    )
    return (whole[0] & c, whole[1] & d, whole[2] & h, whole[3] & s), nearly


@jitable
def any_suit(words: Suits) -> int:
    """The ranks that are in any of four words."""
    return words[0] | words[1] | words[2] | words[3]


@jitable
def weakest_covering_run(options: Options) -> Play:
    """The weakest sequence that covers the table, without the joker if it can be, or the pass."""
    start = where(options.size, options.run_ranks, 0)
    whole = nearly = (start, start, start, start)
    step, places = 0, start
    while any_lane(where(step < options.size, places, 0)):
        done = where(step < options.size, 0, -1)
        whole, nearly = longer_runs(options.real, whole, nearly, step, done)
        step, places = step + 1, where(options.joker, any_suit(nearly), any_suit(whole))
    if not any_lane(places):
        return Play(places, places)
    plain = any_suit(whole)
    first = weakest(where(plain, plain, places), options.inverted)
    real = suit_bit = start & 0
    for suit in range(3, -1, -1):
        found = first & where(plain, whole[suit], nearly[suit])
        real, suit_bit = where(found, options.real[suit], real), where(found, 1 << suit, suit_bit)
    return or_pass(places, sequence_over((first << options.size) - first, real, suit_bit))
