"""What the table asks of the next play: the masks behind every way of finding moves."""

from enum import IntEnum

from daifugo_sim.core.cards import CLUBS, DECK, JOKER, RANKS, REAL, SPADE_THREE, Cards, column
from daifugo_sim.core.moves import (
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
from daifugo_sim.core.table import SPADE_THREE_RULE, Table, inverted
from daifugo_sim.jit.bits import lowest_index, where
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
def stronger(table: Table) -> Cards:
    """Every card whose rank would cover the table (P5, P6): all of them on a lead."""
    covers = beyond(table.top, inverted(table))
    return where(table.top, where(table.top == LONE_JOKER, 0, covers), REAL)


@jitable
def trump(hand: Cards, table: Table, rules: int) -> Move:
    """The legal play that stands outside the ranks, or PASS if there is none.

    That is the lone joker (C3) or, on top of it, the 3 of spades (H3).
    """
    joker = where((size(table.top) <= 1) & (hand >= JOKER), LONE_JOKER, PASS)
    if rules & SPADE_THREE_RULE:
        return where(table.top == LONE_JOKER, hand & SPADE_THREE, joker)
    return joker


@jitable
def longer_runs(real: Cards, whole: Cards, nearly: Cards, length: int) -> tuple[Cards, Cards]:
    """Where runs of `length` start, from where those one card shorter do.

    `whole` marks the runs that `real` holds; `nearly` those, and the ones that lack one card.
    For a length of 0, both are `REAL`. No run goes past the 2 (P2).
    """
    shift = 4 * (length - 1)
    return whole & real >> shift, (nearly & real >> shift | whole) & REAL >> shift


@jitable
def sequence_at(real: Cards, index: int, length: int) -> Move:
    """The sequence that starts at bit `index`, with the joker for a card that `real` lacks."""
    run = column(length) << index
    return ranked(run & real | where(run & ~real, JOKER, 0) | SEQUENCE, index)


@jitable
def is_play(move: Move) -> bool:
    """Whether an integer is a group (P1) or a sequence (P2)."""
    real, count, shift = move & REAL, size(move), 4 * rank(move)
    if is_sequence(move):
        start = shift + (lowest_index(real) & 3)
        return 3 <= count <= RANKS - rank(move) and move == sequence_at(real, start, count)
    return 1 <= count <= 4 and move == as_group(cards(move)) and real >> shift < 16


class Fault(IntEnum):
    """Why a move is illegal."""

    NONE = 0
    PASS_ON_LEAD = 1
    NO_PLAY = 2
    NOT_HELD = 3
    WRONG_SHAPE = 4
    TOO_WEAK = 5
    LOCKED = 6


@jitable
def fault(hand: Cards, table: Table, rules: int, move: Move) -> Fault:
    """What is wrong with `move`, which may be any integer."""
    if move == PASS:
        return Fault.NONE if table.top else Fault.PASS_ON_LEAD
    if not is_play(move):
        return Fault.NO_PLAY
    if move & DECK & ~hand:
        return Fault.NOT_HELD
    if table.top == PASS or move == trump(hand, table, rules):
        return Fault.NONE
    if size(move) != size(table.top) or is_sequence(move) != is_sequence(table.top):
        return Fault.WRONG_SHAPE
    if not stronger(table) >> 4 * rank(move) & 1:
        return Fault.TOO_WEAK
    return Fault.NONE if unlocked(move, table) == move & REAL else Fault.LOCKED
