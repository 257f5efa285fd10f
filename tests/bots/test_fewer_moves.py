import pytest

import daifugo_sim as ds
from daifugo_sim.game.game import history_of


@pytest.mark.parametrize("name", ["random", "greedy", "tips", "expert", "search"])
def test_a_gift_is_one_of_those_offered(name):
    game = ds.replay(["greedy"] * 4, seed=1).at(2, 1)
    game.undo()
    gifts = history_of(game).state.legal()
    for offered in (gifts, gifts[-3:]):
        assert ds.get_strategy(name)(game.view(), offered) in offered


def test_tips_weighs_every_play_when_the_pass_is_ruled_out():
    game = ds.Game.from_position(["3d 4d 6h 9c 2c", "3c 5h", "6c", "7c"], table="5s")
    moves = history_of(game).state.legal()
    assert ds.tips(game.view(), moves[1:]) == ds.tips(game.view(), moves) == ds.parse_move("6h")
