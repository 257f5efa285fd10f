"""What a play does under the rules in force, in the forms that the built-ins need."""

import numpy as np
from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.helpers.consequences import (
    can_choose,
    can_foul,
    has_own_rules,
    overturns_revolution,
)
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.separate import separate_jitable

REAL = ds.JOKER - 1  # every card but the jokers: four bits for each rank
CLUBS = REAL // 15  # the first bit of each rank


@jitable
def holding(cards: int, least: int) -> int:
    """The clubs of the ranks of which there are at least `least` real cards."""
    # Count the bits of every rank at once: in twos, and then in fours.
    pairs = (cards & REAL) - ((cards >> 1) & (CLUBS * 0b0101))
    counts = (pairs & (CLUBS * 0b0011)) + ((pairs >> 2) & (CLUBS * 0b0011))
    return ((counts + CLUBS * (8 - least)) >> 3) & CLUBS  # enough carries into a rank's top bit


@jitable
def acting(view: ds.View, move: int) -> int:
    """Cards with the ranks that take effect in a move, which may be in lanes."""
    if view.rules.uecda:  # a sequence's joker acts too
        run = CLUBS & ((1 << 4 * ds.size(move)) - 1)  # as if it began at the 3
        run = (run << (4 * ds.rank(move) + 4)) >> 4  # the rank may be -1
        return where(ds.is_sequence(move), run, move)
    return where(ds.is_sequence(move) & view.rules.quiet_sequences, 0, move)


@jitable
def revolts_by_options(view: ds.View, move: int) -> bool:
    """Whether the options make a move a revolution. It may be in lanes."""
    is_long = ds.is_sequence(move) & (ds.size(move) >= (view.rules.sequence_revolution or 99))
    return is_long | (ds.is_revolution(move) & (not view.rules.no_revolution))


@jitable
def revolts(view: ds.View, move: int) -> bool:
    """Whether a move, made now, is a revolution."""
    if has_own_rules(view) and overturns_revolution(view, move):
        return not revolts_by_options(view, move)
    return revolts_by_options(view, move)


@separate_jitable(VIEW, types.int64[::1], types.int64[::1])
def _keep_cleanest(view: ds.View, moves: ds.Moves, kept: ds.Moves) -> int:
    """Put in `kept` the moves that are furthest from a foul, and say how many they are."""
    count, least = 0, 3
    for move in moves:
        # 3 for a foul, 2 for a play that leaves only fouls, 1 for a pass that does, and else 0.
        risk = 3 * ds.fouls(view, move) + (1 + (move != ds.PASS)) * ds.leaves_foul(view, move)
        if can_choose(view) and not risk and ds.sheds(view, move) == ds.size(view.hand):
            kept[0] = move
            return 1
        if risk <= least:
            count = count * (risk == least) + 1  # a lower risk starts the list again
            least = risk
            kept[count - 1] = move
    return count


@jitable
def cleanest(view: ds.View, moves: ds.Moves) -> ds.Moves:
    """The moves that are furthest from a foul, and no pass on a lead.

    With only fouling cards it is best to wait, as a rival may foul first or turn the order. A play
    whose choices take all the cards that are left goes out with no foul, so it stands alone.
    """
    if view.rules.uecda:
        may_pass_a_lead = len(moves) > 1 and view.table == moves[0] == ds.PASS
        return moves[int(may_pass_a_lead) :]
    if not (can_foul(view) or can_choose(view)):
        return moves
    kept = np.empty_like(moves)
    return kept[: _keep_cleanest(view, moves, kept)]
