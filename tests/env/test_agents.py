import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import daifugo_sim as ds
from daifugo_sim.env import ACTIONS, OBSERVATION, aec_env, observe, parse_action
from tests.env.tables import OTHERS, RELEASED


def legal_actions(env):
    return env.last()[0]["action_mask"].nonzero()[0]


def state_of(env):
    seen = [[part.tolist() for part in env.observe(agent).values()] for agent in env.agents]
    return seen, env.agent_selection, env.last()[1:], dict(env.rewards)


def play_until(env, to_give):
    while env.last()[0]["observation"][OBSERVATION["to_give"]] != to_give:
        env.step(legal_actions(env)[-1])


# PettingZoo spares only its own games, by name, this advice on observations with masks.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.parametrize(
    "options",
    [{}, {"hands": 1, "reward": "win", "render_mode": "ansi"}, {"rules": "president+players=5"}],
)
def test_pettingzoos_own_checks(options):
    api_test(aec_env(**options), num_cycles=200)
    seed_test(lambda: aec_env(**options), num_cycles=100)


@pytest.mark.parametrize(("seed", "table"), list(enumerate(RELEASED + OTHERS)))
def test_masks_turns_and_rewards_are_the_references(referee_of, seed, table):
    reward, random = ["points", "win"][seed % 2], np.random.default_rng(seed)
    env = aec_env(rules=table, hands=3, reward=reward)
    env.reset(seed=seed)
    referee, paid = referee_of(seed, 0, env.spaces.rules, 3), [0] * env.num_agents
    for agent in env.agent_iter():
        seen, gain, ended, truncated, _ = env.last()
        seat = int(agent[-1])
        paid[seat] += gain
        assert paid[seat] == referee.earned(seat, reward)
        assert (ended, truncated) == (referee.match.over, False)
        assert env.observation_space(agent).contains(seen)
        referee.check(seen["action_mask"])
        action = None
        if not ended:
            assert seat == referee.match.seat
            referee.act(action := random.choice(seen["action_mask"].nonzero()[0]))
        env.step(action)
    in_a_hand = 15 if table == "uecda" else sum(range(len(paid)))
    assert sum(paid) == pytest.approx(3 * in_a_hand if reward == "points" else 1)


def test_others_see_their_view_alone_while_a_gift_is_chosen():
    env = aec_env()
    env.reset(seed=1)
    play_until(env, to_give=2)
    env.step(legal_actions(env)[0])
    for seat, agent in enumerate(env.agents):
        if agent != env.agent_selection:
            seen = env.observe(agent)
            assert np.array_equal(seen["observation"], observe(env.unwrapped.game.view(seat)))
            assert not seen["action_mask"].any()


def test_both_jokers_can_be_given_back_one_at_a_time():
    env = aec_env(rules="jokers=2+players=3", hands=50)
    env.reset(seed=1)
    joker, fields = env.spaces.parse_action("JK"), env.spaces.fields

    def jokers(agent, *names):
        return [env.observe(agent)["observation"][fields[name]][-1] for name in names]

    while not env.unwrapped.game.view().to_give or jokers(env.agent_selection, "hand") != [2]:
        env.step(legal_actions(env)[-1])
    giver, taker = env.agent_selection, env.agents[env.unwrapped.game.view().titles.index(2)]
    for left in (1, 0):
        assert joker in legal_actions(env)
        env.step(joker)
        assert jokers(giver, "hand", "gave") == [left, 2 - left]
    assert jokers(taker, "hand", "received") == [2, 2]


def test_a_number_from_the_standard_table_gets_a_hint_where_it_means_another_move():
    for table, is_hinted in [("president", True), ("japanese", False), ("standard", False)]:
        env = aec_env(rules=table)
        env.reset(seed=1)
        with pytest.raises(ds.InputError) as caught:
            env.step(parse_action("3c 3d 3h 3s"))
        assert ("its own way" in str(getattr(caught.value, "__notes__", ""))) == is_hinted


def test_resets_go_through_a_seeds_matches_and_keep_the_rules():
    env, rules = aec_env(rules="suit-lock", hands=2), ds.Rules(suit_lock=True)
    for seed, match in [(5, 0), (None, 1), (None, 2), (5, 0)]:
        env.reset(seed=seed)
        expected = ds.Game(5, match=match, seats="fixed", rules=rules, hands=2)
        assert np.array_equal(env.last()[0]["observation"], observe(expected.view()))
        play_until(env, to_give=2)
        env.step(legal_actions(env)[0])  # half a gift, which the reset must forget


@pytest.mark.parametrize("to_give", [0, 2, 1])
def test_an_illegal_action_raises_and_changes_nothing(to_give):
    env = aec_env()
    env.reset(seed=2)
    play_until(env, to_give)
    before = state_of(env)
    for action in np.setdiff1d(np.arange(400), legal_actions(env)):
        with pytest.raises(ds.IllegalMoveError):
            env.step(action)
    for action in (-1, len(ACTIONS), None, 1.5, "3c", np.array([1, 2])):
        with pytest.raises((ds.InputError, TypeError), match="action must be"):
            env.step(action)
    assert state_of(env) == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("table", ["standard", "tycoon+players=6"])
def test_a_copy_goes_its_own_way(duplicate, table):
    env = aec_env(rules=table)
    env.reset(seed=3)
    before, twin = state_of(env), duplicate(env)
    twin.step(np.array(parse_action("3d")))
    assert state_of(env) == before
    env.step(parse_action("3d"))
    assert state_of(env) == state_of(twin) != before


def test_rendering(capsys):
    envs = [aec_env(render_mode=mode) for mode in (None, "ansi", "human")]
    for env in envs:
        env.reset(seed=4)
        env.step(parse_action("3d"))
    assert envs[0].render() is None
    assert capsys.readouterr().out == f"{envs[1].render()}\n" == f"{envs[0].unwrapped.game}\n"


@pytest.mark.parametrize(
    "options", [{"rules": "jack"}, {"hands": 0}, {"reward": "wins"}, {"render_mode": "rgb_array"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ds.InputError, match=next(iter(options))[:4]):
        aec_env(**options)
