"""Rollouts from copies of a game, and what a game lends to the strategies that it asks."""

import pickle
import random

import numpy as np
import pytest

import daifugo_sim as ds


@ds.strategy(jit=False)
def dicer(view, moves):
    return random.choice(moves)


def rollout(game, strategy="random"):
    while not game.over:
        game.play(game.ask(strategy))
    return game


def turns_of(game):
    return str([hand["turns"] for hand in game.to_record()["hands"]])


@pytest.mark.parametrize(
    "strategy", ["random", dicer, ds.strategy(jit=True)(dicer.definition.plays)]
)
def test_each_seed_gives_a_copy_its_own_luck(strategy):
    game = ds.Game(1, hands=1)
    for _ in range(12):
        game.play(game.ask(strategy))
    played = [turns_of(rollout(game.copy(seed), strategy)) for seed in [*range(8)] * 2]
    assert (len({*played}), played[:8]) == (8, played[8:])
    assert len(game.view().turns) == 12


def test_with_no_seed_it_has_the_same_luck():
    game = ds.Game(1, hands=1)
    assert turns_of(rollout(game.copy())) == turns_of(rollout(game))


@pytest.mark.parametrize("rules", [None, "uecda"])
def test_a_seed_keeps_the_past_and_deals_the_future(rules):
    whole = rollout(ds.Game(1, rules=rules, hands=3))
    game = ds.Game.from_record(whole.to_record()).at(2, 9)
    twin = game.copy(seed=5)
    assert (twin.seed, twin.held) == (5, game.held)
    assert twin.to_record()["hands"] == game.to_record()["hands"]
    again = pickle.loads(pickle.dumps(twin))
    twin.undo()
    twin.play(game.to_record()["hands"][1]["turns"][-1][1])
    record = rollout(twin).to_record()
    assert record == rollout(again).to_record()
    assert ds.verify(record)
    assert "seed" not in record  # which would not give these deals
    assert {*record["hands"][2]["deal"]}.isdisjoint(whole.to_record()["hands"][2]["deal"])


def test_asking_leaves_the_users_own_generators_alone():
    game, before = ds.Game(1), (random.getstate(), np.random.get_state()[1].tolist())
    game.ask(dicer)
    dicer(game.view(), [ds.parse_move(each) for each in game.legal_moves()])
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@ds.strategy(jit=False)
def counting(view, moves):
    view.memory[0] += view.to_give == 0
    return moves[view.memory[0] % len(moves)]


def test_a_strategy_has_its_notes_at_any_turn_of_a_replay():
    whole = ds.replay([counting] * 4, seed=1, hands=2)
    for game in (whole.at(1, 30), pickle.loads(pickle.dumps(whole.at(2, 10)))):
        assert rollout(game, counting).to_record() == whole.to_record()
