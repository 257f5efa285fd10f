"""What the table asks of the next play: the masks behind every way of finding moves.

A set of *places* is a bitboard moved up one rank, so that it has room below the 3 (U6).
"""

from enum import IntEnum

from daifugo_sim.core.cards import (
    CLUBS,
    JOKER,
    JOKERS,
    RANKS,
    REAL,
    SPADE_THREE,
    Cards,
    column,
    jokers_in,
    jokers_of,
    normalised,
)
from daifugo_sim.core.masks import ANYWHERE, INNER, Masks
from daifugo_sim.core.moves import (
    DECLARED_SHIFT,
    JOKER_PAIR,
    LONE_JOKER,
    PASS,
    SEQUENCE,
    Move,
    as_group,
    cards,
    declared,
    is_sequence,
    rank,
    ranked,
    size,
)
from daifugo_sim.core.table import Table, inverted
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

Places = int


@jitable
def unlocked(hand: Cards, table: Table) -> Cards:
    """The real cards of `hand` that no suit lock bars (H2)."""
    return hand & where(table.lock, table.lock * CLUBS, REAL)


@jitable
def open_suits(table: Table, rules: Masks) -> int:
    """The suits that a joker may declare (U5, U13): none under rules where it declares none."""
    return where(rules.declares, where(table.lock, table.lock, 15), 0)


@jitable
def beyond(move: Move, gap: int, is_inverted: int) -> Places:
    """The places that are stronger than the move's rank by more than `gap`."""
    place = rank(move) + 1
    return where(is_inverted, (1 << 4 * max(0, place - gap)) - 1, -16 << 4 * (place + gap))


@jitable
def stronger(table: Table, rules: Masks) -> Places:
    """Where a play may start that covers the table (P5, P6): anywhere on a lead."""
    top, gap = table.top, 0
    if rules.no_overlap and is_sequence(top):  # V6
        gap = size(top) - 1
    if rules.equal_covers and not is_sequence(top):  # V7
        gap = -1
    return where(top, where(rank(top) == RANKS, 0, beyond(top, gap, inverted(table))), -1)


@jitable
def is_stronger(move: Move, table: Table, rules: Masks) -> bool:
    """Whether a play starts at one of those places."""
    return stronger(table, rules) >> 4 * rank(move) + 4 & 1 != 0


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
def run_at(index: int, length: int) -> Cards:
    """The real cards of a run from bit `index`, which is negative below the 3."""
    return column(length) << index + 4 >> 4 & REAL


@jitable
def sequence_at(real: Cards, index: int, length: int) -> Move:
    """The sequence that starts at bit `index`, with jokers for the cards that `real` lacks."""
    held = run_at(index, length) & real
    return ranked(held | jokers_of(length - popcount(held)) | SEQUENCE, index)


@jitable
def joker_places(index: int, length: int, rules: Masks) -> Cards:
    """The real cards of that sequence for which a joker may stand (P2, V3)."""
    if rules.sequence_jokers == ANYWHERE:
        return run_at(index, length)
    return run_at(index + 4, length - 2) if rules.sequence_jokers == INNER else 0


@jitable
def start_of(sequence: Move) -> int:
    """The bit of a sequence's lowest place."""
    return 4 * rank(sequence) + (lowest_index(sequence) & 3)


@jitable
def is_beyond_the_ends(sequence: Move) -> bool:
    """Whether its joker stands below the 3 or above the 2 (U6)."""
    return rank(sequence) < 0 or rank(sequence) + size(sequence) > RANKS


@jitable
def must_declare(group: Move) -> bool:
    """Whether it is a group whose joker has a suit, where jokers have one (U5)."""
    return jokers_in(group) == 1 and 2 <= size(group) <= 4 and not is_sequence(group)


@jitable
def is_play(move: Move) -> bool:
    """Whether an integer is a group (P1, U5) or a sequence (P2, U6) under some rules."""
    real, count = move & REAL, size(move)
    if is_sequence(move):
        fits = 3 <= count <= min(RANKS, RANKS + 1 - rank(move)) and popcount(real) >= 2  # V2
        fits = fits and not (is_beyond_the_ends(move) and jokers_in(move) > 1)
        return fits and move == sequence_at(real, start_of(move), count)
    group, suit = as_group(normalised(cards(move))), declared(move)
    suits = real >> 4 * rank(group)
    if suit and not (suit in (1, 2, 4, 8) and must_declare(group) and not suit & suits):
        return False
    return count > 0 and move == group | suit << DECLARED_SHIFT and suits < 16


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
    UNDECLARED = 10
    ONLY_AT_THE_CONTEST = 11


@jitable
def fault(hand: Cards, table: Table, rules: Masks, move: Move) -> Fault:
    """What is wrong with `move`, which may be any integer."""
    if move == PASS:
        return Fault.NONE if table.top or rules.open_table else Fault.PASS_ON_LEAD
    if not is_play(move):
        return Fault.NO_PLAY
    if is_sequence(move):
        if size(move) > rules.longest_sequence:
            return Fault.NO_SEQUENCES
        if is_beyond_the_ends(move) and not rules.beyond_ends:
            return Fault.ONLY_AT_THE_CONTEST
        index, length = start_of(move), size(move)
        if run_at(index, length) & ~joker_places(index, length, rules) & ~move:
            return Fault.JOKER_MISPLACED
    elif size(move) > rules.largest_group:
        return Fault.BIG_GROUP
    elif (declared(move) != 0) != (rules.declares != 0 and must_declare(move)):
        return Fault.UNDECLARED if rules.declares else Fault.ONLY_AT_THE_CONTEST
    if cards(move) & ~hand:
        return Fault.NOT_HELD
    if table.top == PASS or move == trump(hand, table, rules):
        return Fault.NONE
    if size(move) != size(table.top) or is_sequence(move) != is_sequence(table.top):
        return Fault.WRONG_SHAPE
    if not is_stronger(move, table, rules):
        return Fault.TOO_WEAK
    is_open = unlocked(move, table) == move & REAL and not declared(move) & ~open_suits(
        table, rules
    )
    return Fault.NONE if is_open else Fault.LOCKED
