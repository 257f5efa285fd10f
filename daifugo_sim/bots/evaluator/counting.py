"""Counting cards: which plays can still be beaten, and what that makes of a hand.

Cards here are a word for each suit, with a bit for each rank, so that each lane can have its own.
The bits are *by strength*: mirrored in a revolution, so that a higher bit is always stronger. A
*run* is a sequence, and a *cover* is a play that beats the one on the table.
"""

from typing import NamedTuple

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import REAL
from daifugo_sim.core.plays import EVERY_RANK, Suits, multiples, place_in
from daifugo_sim.helpers.consequences import reaches_beyond, stop_ranks
from daifugo_sim.jit.bits import highest_bit, popcount, reversed_bits, where
from daifugo_sim.jit.compiling import jitable

THREE, EIGHT, JACK = (1 << "3456789TJ".index(rank) for rank in "38J")  # as sets of ranks

_LEVELS_PER_CARD = 6 * 256 // np.arange(1, 65)
_JOKERS = 13  # the strength of jokers alone, and where the clubs count the jokers


class Threats(NamedTuple):
    """What the rivals may hold, in one order of strength. Fields from `stops` on are rank sets."""

    inverted: int
    unseen: Suits
    jokers: int  # how many are unseen
    levels_per_card: int
    stops: int  # a play of these clears the table
    run_starts: int  # a run of three fits from these
    jacks: int  # a play of these turns the order
    top_singles: int  # no real card beats these
    top_pairs: int
    sure_singles: int  # nor does a joker
    sure_pairs: int
    sure_triples: int


class HandShape(NamedTuple):
    """A hand, as the plays that would empty it."""

    real: Suits
    loose: Suits  # the cards that are in no run worth keeping
    runs: int  # how many runs are worth keeping
    weak: int  # the ranks of loose cards that real cards can beat
    sure: int  # the ranks of loose cards that are sure to keep the lead


@jitable
def in_order(ranks: int, inverted: int) -> int:
    """A set of ranks as a set of strengths."""
    return where(inverted, reversed_bits(ranks) >> 3, ranks & EVERY_RANK)


@jitable
def by_strength(cards: Suits, inverted: int) -> Suits:
    """The real cards of a hand, with the stronger ranks higher."""
    clubs, diamonds = in_order(cards[0], inverted), in_order(cards[1], inverted)
    return clubs, diamonds, in_order(cards[2], inverted), in_order(cards[3], inverted)


@jitable
def strength_of(code: int, inverted: int) -> int:
    """As `ds.strength`, for the play with this code."""
    rank = place_in(code) - 1
    return where(code, where(inverted & (rank != _JOKERS), 12 - rank, rank), -1)


@jitable
def jokers_among(cards: Suits) -> int:
    """How many jokers a hand holds."""
    return cards[0] >> _JOKERS


@jitable
def jokers_in(cards: int) -> int:
    """How many jokers a bitboard or a move holds."""
    return ds.size(cards & ~REAL)


@jitable
def count_in(cards: Suits, ranks: int) -> int:
    """How many of some cards have these ranks."""
    black = popcount(cards[0] & ranks) + popcount(cards[3] & ranks)
    return black + popcount(cards[1] & ranks) + popcount(cards[2] & ranks)


@jitable
def held(cards: Suits, least: int) -> int:
    """The ranks of which there are at least `least` cards. A `least` below 1 counts as 1."""
    once, twice, thrice, whole = multiples(cards)
    return where(
        least < 3, where(least < 2, once, twice), where(least < 4, thrice, whole * (least < 5))
    )


@jitable
def above(rank: int) -> int:
    """The ranks above a rank, which is given as its bit. For 0 there are none."""
    return -(rank << 1) & EVERY_RANK


@jitable
def _unbeaten(rules: ds.Rules, ranks: int) -> int:
    """The ranks that none of these `ranks` can cover."""
    return EVERY_RANK & -highest_bit((ranks << rules.equal_covers) | 1)


@jitable
def levels_per_card(hidden: int) -> int:
    """In 256ths, so that all the cards of a bitboard span the last six levels."""
    return int(_LEVELS_PER_CARD[ds.size(hidden)])


@jitable
def threats_in(view: ds.View, hidden: Suits, levels: int, inverted: int, longest: int) -> Threats:
    """The threats of some `hidden` cards, of which no rival holds more than `longest`.

    `levels` are their `levels_per_card`. The `view` is only for its rules.
    """
    rules, unseen, jokers = view.rules, by_strength(hidden, inverted), jokers_among(hidden)
    # A jack that turns the order is open to weaker cards, so it never counts as unbeaten.
    jacks = in_order(JACK * rules.jack_back, inverted)
    top_singles = _unbeaten(rules, held(unseen, 1)) & ~jacks
    pairs = where(jokers > 1, 0, _unbeaten(rules, held(unseen, 2 - jokers)) & ~jacks)
    triples = _unbeaten(rules, held(unseen, 3 - jokers)) & ~jacks
    return Threats(
        inverted,
        unseen,
        jokers,
        levels_per_card=levels,
        stops=in_order(stop_ranks(view), inverted),
        run_starts=EVERY_RANK >> (2 - reaches_beyond(view)),
        jacks=jacks,
        top_singles=top_singles,
        top_pairs=_unbeaten(rules, held(unseen, 2)) & ~jacks,
        sure_singles=where(jokers, 0, top_singles),
        sure_pairs=where(longest < 2, EVERY_RANK, pairs),
        sure_triples=where(longest < 3, EVERY_RANK, triples),
    )


@jitable
def level_of(threats: Threats, covers: int) -> int:
    """A count of covers as a level: 0 to 3 exactly, and then by their share of the unseen cards."""
    return where(covers < 4, covers, 4 + ((covers * threats.levels_per_card) >> 8))


@jitable
def level_at(threats: Threats, rank: int) -> int:
    """The level of a rank, which is given as its bit."""
    return level_of(threats, count_in(threats.unseen, above(rank)))


@jitable
def runs_in(suit: int) -> int:
    """The lowest card of each run of three."""
    return suit & (suit >> 1) & (suit >> 2)


@jitable
def near_runs_in(suit: int) -> int:
    """Where a run starts that has at least two of its three cards."""
    second, third = suit >> 1, suit >> 2
    return (suit & (second | third)) | (second & third)


@jitable
def _without_runs(suit: int, places: int) -> int:
    """A suit's cards, less each run of three that starts at one of these `places`."""
    starts = runs_in(suit) & places
    return suit & ~(starts | (starts << 1) | (starts << 2))


@jitable
def hand_shape(rules: ds.Rules, real: Suits, threats: Threats) -> HandShape:
    """Split a hand into runs and loose cards, and say which loose ranks are weak or sure.

    A run is worth keeping if two of three cards in it would otherwise be singles.
    """
    singles = held(real, 1) ^ held(real, 2)
    places = where(rules.no_sequences, 0, near_runs_in(singles))
    clubs, diamonds, hearts, spades = real
    loose = (
        _without_runs(clubs, places),
        _without_runs(diamonds, places),
        _without_runs(hearts, places),
        _without_runs(spades, places),
    )
    starts = (runs_in(clubs) | runs_in(diamonds) | runs_in(hearts) | runs_in(spades)) & places
    runs = popcount(starts & ~(starts << 1))  # neighbouring starts are one longer run

    ranks, pairs, triples, fours = multiples(loose)
    sure = ranks & (threats.sure_singles | threats.stops)
    sure |= (pairs & threats.sure_pairs) | (triples & threats.sure_triples)
    strong = sure | threats.top_singles | (pairs & threats.top_pairs)
    sure &= ~where(rules.no_revolution, 0, fours)  # playing four would turn the order
    return HandShape(real, loose, runs, ranks & ~strong, sure)
