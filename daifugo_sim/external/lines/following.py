"""The table to which a request's turns lead, with any passes and choices that they leave out."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import CARDS
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.memory import rules_record
from daifugo_sim.core.moves import LONE_JOKER, PASS, Move, cards
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import Table, read_table, write_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Records
from daifugo_sim.jit.tiers import tiered

Words = NDArray[np.int64]
Turns = list[tuple[int, Move]]


@jitable
def _after_choices(table: Table, rules: Masks) -> Table:
    """The table once no choice is owed. To the table, all choices are alike."""
    while table.owed:
        table = step(table, CARDS, LONE_JOKER, rules).table
    return table


@jitable
def _after_passes(table: Table, seat: int, move: Move, rules: Masks) -> Table:
    """The table after any passes that must have come before a seat's move."""
    while table.waiting:
        is_legal = move == PASS or fault(cards(move), table, rules, move) == Fault.NONE
        if table.seat == seat and is_legal:
            break
        table = step(table, CARDS, PASS, rules).table
    return table


@tiered
def _follow(words: Words, rows: Words, seat: int, is_choosing: bool, masks: Records) -> None:
    """Move the table in `words` on by rows of a seat, its move, and a hand that holds that."""
    table, rules = read_table(words), masks[0]
    for index in range(len(rows)):
        mover, move, hand = int(rows[index, 0]), int(rows[index, 1]), int(rows[index, 2])
        table = _after_choices(table, rules)
        # Some apps write a pass for a seat that has no turn: it is out, barred, or made the play.
        may_pass = table.waiting if table.waiting else table.alive * rules.open_table
        if (table.alive if move else may_pass) & seat_bit(mover):
            table = _after_passes(table, mover, move, rules)
            table = step(Table(mover, *table[1:]), hand, move, rules).table
    if not is_choosing:
        table = _after_passes(_after_choices(table, rules), seat, PASS, rules)
    write_table(words, table)


def followed(start: Table, turns: Turns, gone_out: int, is_choosing: bool, rules: Rules) -> Table:
    """Where some turns lead, by the time that it is `start.seat`'s turn. They need not be legal.

    The seats that have `gone_out` are taken to have done so with their last plays.
    """
    rows = np.array([(*turn, CARDS) for turn in turns], np.int64).reshape(-1, 3)
    last_plays = {mover: index for index, (mover, move) in enumerate(turns) if move}
    for mover, index in last_plays.items():
        if gone_out & seat_bit(mover):
            rows[index, 2] = cards(turns[index][1])
    words = np.array(start, np.int64)
    _follow(words, rows, start.seat, is_choosing, np.asarray(rules_record(rules)).reshape(1))
    return read_table(words)
