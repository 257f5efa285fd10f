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
    suits_of,
)
from daifugo_sim.core.effects import own_changes
from daifugo_sim.core.masks import ANYWHERE, INNER, Masks, has_exceptions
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
from daifugo_sim.core.own_rules import BANNED, TRUMP
from daifugo_sim.core.plays import RUN, Suits, by_suit, count_cards, play_of, size_in
from daifugo_sim.core.table import Table, inverted
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

Places = int


@jitable
def unlocked(hand: Cards, table: Table) -> Cards:
    """The real cards of `hand` that no suit lock bars (H2). A loose lock is not for this."""
    return hand & where(table.lock, table.lock * CLUBS, REAL)


@jitable
def is_loosely_locked(top: int, table: Table) -> int:
    """Whether a group, with code `top`, has fewer locked suits than cards (V17). It serves lanes.

    Any other lock simply bars the cards of the other suits.
    """
    return (table.lock != 0) & (top & RUN == 0) & (popcount(table.lock) < size_in(top))


@jitable
def meets_exception(hand: Suits, top: int, table: Table, rules: Masks) -> int:
    """Whether a hand's moves must be checked one by one. It serves lanes.

    They must under a loose lock, and if the hand may have a play that is a trump or is banned.
    """
    may_be_odd = (count_cards(hand, rules.odd_ranks) >= rules.odd_size) & (rules.odd_size > 0)
    return where(table.owed, 0, may_be_odd | is_loosely_locked(top, table) & rules.partial_lock)


@jitable
def is_exceptional(hand: Cards, table: Table, rules: Masks) -> bool:
    """`meets_exception`, for a single game."""
    if not has_exceptions(rules):
        return False
    return meets_exception(by_suit(hand), play_of(table.top).code, table, rules) != 0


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
    places = beyond(top, gap, inverted(table))
    if rules.rank_lock and table.rank_lock:  # V16: the ranks on either side of the top's place
        places &= 0xF0F << 4 * rank(top)
    return where(top, where(rank(top) == RANKS, 0, places), -1)


@jitable
def is_stronger(move: Move, table: Table, rules: Masks) -> bool:
    """Whether a play starts at one of those places."""
    return stronger(table, rules) >> 4 * rank(move) + 4 & 1 != 0


@jitable
def unranked_cover(hand: Cards, table: Table, rules: Masks) -> Move:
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
    """Whether its joker stands below the 3 or above the 2 (U6, V3)."""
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
    BEYOND_THE_ENDS = 12
    BANNED = 13


@jitable
def fault_on_table(hand: Cards, table: Table, rules: Masks, play: Move) -> Fault:
    """What is wrong with making a play that the rules have and that the hand holds."""
    changes = 0
    if rules.odd_size:
        changes = own_changes(play_of(play), table.revolution, inverted(table), rules)
    if changes & BANNED:  # V21
        return Fault.BANNED
    if table.top == PASS or changes & TRUMP or play == unranked_cover(hand, table, rules):
        return Fault.NONE
    if size(play) != size(table.top) or is_sequence(play) != is_sequence(table.top):
        return Fault.WRONG_SHAPE
    if not is_stronger(play, table, rules):
        return Fault.TOO_WEAK
    # H2, V17, U13: it must hold each locked suit. In a group, a plain joker stands for one.
    lacked = table.lock & ~(suits_of(play & REAL) | declared(play))
    stand_ins = where(is_sequence(play) | declared(play), 0, jokers_in(play))
    return Fault.LOCKED if popcount(lacked) > stand_ins else Fault.NONE


@jitable
def fault(hand: Cards, table: Table, rules: Masks, move: Move) -> Fault:
    """What is wrong with `move` as a play or a pass. It may be any integer."""
    if move == PASS:
        return Fault.NONE if table.top or rules.open_table else Fault.PASS_ON_LEAD
    if not is_play(move):
        return Fault.NO_PLAY
    if is_sequence(move):
        if size(move) > rules.longest_sequence:
            return Fault.NO_SEQUENCES
        if is_beyond_the_ends(move) and not rules.beyond_ends:
            return Fault.BEYOND_THE_ENDS
        index, length = start_of(move), size(move)
        if run_at(index, length) & ~joker_places(index, length, rules) & ~move:
            return Fault.JOKER_MISPLACED
    elif size(move) > rules.largest_group:
        return Fault.BIG_GROUP
    elif (declared(move) != 0) != (rules.declares != 0 and must_declare(move)):
        return Fault.UNDECLARED if rules.declares else Fault.ONLY_AT_THE_CONTEST
    if cards(move) & ~hand:
        return Fault.NOT_HELD
    return fault_on_table(hand, table, rules, move)
