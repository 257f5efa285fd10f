"""The turns that the lanes cannot list from their masks, which the scalar loop's code decides.

They are a called strategy's choices in mid-hand, its moves from a hand that has outgrown a lane's
list, and anyone's move in a position that `meets_exception`. Most rules never compile this.
"""

from numba import types

from daifugo_sim.core.choices import as_listed, kind_due
from daifugo_sim.core.match.deciding import decide_move
from daifugo_sim.core.match.phases import Phase, expect, expect_turn
from daifugo_sim.core.plays import play_of
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.loops.lanes.records import catch_up, table_in
from daifugo_sim.loops.lanes.workspace import CODE, RANKS, RING, WORKSPACE_TYPE


@separate_kernel(WORKSPACE_TYPE, types.int64)
def decide_irregular(work: Record, asked: int) -> int:
    """Put the moves of these lanes in this turn's rows, and say whether all were legal."""
    rows, rules = work.turns[work.clock & RING], work.lanes[0].match.seen.rules
    for index in members_of(asked):
        lane, table = work.lanes[index], table_in(work, index, rules)
        catch_up(work, index, rules)
        expect_turn(lane.match.seen, table)
        move = decide_move(lane.match, table, lane.seated, work.offer, rules)
        if move < 0:
            return False
        expect(lane.match.seen, Phase.PLAY.value, 0)  # as the regular turns take it to be
        play = play_of(as_listed(move, kind_due(table.owed)) if table.owed else move)
        rows[RANKS, index], rows[CODE, index] = play.ranks, play.code
    return True
