"""`random`'s move: count the legal moves, and build only the chosen one.

Plays come in families. A family is a shape, the ranks where the hand can make it, and a number of
variants at each of those ranks.

A set of choices of suits is a word with bit n set if the four bits of n are one of them.
"""

from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.suited.options import Options, any_suit, by_size, longer_runs, trump_play
from daifugo_sim.core.suited.plays import (
    Play,
    either,
    group_at,
    multiples,
    or_pass,
    sequence_over,
    suits_at,
)
from daifugo_sim.jit.bits import any_lane, lowest_index, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

_ONE, _TWO, _THREE, _FOUR = (
    sum(1 << suits for suits in range(16) if suits.bit_count() == count) for count in range(1, 5)
)
_GROUP, _REPLACING = 0, 16


class _Pick(NamedTuple):
    """A walk through the families, which keeps the one that holds the play sought."""

    ahead: int  # plays still to skip; negative once that family is behind us
    number: int  # the play's number within the family
    places: int
    variants: int
    shape: int  # `_GROUP`, or a sequence's length << 5 | `_REPLACING` or not | its suit's bit


@jitable
def _offer(pick: _Pick, places: int, variants: int, shape: int) -> _Pick:
    sought = pick.ahead >= 0
    return _Pick(
        pick.ahead - popcount(places) * variants,
        where(sought, pick.ahead, pick.number),
        where(sought, places, pick.places),
        where(sought, variants, pick.variants),
        where(sought, shape, pick.shape),
    )


@jitable
def _suit_choices(options: Options) -> tuple[int, int]:
    """The choices of suits that make a group of a legal size: alone, and with the joker (P1)."""
    size, no = options.size, options.size & 0
    plain = by_size(size, (no + _ONE, no + _TWO, no + _THREE, no + _FOUR))
    wild = by_size(size, (no, no + _ONE, no + _TWO, no + _THREE))
    plain = where(size, plain, _ONE | _TWO | _THREE | _FOUR)
    wild = where(size, wild, _ONE | _TWO | _THREE)
    return plain, where(options.joker, wild, 0)


@jitable
def _walk_groups(options: Options, number: int) -> _Pick:
    """A family for the ranks held once, one for those held twice, and so on."""
    plain, wild = _suit_choices(options)
    held, no = multiples(options.real), options.size & 0
    pick, more = _Pick(no + number, no, no, no + 1, no), no
    for count in range(4, 0, -1):
        within = (1 << (1 << count)) - 1
        variants = popcount(plain & within) + popcount(wild & within)
        pick = _offer(pick, (held[count - 1] ^ more) & options.group_ranks, variants, _GROUP)
        more = held[count - 1]
    return pick


@jitable
def _walk_sequences(options: Options, pick: _Pick) -> _Pick:
    """For each length and suit, the runs that can be made; and with the joker for a card held."""
    start = where(pick.ahead >= 0, options.run_ranks, 0)
    whole = nearly = (start, start, start, start)
    for step in range(RANKS):
        whole, nearly = longer_runs(options.real, whole, nearly, step, 0)
        length = step + 1
        if length < 3:
            continue
        if not any_lane(where(options.joker, any_suit(nearly), any_suit(whole))):
            break
        fits = where(options.size, where(options.size == length, -1, 0), -1)
        for suit in range(4):
            places = where(options.joker, nearly[suit], whole[suit]) & fits
            pick = _offer(pick, places, 1, length << 5 | 1 << suit)
        fits = where(options.joker, fits, 0)
        if any_lane(any_suit(whole) & fits):  # P3
            for suit in range(4):
                pick = _offer(
                    pick, whole[suit] & fits, length, length << 5 | _REPLACING | 1 << suit
                )
    return pick


@jitable
def _build_group(options: Options, rank_bit: int, variant: int) -> Play:
    suits, possible = suits_at(options.real, rank_bit), (rank_bit & 0) + 1
    for suit in range(4):  # each suit that is held doubles the choices
        possible |= where(suits & 1 << suit, possible << (1 << suit), 0)
    plain, wild = _suit_choices(options)
    beyond = variant - popcount(plain & possible)
    choices = where(beyond < 0, plain, wild) & possible
    choice = nth_bit(choices, where(beyond < 0, variant, beyond), 1)[0]
    return group_at(rank_bit, lowest_index(choice), beyond >= 0)


@jitable
def _build_sequence(options: Options, shape: int, first: int, variant: int) -> Play:
    real = first & 0
    for suit in range(4):
        real = where(shape & 1 << suit, options.real[suit], real)
    real &= ~where(shape & _REPLACING, first << (variant & 15), 0)
    return sequence_over((first << (shape >> 5)) - first, real, shape & 15)


@jitable
def _unranked(options: Options) -> int:
    """How many of the pass and the trump are legal."""
    return where(options.size, 1, 0) + where(options.trump, 1, 0)


@jitable
def count_plays(options: Options) -> int:
    """How many moves are legal."""
    walked = _walk_sequences(options, _walk_groups(options, MAX_MOVES))  # past them all
    return _unranked(options) + MAX_MOVES - walked.ahead


@jitable
def nth_play(options: Options, number: int) -> Play:
    """A different legal move for each `number` below their count, in no public order."""
    number -= _unranked(options)
    pick = _walk_groups(options, number)
    if any_lane(pick.ahead >= 0):
        pick = _walk_sequences(options, pick)
    rank_bit, variant = nth_bit(pick.places, pick.number, pick.variants)
    play = _build_group(options, rank_bit, variant)
    if any_lane(pick.shape):
        play = either(pick.shape, _build_sequence(options, pick.shape, rank_bit, variant), play)
    return either(number >= 0, play, or_pass(number == -1, trump_play(options)))
