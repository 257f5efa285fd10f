"""Solving a hand exactly once two players are left, each of whom can tell the other's cards."""

import numpy as np

from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, Move, cards, size
from daifugo_sim.core.table import Table, in_play, read_table, step, write_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records, record_type

LOSES, WINS, UNKNOWN = 0, 1, -1

_OWN, _OTHER = range(2)  # the sides: the seat whose move is in question, and its rival

_NODE = record_type(
    "untried_end",  # where its untried moves end on their stack. They start where its parent's end
    hands=(np.int64, 2),  # by side
    table=(np.int64, len(Table._fields)),
)
"""A position on the path that the search is following."""


@jitable
def solve_move(own: Cards, other: Cards, table: Table, rules: Masks, move: Move, nodes: int) -> int:
    """Whether a legal move `WINS` against any defence or `LOSES`, if `nodes` positions can tell.

    Where there are draws (U17), a win and a loss each need their own proof.
    """
    for prover in range(1 + (rules.draw_after > 0)):
        result = _search(own, other, table, rules, move, nodes, prover)
        proof_failed = result == (LOSES if prover == _OWN else WINS)
        if not (proof_failed and rules.draw_after):
            return result
    return UNKNOWN


@jitable
def _fill_child(child: Record, parent: Record, side: int, move: Move, table: Table) -> None:
    """Give `child` the hands and the `table` that follow from a side's move in `parent`."""
    child.hands[side] = subtract(int(parent.hands[side]), cards(move))
    child.hands[1 - side] = parent.hands[1 - side]
    write_table(child.table, table)


@jitable
def _back_up(path: Records, depth: int, own_seat: int, own_wins: bool) -> int:
    """Leave the settled position at `depth`. Gives the depth to go on from, or 0 if all is settled.

    One winning move settles a position, so the way back passes each in which the winner was to
    move, and stops where the loser can try something else.
    """
    depth -= 1
    while depth and (read_table(path[depth].table).seat == own_seat) == own_wins:
        depth -= 1
    return depth


@jitable
def _search(
    own: Cards, other: Cards, table: Table, rules: Masks, move: Move, nodes: int, prover: int
) -> int:
    """A depth-first AND/OR search from `move`, which gives `WINS`, `LOSES` or `UNKNOWN`.

    It keeps its own stacks, since compiled recursion cannot be cached. A draw counts against the
    side that is the `prover`. That side never passes on a lead, since the other could pass the same
    position back.
    """
    own_seat = table.seat
    deepest = 4 * (size(own) + size(other)) + 5
    path = np.empty(deepest, _NODE)
    untried = np.empty(deepest * MAX_MOVES, np.int64)

    # The root is at depth 1, and has only `move` to try.
    depth = 1
    untried[0] = move
    path[0].untried_end = 0
    path[1].untried_end = 1
    path[1].hands[_OWN], path[1].hands[_OTHER] = own, other
    write_table(path[1].table, table)

    for _ in range(nodes):
        node = path[depth]
        table = read_table(node.table)
        side = int(table.seat != own_seat)
        if node.untried_end > path[depth - 1].untried_end:
            end = node.untried_end = node.untried_end - 1
            move = int(untried[end])  # from the end, so the largest plays come first
            passes_a_lead = not (move or table.top)
            table, effects, _, _ = step(table, int(node.hands[side]), move, rules)
            if effects.fouls or (passes_a_lead and side == prover):
                continue
            if in_play(table):
                depth += 1
                child = path[depth]
                _fill_child(child, node, side, move, table)
                hand = int(child.hands[int(table.seat != own_seat)])
                child.untried_end = end + list_moves(hand, table, rules, untried[end:])
                continue
            own_wins = side == _OWN  # the side that moved has gone out
        else:
            own_wins = side == _OTHER  # every move of the side in turn has failed
        depth = _back_up(path, depth, own_seat, own_wins)
        if not depth:
            return WINS if own_wins else LOSES
    return UNKNOWN
