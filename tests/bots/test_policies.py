import random

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.game.game import history_of
from tests.bots.test_lookahead import games_under_way, true_world

CHOICES = "give=57+discard=T+bomb=Q+blind=2+fallen-millionaire"


def last(view, moves):
    return moves[-1]


@ds.strategy(give_back=last)
def nth(view, moves, place=1, offset=0):
    return moves[min(place, len(moves) - 1)] + offset


def positions(rules, every=60):
    for number, game in enumerate(games_under_way([rules], every=1)):
        if number % (every // 10 if game.view().to_give else every) == 0:
            yield game, history_of(game).state.legal()[:3]


@pytest.mark.parametrize("policy", [ds.tips, nth.with_parameters(place=2)], ids=["tips", "own"])
def test_a_playout_is_the_game_that_the_policy_would_play(policy):
    for game, moves in positions(CHOICES):
        points = ds.play_out(game.view(), true_world(game), moves, policy=policy)
        (twin := game.copy()).play(int(moves[-1]))
        while not twin.over and twin.view().hand_number == game.view().hand_number:
            twin.play(twin.ask(policy))
        assert points[0, -1].tolist() == np.subtract(twin.points, game.points).tolist()


def test_experts_own_playouts_are_those_of_a_state():
    nearly_expert = ds.expert.with_parameters(patience=1e-12)
    for game, moves in positions(CHOICES, every=30):
        view = game.view()
        worlds, before = ds.sample_worlds(view, 4), bytes(view)
        points = ds.play_out(view, worlds, moves, policy=ds.expert)
        assert bytes(view) == before  # they draw no random number, as a state would
        assert (points == ds.play_out(view, worlds, moves, policy=nearly_expert)).all()


def test_random_playouts_differ_but_the_seed_fixes_them():
    def playouts(policy):
        game = ds.Game(1)
        view, worlds = game.view(), true_world(game).repeat(4, axis=0)
        moves = history_of(game).state.legal()[[0, 0]]
        return np.array([ds.play_out(view, worlds, moves, policy) for _ in range(2)])

    points = playouts(ds.random)
    assert all(np.ptp(points, axis).any() for axis in range(3))
    assert (points == playouts(ds.random)).all()
    in_python = ds.strategy(jit=False)(lambda view, moves: ds.random(view, moves))
    assert (points == playouts(in_python)).all()


@ds.strategy(jit=True)
def fickle(view, moves):
    return moves[random.randrange(len(moves))]


def planner(view, moves, place=2):
    worlds, tried = ds.sample_worlds(view, 2), moves[:2]
    policy = fickle if view.seat % 2 else nth.with_parameters(place=place)
    points = ds.play_out(view, worlds, tried, policy=policy)
    points += ds.play_out(view, worlds, tried, ds.expert if view.seat else ds.greedy)
    digest = points[:, :, view.seat].sum() + np.argmin(ds.move_scores(view, moves))
    return moves[digest % len(moves)]


def test_a_compiled_strategy_plays_out_as_python_does():
    compiled, plain = (
        ds.simulate([ds.strategy(jit=jit)(planner)] * 4, 1, seed=1, hands=1, seats="fixed")
        for jit in (True, False)
    )
    assert compiled.turns.equals(plain.turns)


def test_what_is_no_strategy_and_an_illegal_move_are_refused():
    game, moves = next(positions("standard"))
    view, worlds = game.view(), true_world(game)
    for policy in ("greedy", last, 3):
        with pytest.raises(TypeError, match=r"must be a strategy.*@ds\.strategy"):
            ds.play_out(view, worlds, moves, policy=policy)
    with pytest.raises(ds.IllegalMoveError, match=r"policy of play_out.*has these moves: pass"):
        ds.play_out(view, worlds, moves, policy=nth.with_parameters(offset=-1 << 40))
    with pytest.raises(ValueError, match="legal moves"):
        ds.play_out(view, worlds, [ds.PASS], policy=ds.random)
    with pytest.raises(ds.InputError, match="world"):
        ds.play_out(view, worlds[:, ::-1], moves, policy=ds.random)
