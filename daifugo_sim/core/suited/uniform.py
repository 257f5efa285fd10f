"""`random`'s move: count the legal moves, and build only the chosen one.

Plays come in families. A family is a shape, the ranks where the hand can make it, and a number of
variants at each of those ranks.

A set of choices of suits is a word with bit n set if the four bits of n are one of them.
"""

from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.legality import joker_places
from daifugo_sim.core.masks import INNER, Masks
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.plays import (
    JOKER_PAIR_CODE,
    Play,
    either,
    group_at,
    multiples,
    plain_play,
    sequence_over,
    suits_at,
)
from daifugo_sim.core.streams import TURN_STRIDE, quick_below
from daifugo_sim.core.suited.options import Options, by_size, if_possible, unranked_play
from daifugo_sim.core.suited.runs import in_places, longer_runs, reach, runs_from, starts_in
from daifugo_sim.jit.bits import (
    any_lane,
    lowest_bit,
    lowest_index,
    nth_bit,
    popcount,
    where,
    wrapping_add,
    wrapping_multiply,
)
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.records import Record

_ONE, _TWO, _THREE, _FOUR = (
    sum(1 << suits for suits in range(16) if suits.bit_count() == count) for count in range(1, 5)
)
_GROUP = 0


class _Pick(NamedTuple):
    """A walk through the families, which keeps the one that holds the play sought."""

    ahead: int  # plays still to skip; negative once that family is behind us
    number: int  # the play's number within the family
    places: int
    variants: int
    shape: int  # `_GROUP`, or a sequence's length << 6 | its jokers for cards held << 4 | its suit


@jitable
def _offer(pick: _Pick, places: int, variants: int, shape: int) -> _Pick:
    """Walk past one family. The last that is met while plays are still `ahead` is the one kept."""
    sought = pick.ahead >= 0
    return _Pick(
        pick.ahead - popcount(places) * variants,
        where(sought, pick.ahead, pick.number),
        where(sought, places, pick.places),
        where(sought, variants, pick.variants),
        where(sought, shape, pick.shape),
    )


@jitable
def _suit_choices(options: Options, jokers: int, rules: Masks) -> int:
    """The choices of suits that make a group of a legal size with so many jokers (P1, V4)."""
    needed, most, zero = options.size - jokers, rules.largest_group - jokers, options.size & 0
    exact = by_size(needed, (zero + _ONE, zero + _TWO, zero + _THREE, zero + _FOUR))
    any_size = _ONE | _TWO | where(most > 2, _THREE, 0) | where(most > 3, _FOUR, 0)
    on_a_lead = where(options.jokers >= jokers, any_size, 0) if jokers else zero + any_size
    return where(options.size, if_possible(exact, options, jokers, rules), on_a_lead)


@jitable
def _declaring(options: Options, later: int, rules: Masks) -> int:
    """The choices of suits, with one joker, that leave it a second or third to declare (U5)."""
    choices = _suit_choices(options, 1, rules) & where(later == 1, _ONE | _TWO, _ONE)
    return where(options.open_suits == 15, choices, 0)  # a lock leaves it one suit (U13)


@jitable
def _walk_groups(options: Options, number: int, rules: Masks) -> _Pick:
    """Walk the groups, in search of play `number`.

    The ranks that are held exactly four times are one family, those held three times the next, and
    so on. How many groups a rank can make depends only on how many suits are held, so the first
    `count` suits stand for any.
    """
    plain, wild = _suit_choices(options, 0, rules), _suit_choices(options, 1, rules)
    held, zero = multiples(options.real), options.size & 0
    pick, held_more_often = _Pick(zero + number, zero, zero, zero + 1, zero), zero
    for count in range(4, 0, -1):
        subsets = (1 << (1 << count)) - 1  # every choice among the first `count` suits
        variants = popcount(plain & subsets) + popcount(wild & subsets)
        if rules.jokers == 2:
            variants += popcount(_suit_choices(options, 2, rules) & subsets)
        for later in range(1, 1 + 2 * rules.declares):
            variants += popcount(_declaring(options, later, rules) & subsets)
        ranks = (held[count - 1] ^ held_more_often) & options.group_ranks
        pick = _offer(pick, ranks, variants, _GROUP)
        held_more_often = held[count - 1]
    return pick


@jitable
def _walk_sequences(options: Options, pick: _Pick, rules: Masks) -> _Pick:
    """Walk on through the sequences, by length and suit, and with jokers for cards held (P3)."""
    runs = runs_from(where(pick.ahead >= 0, options.run_starts, 0))
    real = in_places(options.real, rules)
    for step in range(RANKS):
        runs, length = longer_runs(real, runs, step, 0, rules), step + 1
        if length < 3:
            continue
        if not any_lane(reach(runs, options.jokers, rules)):
            break
        fits = where(options.size, where(options.size == length, -1, 0), -1)
        for suit in range(4):
            places = starts_in(runs, suit, real[suit], options.jokers, length, rules) & fits
            pick = _offer(pick, places, 1, length << 6 | 1 << suit)

        room = popcount(joker_places(0, length, rules))
        # Three families: one held card replaced, one beside a gap, and two.
        for family, variants in enumerate((room, room - 1, room * (room - 1) >> 1)):
            gaps = family & 1  # jokers for cards that are lacked
            extra = 1 + (family >> 1)  # jokers for cards that are held
            if gaps + extra > min(rules.jokers, length - 2) or variants < 1:
                break
            able = where(options.jokers >= gaps + extra, fits, 0)
            if any_lane(reach(runs, gaps, rules) & able):
                for suit in range(4):
                    places = starts_in(runs, suit, real[suit], gaps, length, rules)
                    places ^= where(gaps, runs.whole[suit], 0)
                    pick = _offer(
                        pick, places & able, variants, length << 6 | extra << 4 | 1 << suit
                    )
    return pick


@jitable
def _build_group(options: Options, rank_bit: int, variant: int, rules: Masks) -> Play:
    """The group of this number at a rank. Those with fewer jokers come first."""
    suits = suits_at(options.real, rank_bit)
    possible = (rank_bit & 0) + 1  # the choices of suits among those held, from the empty one up
    for suit in range(4):  # each suit that is held doubles the choices
        possible |= where(suits & 1 << suit, possible << (1 << suit), 0)
    choices, used = _suit_choices(options, 0, rules) & possible, rank_bit & 0
    for jokers in range(1, rules.jokers + 1):  # skip whole sets of choices that `variant` is past
        beyond = variant - popcount(choices)
        choices = where(beyond < 0, choices, _suit_choices(options, jokers, rules) & possible)
        variant, used = where(beyond < 0, variant, beyond), used + (beyond >= 0)
    skipped = rank_bit & 0  # of the suits that it could declare
    for later in range(1, 1 + 2 * rules.declares):
        beyond = variant - popcount(choices)
        choices = where(beyond < 0, choices, _declaring(options, later, rules) & possible)
        variant, skipped = where(beyond < 0, variant, beyond), skipped + (beyond >= 0)
    suits = lowest_index(nth_bit(choices, variant, 1)[0]) & 15
    lacked = options.open_suits & ~suits
    return group_at(
        rank_bit, suits, used, nth_bit(lacked, skipped, 1)[0] if rules.declares else lacked
    )


@jitable
def _build_sequence(options: Options, shape: int, first: int, variant: int, rules: Masks) -> Play:
    """A family's sequence from the place `first`. `variant` picks the cards that jokers replace."""
    run, real, extra = (first << (shape >> 6)) - first, first & 0, shape >> 4 & 3
    for suit in range(4):
        real = where(shape & 1 << suit, options.real[suit] << rules.beyond_ends, real)
    if any_lane(extra):
        spare = real & where(rules.sequence_jokers == INNER, run << 1 & run >> 1, run)
        while any_lane(where(extra == 2, spare, 0)):  # until the lower of two places is found
            lower = where(extra == 2, lowest_bit(spare), 0)
            spare ^= lower
            beyond = variant - where(lower, popcount(spare), 0)
            real, extra = real ^ where(beyond < 0, lower, 0), extra - (beyond < 0)
            variant = where(beyond < 0, variant, beyond)
        real &= ~where(extra, nth_bit(spare, where(extra, variant, 0), 1)[0], 0)
    return sequence_over(run, real, shape & 15, rules.beyond_ends)


@jitable
def _unranked(options: Options) -> int:
    """How many moves stand outside the ranks: any cover, and the pass or a lead of both jokers."""
    return where(options.size, 0, options.jokers >> 1) + options.may_pass + (options.unranked != 0)


@jitable
def count_plays(options: Options, rules: Masks) -> int:
    """How many moves are legal."""
    walked = _walk_sequences(options, _walk_groups(options, MAX_MOVES, rules), rules)  # past all
    return _unranked(options) + MAX_MOVES - walked.ahead


@jitable
def nth_play(options: Options, number: int, rules: Masks) -> Play:
    """A different legal move for each `number` below their count, in no public order."""
    number -= _unranked(options)
    pick = _walk_groups(options, number, rules)
    if any_lane(pick.ahead >= 0):
        pick = _walk_sequences(options, pick, rules)
    rank_bit, variant = nth_bit(pick.places, pick.number, pick.variants)
    play = _build_group(options, rank_bit, variant, rules)
    if any_lane(pick.shape):
        play = either(
            pick.shape, _build_sequence(options, pick.shape, rank_bit, variant, rules), play
        )
    other = plain_play(number & 0, where(options.may_pass, 0, JOKER_PAIR_CODE))
    return either(number >= 0, play, either(number == -1, unranked_play(options), other))


@jitable
def random_play(work: Record, clock: int, options: Options, rules: Masks) -> Play:
    """The move of `random` in each lane: count the legal moves, draw a number, and build that.

    `work` has each lane's stream at clock 0 in its `streams`, and a row of `numbers` to spare.
    """
    store(work.numbers, count_plays(options, rules))
    ahead = wrapping_multiply(clock, TURN_STRIDE)
    for lane in range(WIDTH):
        stream = wrapping_add(work.streams[lane], ahead)
        work.numbers[lane] = quick_below(stream, int(work.numbers[lane]))
    return nth_play(options, load(work.numbers), rules)
