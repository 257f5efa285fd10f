"""Solving a hand exactly once two players are left, each of whom can tell the other's cards."""

import numpy as np

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, Move, cards, size
from daifugo_sim.core.state import read_table, write_table
from daifugo_sim.core.table import Table, step
from daifugo_sim.jit.compiling import jitable

LOSES, WINS, UNKNOWN = 0, 1, -1

_FIELDS = len(Table._fields)


@jitable
def goes_out_first(
    own: Cards, other: Cards, table: Table, rules: Masks, move: Move, nodes: int
) -> int:
    """Whether a legal move wins against any defence, if `nodes` positions are enough to tell.

    It is a depth-first search on stacks of its own, since compiled recursion cannot be cached.
    """
    seat, deepest = table.seat, 2 * size(own | other) + 2
    tables, played = np.empty((deepest, _FIELDS), np.int64), np.zeros(deepest, np.int64)
    untried, counts = np.empty((deepest, MAX_MOVES), np.int64), np.zeros(deepest, np.int64)
    write_table(tables[0], table)
    depth, untried[0, 0], counts[0] = 0, move, 1
    for _ in range(nodes):
        table = read_table(tables[depth])
        is_own = table.seat == seat
        if counts[depth]:
            counts[depth] -= 1  # from the end of the list, so the largest plays come first
            move, hand = untried[depth, counts[depth]], (own if is_own else other) & ~played[depth]
            if cards(move) != hand:
                table, gone = step(table, hand, move, rules).table, played[depth] | cards(move)
                hand, depth = (own if table.seat == seat else other) & ~gone, depth + 1
                counts[depth], played[depth] = list_moves(hand, table, rules, untried[depth]), gone
                write_table(tables[depth], table)
                continue
            wins = is_own
        else:
            wins = not is_own
        # This position is settled, and so is each before it in which the winner was to move.
        depth -= 1
        while depth >= 0 and (read_table(tables[depth]).seat == seat) == wins:
            depth -= 1
        if depth < 0:
            return WINS if wins else LOSES
    return UNKNOWN
