import collections

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.game.game import history_of


def scored(game):
    scores = ds.move_scores(game.view(), history_of(game).state.legal())
    return dict(zip(game.legal_moves(), scores.tolist(), strict=True))


def test_the_first_highest_score_is_0_and_is_for_experts_move():
    tasks = collections.Counter()
    for rules in (
        "standard",
        "uecda",
        "japanese+players=6",
        "give=7+discard=T+bomb=Q+exchange=3,2",
    ):
        game = ds.Game(1, rules=rules, hands=3)
        while not game.over:
            view, moves = game.view(), history_of(game).state.legal()
            scores, move = ds.move_scores(view, moves), ds.expert(view, moves)
            assert (scores.max(), moves[np.argmax(scores)]) == (0, move)
            assert scores.min() >= -1000
            tasks[view.task, view.to_give] += len(set(scores)) > 2
            game.play(move)
    assert len(+tasks) == 7


def test_suits_that_do_not_matter_change_no_score():
    hands = ["3c 3d 9c 9h Kd", "4d 2c", "5h 2d", "6s 2h"]
    scores = scored(ds.Game.from_position(hands))
    assert scores["3c"] == scores["3d"] != scores["9c"] == scores["9h"] > -1000


def test_gifts_that_differ_only_in_such_suits_score_alike():
    game = ds.replay(["greedy"] * 4, seed=1, rules="no-sequences").at(2, 0)
    by_ranks = collections.defaultdict(list)
    for gift, score in scored(game).items():
        by_ranks[tuple(ds.rank_counts(ds.parse_cards(gift.removeprefix("give "))))].append(score)
    assert all(len(set(scores)) == 1 for scores in by_ranks.values())
    assert any(len(scores) > 1 and scores[0] > -1000 for scores in by_ranks.values())


def test_a_needless_foul_and_the_moves_beside_a_finish_are_ruled_out():
    rivals = ["4d 9c", "5h 9d", "6s 9h"]
    assert scored(ds.Game.from_position(["Kc Kd", *rivals])) == {
        "Kc": -1000,
        "Kd": -1000,
        "Kc Kd": 0,
    }
    game = ds.Game.from_position(["2c", *rivals], table="7c", rules="foul-two")
    assert scored(game) == {"pass": 0, "2c": -1000}


def test_any_legal_moves_are_scored_in_their_order_and_no_others():
    game = ds.Game.from_position(["3c 7d 9h Kd", "4d 2c", "5h 2d", "6s 2h"])
    view, moves = game.view(), history_of(game).state.legal()
    assert (ds.move_scores(view, list(moves[::-1])) == ds.move_scores(view, moves)[::-1]).all()
    assert ds.move_scores(view, moves[-1:]).tolist() == [0]
    assert ds.move_scores(view, []).shape == (0,)
    with pytest.raises(ValueError, match="legal moves"):
        ds.move_scores(view, [ds.parse_move("4d")])
