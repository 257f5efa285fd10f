"""The legal moves, written into a buffer that the caller owns.

The order is public: the pass; groups of 1, 2, 3 and 4; then sequences, shortest first. Plays of
one kind and size go by rising rank. Groups of one rank go without the joker first, then by
suit; sequences by suit, then without the joker, then with it in each place from the lowest.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import JOKER, RANKS, REAL, Cards, column, ranks_holding
from daifugo_sim.core.legality import longer_runs, sequence_at, stronger, trump, unlocked
from daifugo_sim.core.moves import PASS, as_group, cards, is_sequence, ranked, size
from daifugo_sim.core.table import Table
from daifugo_sim.jit.bits import lowest_bit, lowest_index
from daifugo_sim.jit.compiling import jitable

Moves = NDArray[np.int64]


def _packed_subsets(suits: int, count: int) -> int:
    subsets = combinations([bit for bit in (1, 2, 4, 8) if suits & bit], count)
    return sum(sum(subset) << 4 * place for place, subset in enumerate(subsets))


# For a number of cards and the suits held of one rank: each way to choose them, a nibble apiece.
_SUBSETS = np.array([[_packed_subsets(suits, count) for suits in range(16)] for count in range(5)])


@jitable
def _add_singles(held: Cards, out: Moves, count: int) -> int:
    while held:
        out[count] = as_group(lowest_bit(held))
        count += 1
        held &= held - 1
    return count


@jitable
def _add_groups(real: Cards, joker: int, length: int, out: Moves, count: int) -> int:
    ranks = ranks_holding(real, length - joker)
    while ranks:
        index = lowest_index(ranks)
        for wild in range(joker + 1):
            subsets = _SUBSETS[length - wild, real >> index & 15]
            while subsets:
                out[count] = ranked((subsets & 15) << index | wild * JOKER, index)
                count += 1
                subsets >>= 4
        ranks &= ranks - 1
    return count


@jitable
def _add_sequences(
    real: Cards, joker: int, starts: Cards, length: int, out: Moves, count: int
) -> int:
    while starts:
        index = lowest_index(starts)
        out[count] = sequence = sequence_at(real, index, length)
        count += 1
        places = column(length) << index if joker and not sequence & JOKER else 0
        while places:  # P3: the joker may stand for a card that is held
            out[count] = sequence ^ lowest_bit(places) | JOKER
            count += 1
            places &= places - 1
        starts &= starts - 1
    return count


@jitable
def list_moves(hand: Cards, table: Table, rules: int, out: Moves) -> int:
    """Write the legal moves to `out`, which has room for `MAX_MOVES`, and say how many."""
    real, joker, allowed = unlocked(hand, table), hand >> 52, stronger(table)
    needed = size(table.top)  # 0 on a lead
    out[0] = PASS
    count = 1 if needed else 0  # P4

    if needed <= 1:
        count = _add_singles(real & allowed | cards(trump(hand, table, rules)), out, count)
        if needed:
            return count
    if not is_sequence(table.top):
        for length in range(needed or 2, (needed or 4) + 1):
            count = _add_groups(real & allowed, joker, length, out, count)
        if needed:
            return count

    whole, nearly = longer_runs(real, real, REAL, 2)
    for length in range(3, (needed or RANKS) + 1):
        whole, nearly = longer_runs(real, whole, nearly, length)
        starts = (nearly if joker else whole) & allowed
        if not starts:
            break
        if length >= needed:
            count = _add_sequences(real, joker, starts, length, out, count)
    return count


@jitable
def list_gifts(hand: Cards, number: int, out: Moves) -> int:
    """Write each way to give back `number` cards (1 or 2), in written order, and say how many."""
    if number == 1:
        return _add_singles(hand, out, 0)
    count = 0
    while hand:
        first = as_group(lowest_bit(hand))
        others = hand = hand & (hand - 1)
        while others:
            out[count] = first | lowest_bit(others)
            count += 1
            others &= others - 1
    return count
