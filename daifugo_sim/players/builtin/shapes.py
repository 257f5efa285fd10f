"""Seeing a hand as groups and sequences.

A bitboard has four bits for each rank, so a shift by 4 moves a card one rank within its suit. A
set of ranks is a bitboard of their clubs.
"""

import numpy as np

from daifugo_sim.players import kit as ds

REAL = ds.JOKER - 1
CLUBS = REAL // 15

_RUN_OF_THREE = ds.parse_cards("3c 4c 5c")  # times a card, it is the run from that card
_TALLY = 59  # a layout keeps its number of sequences from this bit up
_MOST_LAYOUTS = 100  # only a freak hand has more
_ONLY_GROUPS = np.zeros(1, np.int64)


def holding(cards: int, least: int) -> int:
    """The ranks of which there are at least `least` real cards."""
    pairs = (cards & REAL) - (cards >> 1 & CLUBS * 5)
    counts = (pairs & CLUBS * 3) + (pairs >> 2 & CLUBS * 3)
    return (counts + CLUBS * (8 - least)) >> 3 & CLUBS


def layouts_of(hand: int, no_sequences: bool) -> ds.Moves:
    """Each way to set sequences aside from a hand, starting with none at all.

    They use one joker at most. Of two it is the second, which stays when one is played.
    """
    real, jokers = hand & REAL, hand & ~REAL
    starts, joker = real & real >> 4 & real >> 8, jokers & ~ds.JOKER or jokers
    if joker:
        starts = (real & (real >> 4 | real >> 8) | real >> 4 & real >> 8) & REAL >> 8
    if no_sequences or not starts:
        return _ONLY_GROUPS
    layouts, count = np.empty(_MOST_LAYOUTS, np.int64), 1
    layouts[0] = 0
    while starts:
        run = (starts & -starts) * _RUN_OF_THREE
        starts &= starts - 1
        while run <= REAL and ds.size(run & ~real) <= ds.has_joker(hand):
            sequence = run & real | (joker if run & ~real else 0)
            for earlier in range(count):
                if not layouts[earlier] & sequence and count < _MOST_LAYOUTS:
                    layouts[count] = layouts[earlier] + sequence + (1 << _TALLY)
                    count += 1
            run |= run << 4
    return layouts[:count]


def split(cards: int, layouts: ds.Moves) -> tuple[int, int]:
    """The fewest plays that get rid of some of a hand's cards, and those that go in sequences."""
    fewest, best = 99, 0
    for layout in layouts:
        if not ds.cards(layout) & ~cards:
            groups = ds.size(holding(cards & ~layout, 1))
            plays = (layout >> _TALLY) + (groups or int(ds.has_joker(cards & ~layout)))
            if plays < fewest:
                fewest, best = plays, ds.cards(layout)
    return fewest, best
