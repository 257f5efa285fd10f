"""What the table asks of the next play: the masks behind every way of finding moves."""

from enum import IntEnum

from daifugo_sim.core.cards import (
    CLUBS,
    JOKER,
    JOKERS,
    RANKS,
    REAL,
    SPADE_THREE,
    THREES,
    Cards,
    column,
    jokers_in,
    jokers_of,
    less,
)
from daifugo_sim.core.masks import ANYWHERE, INNER, Masks
from daifugo_sim.core.moves import (
    JOKER_PAIR,
    LONE_JOKER,
    PASS,
    SEQUENCE,
    Move,
    as_group,
    cards,
    is_sequence,
    rank,
    ranked,
    size,
)
from daifugo_sim.core.table import Table, inverted
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable


@jitable
def unlocked(hand: Cards, table: Table) -> Cards:
    """The real cards of `hand` that no suit lock bars (H2)."""
    return hand & where(table.lock, table.lock * CLUBS, REAL)


@jitable
def beyond(move: Move, is_inverted: int) -> Cards:
    """The real cards of every rank that is stronger than the move's."""
    shift = 4 * rank(move)
    return where(is_inverted, (1 << shift) - 1, -16 << shift & REAL)


@jitable
def stronger(table: Table, rules: Masks) -> Cards:
    """Every card whose rank would cover the table (P5, P6): all of them on a lead."""
    top = table.top
    covers = beyond(top, inverted(table))
    if rules.no_overlap and is_sequence(top):  # V6
        shift = 4 * (size(top) - 1)
        covers = where(inverted(table), covers >> shift, (covers & REAL >> shift) << shift)
    if rules.equal_covers and not is_sequence(top):  # V7
        covers |= THREES << 4 * rank(top)
    return where(top, where(rank(top) == RANKS, 0, covers), REAL)


@jitable
def trump(hand: Cards, table: Table, rules: Masks) -> Move:
    """The legal play that stands outside the ranks, or PASS if there is none.

    That is the lone joker (C3), the 3 of spades on top of it (H3), or on a pair both jokers (V2).
    """
    needed = size(table.top)
    pair = where((needed == 2) & (hand >= JOKERS), JOKER_PAIR, PASS)
    jokers = where((needed <= 1) & (hand >= JOKER), LONE_JOKER, pair)
    return where(table.top == LONE_JOKER, hand & SPADE_THREE * rules.spade_three, jokers)


@jitable
def sequence_at(real: Cards, index: int, length: int) -> Move:
    """The sequence that starts at bit `index`, with jokers for the cards that `real` lacks."""
    run = column(length) << index
    return ranked(run & real | jokers_of(popcount(run & ~real)) | SEQUENCE, index)


@jitable
def joker_places(index: int, length: int, rules: Masks) -> Cards:
    """The places of that sequence in which a joker may stand (P2, V3)."""
    if rules.sequence_jokers == ANYWHERE:
        return column(length) << index
    return column(length - 2) << index + 4 if rules.sequence_jokers == INNER else 0


@jitable
def start_of(sequence: Move) -> int:
    """The bit of a sequence's lowest place."""
    return 4 * rank(sequence) + (lowest_index(sequence) & 3)


@jitable
def is_play(move: Move) -> bool:
    """Whether an integer is a group (P1) or a sequence (P2) at some table."""
    real, count = move & REAL, size(move)
    if is_sequence(move):
        fits = 3 <= count <= RANKS - rank(move) and popcount(real) >= 2  # V2
        return fits and move == sequence_at(real, start_of(move), count)
    is_group = move == as_group(less(cards(move), 0))
    return count > 0 and is_group and real >> 4 * rank(move) < 16


class Fault(IntEnum):
    """Why a move is illegal."""

    NONE = 0
    PASS_ON_LEAD = 1
    NO_PLAY = 2
    BIG_GROUP = 3
    NO_SEQUENCES = 4
    JOKER_MISPLACED = 5
    NOT_HELD = 6
    WRONG_SHAPE = 7
    TOO_WEAK = 8
    LOCKED = 9


@jitable
def fault(hand: Cards, table: Table, rules: Masks, move: Move) -> Fault:
    """What is wrong with `move`, which may be any integer."""
    if move == PASS:
        return Fault.NONE if table.top else Fault.PASS_ON_LEAD
    if not is_play(move):
        return Fault.NO_PLAY
    if is_sequence(move):
        if size(move) > rules.longest_sequence:
            return Fault.NO_SEQUENCES
        if popcount(joker_places(start_of(move), size(move), rules) & ~move) < jokers_in(move):
            return Fault.JOKER_MISPLACED
    elif size(move) > rules.largest_group:
        return Fault.BIG_GROUP
    if cards(move) & ~hand:
        return Fault.NOT_HELD
    if table.top == PASS or move == trump(hand, table, rules):
        return Fault.NONE
    if size(move) != size(table.top) or is_sequence(move) != is_sequence(table.top):
        return Fault.WRONG_SHAPE
    if not stronger(table, rules) >> 4 * rank(move) & 1:
        return Fault.TOO_WEAK
    return Fault.NONE if unlocked(move, table) == move & REAL else Fault.LOCKED
