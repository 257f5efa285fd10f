"""Games that wait together: their short cut through the lanes, their memory and their actions."""

import gc

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.env import Spaces
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar import parallel
from daifugo_sim.loops.scalar.parallel import CALLER, Games
from daifugo_sim.loops.scalar.stepping import OVER
from daifugo_sim.notation.setup import setup_from
from tests.env.tables import OTHERS


def games_at(table, count, seed=4):
    """The caller against `greedy` and `random`, in seats that differ from game to game."""
    plan = Plan(
        tuple(map(ds.get_strategy, ["greedy", "random"])), setup_from(seed, table, 2, "shuffled")
    )
    lineups = np.array([[CALLER, 0, 1, 0, 0, 1], [1, 0, CALLER, CALLER, 1, 0]])
    return Games(plan, lineups[:, : Spaces(table).rules.players].copy(), count)


@pytest.mark.parametrize("table", ["standard", "jack-back+suit-lock+fallen-millionaire", *OTHERS])
def test_the_lanes_leave_each_game_as_the_loop_would(table):
    count = 300 if table == "standard" else 50  # more than go at a time, or than there are lanes
    ours, theirs = games_at(table, count), games_at(table, count)
    theirs._shared["rivals"] = 0
    for games in (ours, theirs):
        games.begin(0)
    while len(which := np.flatnonzero(theirs.waits["asked"] != OVER)):
        actions = theirs.legal(which).max(axis=1)
        assert np.array_equal(ours.legal(which), theirs.legal(which))
        assert np.array_equal(ours.observe(which)[0], theirs.observe(which)[0])
        for games in (ours, theirs):
            games.act(which, actions)
    assert np.array_equal(ours.records.view(np.uint8), theirs.records.view(np.uint8))
    assert ours._shared["lanes"]["turns"].any()


def test_closed_games_leave_their_memory_to_their_own_plan_while_it_lives():
    first = games_at("standard", 8)
    first.close()
    assert not np.shares_memory(first.records, games_at("standard", 8, seed=5).records)
    second, third = (Games(first.plan, first._lineups, 4) for _ in range(2))
    assert np.shares_memory(first.records, second.records)
    assert not np.shares_memory(first.records, third.records)
    second.close()
    assert len(Games(first.plan, first._lineups, 8).records) == 8
    third.close()
    del first, second, third
    gc.collect()
    assert not parallel._spare


def test_only_a_listed_action_is_legal():
    games, which = games_at("standard", 1), np.zeros(1, np.int64)
    games._listed[0, :50], games.waits["choices"] = np.arange(50), 40
    tried = [-1, 0, 33, 39, 40, 45, 50, 2**16 + 5, 5 - 2**16]
    legal = [each for each in tried if games.first_illegal(which, np.array([each])) is None]
    assert legal == [0, 33, 39]
