"""Single cards and groups, copied from look-up tables to the end of a list of moves.

They are written several at a time, past the last, which costs less than a branch for each.
"""

from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS, Cards, jokers_of
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import DECLARED_SHIFT, MAX_MOVES, PASS, RANK_SHIFT, Move, as_group
from daifugo_sim.jit.bits import COPIED, copy_words, indices_in, lowest_index, popcount, where
from daifugo_sim.jit.compiling import compiled_as, jitable
from daifugo_sim.jit.lanes import CAN_COMPRESS, store

INDEX_MASK = (1 << MAX_MOVES.bit_length()) - 1
"""A mask for a place in a list. It shows the compiler that the place is not negative."""

_AT_ONCE = 8
_DECLARING = 3  # in the place of a number of jokers: one that declares its suit (U5)
_SUITS = 1, 2, 4, 8


def _groups_of_threes(jokers: int, length: int, suits: int) -> list[Move]:
    """The groups of a length that can be made from the 3s of some suits, in order.

    Shifted up, they serve every rank. `jokers` is how many are held, or `_DECLARING` for one that
    names a suit which the group lacks.
    """
    held, groups = [suit for suit in _SUITS if suits & suit], []
    for used in range(min(1 if jokers == _DECLARING else jokers, length - 1) + 1):
        for real in map(sum, combinations(held, length - used)):
            lacked = [suit for suit in _SUITS if jokers == _DECLARING and used and ~real & suit]
            groups += [real | jokers_of(used) | suit << DECLARED_SHIFT for suit in lacked or [0]]
    return groups


def _tables() -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """The two look-up tables: a row of all groups for each rank, and where to copy from in a row.

    The second gives a start and a count, by the jokers held, the group's length and the suits held.
    """
    starts, threes = dict[tuple[Move, ...], int](), list[Move]()
    spans = np.zeros((4, 8, 16, 2), np.uint16)
    for place in product(range(4), range(2, 7), range(16)):
        if (groups := tuple(_groups_of_threes(*place))) not in starts:
            starts[groups], threes = len(threes), [*threes, *groups]
        spans[place] = starts[groups], len(groups)
    row, rank = np.array([*threes, *[PASS] * COPIED]), np.arange(RANKS)[:, None]
    return (row & 15) << 4 * rank | row & ~15 | rank << RANK_SHIFT, spans


_SINGLES = np.array([as_group(1 << bit) if bit <= 52 else PASS for bit in range(65)])
_GROUPS, _SPANS = _tables()


def _singles_by_table(held: Cards, out: NDArray[np.int64], count: int) -> None:
    while True:  # a test for no cards at all would be mispredicted
        for each in range(_AT_ONCE):
            out[(count & INDEX_MASK) + each], held = _SINGLES[lowest_index(held)], held & (held - 1)
        if not held:
            return
        count += _AT_ONCE


def _singles_in_lanes(held: Cards, out: NDArray[np.int64], count: int) -> None:
    for start in range(0, popcount(held) | 1, 2 * _AT_ONCE):
        for skipped in (start, start + _AT_ONCE):
            index = indices_in(held, skipped)
            store(out[count + skipped & INDEX_MASK :], 1 << index | index >> 2 << RANK_SHIFT)


@compiled_as(_singles_in_lanes if CAN_COMPRESS else _singles_by_table)
def _write_singles(held: Cards, out: NDArray[np.int64], count: int) -> None:
    _singles_by_table(held, out, count)


@jitable
def add_singles(held: Cards, out: NDArray[np.int64], count: int) -> int:
    """Add each of these cards to a list of `count` moves, and give its new length."""
    _write_singles(held, out, count)
    return count + popcount(held)


@jitable
def add_groups(
    real: Cards,
    rank: int,
    jokers: int,
    length: int,
    rules: Masks,
    out: NDArray[np.int64],
    count: int,
) -> int:
    """Add the groups of one rank and length to a list of `count` moves, and give its new length.

    A joker declares any suit that it may.
    """
    kind = where(rules.declares & jokers, _DECLARING, jokers) & 3
    span = _SPANS[kind, length & 7, real >> 4 * rank & 15]
    start, stop = span[0] & INDEX_MASK, count + span[1]
    while True:
        copy_words(out[count & INDEX_MASK :], _GROUPS[rank & 15, start & INDEX_MASK :])
        start, count = start + COPIED, count + COPIED
        if count >= stop:
            return int(stop)
