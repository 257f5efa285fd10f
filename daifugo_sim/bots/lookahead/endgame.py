"""Solving a hand exactly once two players are left, each of whom can tell the other's cards."""

import numpy as np

from daifugo_sim.core.advance import Step, step
from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.choices import as_listed, choice_due, move_cards
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import Move, cards, room_for_moves, size
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import Table, in_play, is_drawn, read_table, write_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records, record_type

LOSES, WINS, UNKNOWN = 0, 1, -1

_OWN, _OTHER = range(2)  # the sides: the seat whose move is in question, and its rival

_NODE = record_type(
    "untried_end",  # where its untried moves end on their stack. They start where its parent's end
    hands=(np.int64, MAX_SEATS),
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
def _make(child: Record, parent: Record, table: Table, move: Move, rules: Masks) -> Step:
    """Fill in the `child` to which a move or a choice leads from its `parent`, with its `table`."""
    emptied = 0
    for seat in range(MAX_SEATS):
        child.hands[seat] = parent.hands[seat]
    hand = int(parent.hands[table.seat])
    if table.owed:
        choice = choice_due(table, rules)
        emptied = move_cards(child.hands, choice, as_listed(move, choice.kind))
    else:
        child.hands[table.seat] = subtract(hand, cards(move))
    result = step(table, hand, move, rules, emptied)
    write_table(child.table, result.table)
    return result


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
    held = size(own) + size(other)
    deepest = (30 if has_choices(rules) else 4) * held + 6  # the turns that a card can bring
    path = np.empty(deepest, _NODE)
    room = room_for_moves(held if rules.give else max(size(own), size(other)))
    untried = np.empty(2 * (held + 1) * room, np.int64)

    # The root is at depth 1, and has only `move` to try.
    depth = 1
    untried[0] = move
    path[0].untried_end = 0
    path[1].untried_end = 1
    path[1].hands[:] = other
    path[1].hands[own_seat] = own
    write_table(path[1].table, table)

    for _ in range(nodes):
        node = path[depth]
        table = read_table(node.table)
        side = int(table.seat != own_seat)
        if node.untried_end > path[depth - 1].untried_end:
            end = node.untried_end = node.untried_end - 1
            move = int(untried[end])  # from the end, so the largest plays come first
            passes_a_lead = not (move or table.top)
            table, effects, _, _ = _make(path[depth + 1], node, table, move, rules)
            if effects.fouls or (passes_a_lead and side == prover):
                continue
            if in_play(table):
                depth += 1
                child = path[depth]
                hand = int(child.hands[table.seat])
                if end + room > len(untried):
                    return UNKNOWN
                child.untried_end = end + list_moves(hand, table, rules, untried[end:])
                continue
            # The side that moved has gone out, unless its bomb has put the other out.
            own_wins = (side == _OWN) == (effects.goes_out != 0 or is_drawn(table))
        else:
            own_wins = side == _OTHER  # every move of the side in turn has failed
        depth = _back_up(path, depth, own_seat, own_wins)
        if not depth:
            return WINS if own_wins else LOSES
    return UNKNOWN
