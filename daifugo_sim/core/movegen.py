"""The legal moves, written into a buffer that the caller owns.

The order is public: the pass; groups, smallest first; then sequences, shortest first. Plays of
one kind and size go by rising rank. Groups of one rank go by their number of jokers, then by
suit, then by a declared suit; sequences by suit, then by their number of jokers, then by those
jokers' places.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import (
    JOKER,
    REAL,
    SECOND_JOKER,
    Cards,
    jokers_in,
    ranks_holding,
    union,
)
from daifugo_sim.core.choices import cards_on_offer, kind_due
from daifugo_sim.core.groups import add_groups, add_singles
from daifugo_sim.core.legality import (
    Fault,
    fault_on_table,
    is_exceptional,
    joker_places,
    run_at,
    sequence_at,
    stronger,
    unlocked,
    unranked_cover,
)
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import (
    JOKER_PAIR,
    PASS,
    Move,
    as_group,
    cards,
    declared,
    is_sequence,
    size,
)
from daifugo_sim.core.table import Table, cleared
from daifugo_sim.jit.bits import lowest_bit, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of

Moves = NDArray[np.int64]


@jitable
def _keep_declaring(suits: int, out: Moves, count: int) -> int:
    """Drop the moves whose joker declares a suit that is not among these (U13)."""
    kept = 0
    for index in range(count):
        out[kept] = move = out[index]
        kept += not declared(move) & ~suits
    return kept


@jitable
def _add_replacing(sequence: Move, places: Cards, out: Moves, count: int) -> int:
    """P3: a joker may stand for a card that is held."""
    with_joker = union(sequence, JOKER)
    while places:
        out[count] = with_joker ^ lowest_bit(places)
        count += 1
        places &= places - 1
    return count


@jitable
def _add_sequences(
    real: Cards, jokers: int, index: int, length: int, rules: Masks, out: Moves, count: int
) -> int:
    """Each way to make the sequence that starts at bit `index`."""
    sequence, places = sequence_at(real, index, length), joker_places(index, length, rules)
    spare = min(jokers, length - 2) - jokers_in(sequence)  # V2: it needs two real cards
    if spare < 0 or run_at(index, length) & ~places & ~real:
        return count
    out[count], places = sequence, places & real
    count = _add_replacing(sequence, where(spare, places, 0), out, count + 1)
    while spare == 2 and places:
        first, places = lowest_bit(places), places & (places - 1)
        count = _add_replacing(sequence ^ first | JOKER, places, out, count)
    return count


@jitable
def _list_by_masks(hand: Cards, table: Table, rules: Masks, out: Moves) -> int:
    """Write the pass and the plays that the table's kind, size, ranks and suits allow."""
    real, jokers, allowed = unlocked(hand, table), jokers_in(hand), stronger(table, rules)
    needed = size(table.top)  # 0 on a lead
    out[0] = PASS
    count = 1 if needed else int(rules.open_table)  # P4, U14

    if needed <= 1:
        count = add_singles(
            real & allowed >> 4 | cards(unranked_cover(hand, table, rules)), out, count
        )
        if needed:
            return count
    if not is_sequence(table.top):
        for length in range(needed or 2, (needed or rules.largest_group) + 1):
            ranks = ranks_holding(real & allowed >> 4, max(1, length - jokers))
            for index in members_of(ranks):
                count = add_groups(real, index >> 2, jokers, length, rules, out, count)
            if length == jokers:  # V2
                out[count], count = JOKER_PAIR, count + 1
        if needed:
            return _keep_declaring(table.lock, out, count) if rules.declares * table.lock else count

    # Sequences grow a card at a time. `whole`, `nearly` and `barely` have the places where a run of
    # that length starts which the hand holds whole, but for one card, and but for two.
    places = where(rules.beyond_ends, REAL << 8 | REAL, REAL << 4)  # P2, U6
    whole, nearly, barely = real << 4 & real, real << 4 | real, places
    for length in range(3, (needed or rules.longest_sequence) + 1):
        held = real >> 4 * (length - 2)
        whole, nearly, barely = whole & held, nearly & held | whole, barely & held | nearly
        starts = where(jokers, where(jokers > 1, barely, nearly), whole) & allowed
        starts &= places & places >> 4 * (length - 1)
        if not starts:
            break
        while starts and length >= needed:
            index = lowest_index(starts) - 4
            count = _add_sequences(real, jokers, index, length, rules, out, count)
            starts &= starts - 1
    return count


@jitable
def _keep_legal(hand: Cards, table: Table, rules: Masks, out: Moves, count: int) -> int:
    """Of the hand's leads, keep those that are legal on a table, after any pass."""
    kept, waiting = int(table.top != PASS), out[0]
    out[0] = PASS
    for index in range(count):  # the pass moves the list up by one, so read one ahead
        play, waiting = waiting, out[index + 1]
        out[kept] = play
        kept += fault_on_table(hand, table, rules, play) == Fault.NONE
    return kept


@jitable
def list_moves(hand: Cards, table: Table, rules: Masks, out: Moves) -> int:
    """Write the legal moves, or the choices that are owed, and say how many.

    `out` must have `room_for_moves`.
    """
    if table.owed:
        return add_singles(cards_on_offer(hand, kind_due(table.owed)), out, 0)
    one_by_one = is_exceptional(hand, table, rules)
    count = _list_by_masks(hand, cleared(table, table.seat) if one_by_one else table, rules, out)
    return _keep_legal(hand, table, rules, out, count) if one_by_one else count


@jitable
def _after(hand: Cards, card: Cards) -> Cards:
    """The cards that can follow one in a gift. The second joker can follow only the first."""
    return where(card == JOKER, hand & SECOND_JOKER, hand & -(card << 1) & ~SECOND_JOKER)


@jitable
def list_gifts(hand: Cards, number: int, out: Moves) -> int:
    """Write each way to give back `number` cards (1 to 3), in written order, and say how many."""
    different = hand & ~SECOND_JOKER
    if number == 1:
        return add_singles(different, out, 0)
    count = 0
    for first in members_of(different):
        for second in members_of(_after(hand, 1 << first)):
            out[count] = two = as_group(1 << first) | 1 << second
            count += number == 2
            for third in members_of(_after(hand, 1 << second) if number == 3 else 0):
                out[count] = two | 1 << third
                count += 1
    return count
