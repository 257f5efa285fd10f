"""Solving a hand exactly once two players are left, each of whom can tell the other's cards."""

import numpy as np

from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, Move, cards, size
from daifugo_sim.core.table import Table, in_play, read_table, step, write_table
from daifugo_sim.jit.compiling import jitable

LOSES, WINS, UNKNOWN = 0, 1, -1

_FIELDS = len(Table._fields)


@jitable
def ends_ahead(own: Cards, other: Cards, table: Table, rules: Masks, move: Move, nodes: int) -> int:
    """Whether a legal move wins against any defence, if `nodes` positions are enough to tell.

    Where there are draws (U17), a win and a loss each need their own proof.
    """
    for prover in range(1 + (rules.draw_after > 0)):
        result = _search(own, other, table, rules, move, nodes, prover)
        if result != (WINS if prover else LOSES) or not rules.draw_after:
            return result
    return UNKNOWN


@jitable
def _search(
    own: Cards, other: Cards, table: Table, rules: Masks, move: Move, nodes: int, prover: int
) -> int:
    """A depth-first search on stacks of its own, since compiled recursion cannot be cached.

    A draw counts against the side that is the `prover`: 0 for the seat in turn, or 1. That side
    never passes on a lead, since the other could pass the same position back.
    """
    seat, deepest = table.seat, 4 * (size(own) + size(other)) + 5
    tables, hands = np.empty((deepest, _FIELDS), np.int64), np.empty((deepest, 2), np.int64)
    untried, ends = np.empty(deepest * MAX_MOVES, np.int64), np.zeros(deepest, np.int64)
    depth, untried[0], ends[1] = 1, move, 1  # a position's untried moves follow its parent's
    hands[1, 0], hands[1, 1] = own, other
    write_table(tables[1], table)
    for _ in range(nodes):
        table = read_table(tables[depth])
        side = int(table.seat != seat)
        if ends[depth] > ends[depth - 1]:
            end = ends[depth] = ends[depth] - 1  # from the end, so the largest plays come first
            move, hand = int(untried[end]), int(hands[depth, side])
            is_idle = side == prover and not (move or table.top)
            table, effects, _, _ = step(table, hand, move, rules)
            if effects.fouls or is_idle:
                continue
            if in_play(table):
                depth += 1
                hands[depth, side] = subtract(hand, cards(move))
                hands[depth, 1 - side] = hands[depth - 1, 1 - side]
                hand = int(hands[depth, int(table.seat != seat)])
                ends[depth] = end + list_moves(hand, table, rules, untried[end:])
                write_table(tables[depth], table)
                continue
            wins = side == 0
        else:
            wins = side == 1
        # This position is settled, and so is each before it in which the winner was to move.
        depth -= 1
        while depth and (read_table(tables[depth]).seat == seat) == wins:
            depth -= 1
        if not depth:
            return WINS if wins else LOSES
    return UNKNOWN
