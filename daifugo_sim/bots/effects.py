"""What a play does at this table, in the forms that the built-ins weigh."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.helpers.consequences import can_foul
from daifugo_sim.jit.compiling import jitable

REAL = ds.JOKER - 1
CLUBS = REAL // 15


@jitable
def holding(cards: int, least: int) -> int:
    """The clubs of the ranks of which there are at least `least` real cards."""
    pairs = (cards & REAL) - (cards >> 1 & CLUBS * 5)
    counts = (pairs & CLUBS * 3) + (pairs >> 2 & CLUBS * 3)
    return (counts + CLUBS * (8 - least)) >> 3 & CLUBS


@jitable
def acting(view: ds.View, move: int) -> int:
    """The cards of a move that have the effects of their ranks."""
    if view.rules.uecda and ds.is_sequence(move):  # its joker acts too
        return (ds.suits(move) * CLUBS & (1 << 4 * ds.size(move)) - 1) << 4 * ds.rank(move) + 4 >> 4
    return 0 if view.rules.quiet_sequences and ds.is_sequence(move) else move


@jitable
def revolts(view: ds.View, move: int) -> bool:
    """Whether a move is a revolution."""
    if view.rules.sequence_revolution and ds.is_sequence(move):
        return ds.size(move) >= view.rules.sequence_revolution
    return ds.is_revolution(move) and not view.rules.no_revolution


@jitable
def cleanest(view: ds.View, moves: ds.Moves) -> ds.Moves:
    """The moves that are furthest from a foul, and no pass on a lead.

    With only fouling cards it is best to wait, as a rival may foul first or turn the order.
    """
    if view.rules.uecda:
        return moves[int(len(moves) > 1 and view.table == moves[0] == ds.PASS) :]
    if not can_foul(view):
        return moves
    kept, count, least = np.empty_like(moves), 0, 3
    for move in moves:
        risk = 3 * ds.fouls(view, move) + (1 + (move != ds.PASS)) * ds.leaves_foul(view, move)
        if risk <= least:
            count, least = count * (risk == least) + 1, risk
            kept[count - 1] = move
    return kept[:count]
