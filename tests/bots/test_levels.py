import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.game.game import history_of


def win_rate(player):
    return ds.simulate([player, *["tips"] * 3], 4000, seed=1).summary()["win_rate"][0]


def test_levels_rise_in_even_steps_from_below_greedy_to_expert():
    rates = np.array([win_rate(f"expert,level={level}") for level in range(1, 11)])
    assert rates[0] < 0.1 < win_rate("greedy")
    assert rates[-1] == win_rate("expert")
    assert np.abs(rates - np.linspace(rates[0], rates[-1], 10)).max() < 0.025


def test_the_lowest_level_slips_only_to_one_of_its_four_best_and_never_fouls():
    game, places = ds.Game(2, rules="japanese", hands=8), []
    while not game.over:
        view, moves, move = game.view(), history_of(game).state.legal(), game.ask("expert,level=1")
        if not view.to_give:
            scores = ds.move_scores(view, moves)
            own = scores[game.legal_moves().index(move)]
            assert own > -1000  # as a needless foul would get
            places.append(len({*scores[scores > own]}))
        game.play(move)
    assert {*places} == {0, 1, 2, 3}


@pytest.mark.parametrize("level", [0, 11, 2.5])
def test_there_are_ten_levels(level):
    with pytest.raises(ds.InputError, match="level"):
        ds.expert.with_parameters(level=level)
