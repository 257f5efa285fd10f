"""Seeing a hand as sequences and groups.

A *layout* is one way to set sequences aside: their cards, and from bit 59 their number. What is
left goes rank by rank. A joker never has to stand for a card that is held, or beyond the ends:
the card that it would free can do nothing that the joker cannot.
"""

from typing import NamedTuple

import numpy as np

from daifugo_sim.core.cards import CARDS, CLUBS, JOKER, JOKERS, RANKS, REAL, Cards, jokers_in
from daifugo_sim.core.masks import ANYWHERE, INNER
from daifugo_sim.core.movegen import Moves
from daifugo_sim.jit.bits import least, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import LANE_NUMBERS, WIDE_WIDTH, load, store, width_of

_COUNT_SHIFT = 59  # where a layout keeps its number of sequences
_IMPOSSIBLE = 99  # more plays than any hand needs
_PLACE_BITS = 32
_RUN_OF_THREE = 0x111  # times a card, it is the run from that card
_ONLY_GROUPS = np.zeros(1, np.int64)


class Limits(NamedTuple):
    """What the rules allow a sequence, as in `Masks`, and how many layouts are to be found."""

    longest_sequence: int
    sequence_jokers: int
    most: int
    for_parts: bool  # whether they must also serve for a part of the hand


@jitable
def loosest(has_sequences: bool, most: int) -> Limits:
    """The limits under which a joker may stand anywhere."""
    return Limits(RANKS * has_sequences, ANYWHERE, most, True)


@jitable
def last_joker(cards: Cards) -> Cards:
    """The joker that stays when one of two is taken from a bitboard, or the only one, or none."""
    return (cards & JOKERS & ~JOKER) or (cards & JOKER)


@jitable
def _starts(real: Cards, jokers: int) -> Cards:
    """Where a run of three starts that lacks no more cards than there are jokers."""
    first, second, third = real, real >> 4, real >> 8
    one_held = first | second | third
    two_held = (first & (second | third)) | (second & third)
    nearly = where(jokers > 1, one_held, two_held)
    # A run with gaps must still end within the ranks.
    return where(jokers, nearly & (REAL >> 8), first & second & third)


@jitable
def _may_fill(run: Cards, gaps: Cards, limits: Limits) -> bool:
    """Whether jokers may stand for these cards of a run (V2, V3)."""
    inner = where(limits.sequence_jokers == INNER, run & (run << 4) & (run >> 4), 0)
    places = where(limits.sequence_jokers == ANYWHERE, run, inner)
    return not (gaps & ~places) and popcount(run ^ gaps) >= 2


@jitable
def layouts_of(hand: Cards, limits: Limits) -> Moves:
    """A hand's layouts, starting with the one that has no sequence.

    Each sequence that the hand can make is added to every earlier layout that leaves its cards.
    """
    real = hand & REAL
    jokers = jokers_in(hand)
    starts = _starts(real, jokers)
    if not (starts and limits.longest_sequence):
        return _ONLY_GROUPS
    layouts = np.empty(limits.most + WIDE_WIDTH, np.int64)
    layouts[0] = 0
    count = 1
    while starts:
        run = lowest_bit(starts) * _RUN_OF_THREE
        starts &= starts - 1
        while run <= REAL and popcount(run & ~real) <= jokers:
            gaps = popcount(run & ~real)
            # For the whole hand, a run is never better than one that takes in a held neighbour.
            is_wanted = limits.for_parts or not (run << 4 | run >> 4) & real & ~run
            for earlier in range(count if is_wanted and _may_fill(run, run & ~real, limits) else 0):
                left = hand & ~int(layouts[earlier])
                fillers = where(gaps > 1, JOKERS, gaps * (last_joker(left) or JOKER))
                sequence = (run & real) | fillers
                # To spare a branch it is always written, and is kept only if `count` moves on.
                layouts[count] = layouts[earlier] + sequence + (1 << _COUNT_SHIFT)
                count += ((sequence & ~left) == 0) & (count < limits.most)
            run |= run << 4  # one card longer
    store(layouts[count:], 0)  # `split` reads whole lanes
    return layouts[:count]


@jitable
def _plays_with(layout: int, cards: Cards, largest_group: int) -> int:
    """How many plays the cards take under a layout, or under one in each lane."""
    left = cards & ~layout
    # Fold each rank's four suits onto its club, to count the ranks that are left.
    ranks = left | (left >> 1)
    groups = popcount((ranks | (ranks >> 2)) & CLUBS)
    is_joker_alone = popcount(left) > groups * largest_group
    plays = (layout >> _COUNT_SHIFT) + groups + is_joker_alone
    lacking = layout & CARDS & ~cards
    return where(lacking, _IMPOSSIBLE, plays)


@jitable
def split(cards: Cards, layouts: Moves, largest_group: int) -> tuple[int, Cards]:
    """The fewest plays that get rid of some of a hand's cards, and those that go in sequences."""
    if len(layouts) == 1:
        return _plays_with(0, int(cards), largest_group), 0
    # Each lane keeps its best as the plays above the layout's place, so the first of equals wins.
    best = _IMPOSSIBLE << _PLACE_BITS
    for start in range(0, len(layouts), width_of(layouts)):
        plays = _plays_with(load(layouts[start:]), int(cards), largest_group)
        found = (plays << _PLACE_BITS) | (start + load(LANE_NUMBERS))
        best = where(found < best, found, best)
    winner = least(best)
    place = winner & ((1 << _PLACE_BITS) - 1)
    return winner >> _PLACE_BITS, int(layouts[place]) & CARDS


@jitable
def fewest_in_lanes(cards: Cards, layouts: Moves, largest_group: int) -> int:
    """The plays of `split`, for other cards in each lane."""
    fewest = _plays_with(0, cards, largest_group)
    for layout in layouts[1:]:
        plays = _plays_with(int(layout), cards, largest_group)
        fewest = where(plays < fewest, plays, fewest)
    return fewest
