"""What trainers ask for: self-play, a plain environment, and Gymnasium's ways to reset."""

import functools

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

import daifugo_sim as ds
from daifugo_sim.env import self_play_env, single_env, vector_env
from tests.env.tables import OTHERS, RELEASED


def last_legal(env):
    return env.legal_actions().max(axis=1)


def play_to_a_choice(referee):
    while not referee.match.over and len(moves := referee.match.legal_moves()) == 1:
        referee.match.play(moves[0])


@pytest.mark.parametrize(("seed", "table"), list(enumerate(RELEASED + OTHERS)))
def test_self_play_has_the_references_seats_masks_and_rewards(referee_of, seed, table):
    reward, random = ["points", "win"][seed % 2], np.random.default_rng(seed)
    env = self_play_env(1, rules=table, hands=2, reward=reward)
    referee, seats = referee_of(seed, 0, env.spaces.rules, 2), range(env.spaces.rules.players)
    (seen, info), paid = env.reset(seed=seed), 0
    play_to_a_choice(referee)
    while not referee.match.over:
        assert info["seat"].tolist() == [referee.match.seat]
        assert seen[0, env.spaces.fields["points"].start] == referee.match.points[info["seat"][0]]
        referee.check(mask := env.action_masks()[0])
        referee.act(action := random.choice(mask.nonzero()[0]))
        play_to_a_choice(referee)
        seen, rewards, ended, _, info = env.step([action])
        assert env.reward_space.contains(rewards)
        paid = paid + rewards[0]
        assert paid.tolist() == [referee.earned(seat, reward) for seat in seats]
        assert ended[0] == referee.match.over


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_list_of_seeds_gives_what_gymnasium_makes_of_single_environments(mode):
    terms = {"opponents": "random", "rules": "tycoon", "hands": 2}
    ours = vector_env(3, **terms, autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: single_env(**terms)] * 3, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] == ours.autoreset_mode == mode
    np.testing.assert_array_equal(ours.reset(seed=[5, 9, 2])[0], theirs.reset(seed=[5, 9, 2])[0])
    endings = 0
    for _ in range(80):
        np.testing.assert_array_equal(ours.action_masks(), theirs.call("action_masks"))
        actions = last_legal(ours)
        got, expected = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got[:4], expected[:4])
        assert got[4].keys() == expected[4].keys()
        for game in got[2].nonzero()[0] if got[4] else ():
            np.testing.assert_equal(got[4]["final_obs"][game], expected[4]["final_obs"][game])
        endings += got[2].sum()
    assert endings >= 6


def test_without_autoreset_a_game_stays_ended_until_its_mask_resets_it():
    env = vector_env(3, hands=1, autoreset_mode="Disabled")
    env.reset(seed=1)
    while not (step := env.step(last_legal(env)))[2].any():
        pass
    mask = step[2]
    assert not mask.all()
    seen, rewards, ended, _, _ = env.step(last_legal(env))
    assert ended[mask].all()
    assert not rewards[mask].any()
    after = env.reset(options={"reset_mask": mask})[0]
    np.testing.assert_array_equal(after[~mask], seen[~mask])
    np.testing.assert_array_equal(after[mask], vector_env(6, hands=1).reset(seed=1)[0][3:][mask])


def test_a_seed_of_none_in_a_list_goes_on_to_the_next_match():
    env, one = vector_env(2), single_env()
    env.reset(seed=[3, 4])
    first, second = one.reset(seed=4)[0], one.reset()[0]
    np.testing.assert_array_equal(env.reset(seed=[4, None])[0], [first, second])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"seed": [1]}, "one seed or 2, not 1"),
        ({"seed": [1, -1]}, "seed must be"),
        ({"options": {"reset_mask": [1, 0]}}, "2 booleans"),
        ({"options": {"reset_mask": [True]}}, "2 booleans"),
    ],
)
def test_a_bad_reset_changes_nothing(arguments, words):
    env = vector_env(2)
    env.reset(seed=1)
    with pytest.raises(ds.InputError, match=words):
        env.reset(**arguments)
    np.testing.assert_array_equal(env.reset()[0], vector_env(4).reset(seed=1)[0][2:])


def test_a_mask_cannot_make_the_first_reset():
    with pytest.raises(ResetNeeded):
        vector_env(2).reset(options={"reset_mask": np.array([True, False])})


def test_a_single_environment_refuses_bad_steps():
    env = single_env(hands=1)
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=1)
    with pytest.raises(ds.InputError, match="one whole number"):
        env.step(1.0)
    with pytest.raises(ds.IllegalMoveError):
        env.step(env.action_masks().argmin())
    while not env.step(env.action_masks().nonzero()[0][-1])[2]:
        pass
    with pytest.raises(ResetNeeded, match="match is over"):
        env.step(0)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_self_play_gives_each_episodes_totals(mode):
    env = self_play_env(5, hands=2, autoreset_mode=mode)
    env.reset(seed=1)
    totals, lengths, resting, episodes = np.zeros((5, 4)), np.zeros(5), np.zeros(5, bool), 0
    for _ in range(250):
        _, rewards, terminated, _, info = env.step(last_legal(env))
        totals, lengths, ended = totals + rewards, lengths + ~resting, terminated & ~resting
        assert (info.get("_episode", False) == ended).all()
        for game in np.flatnonzero(ended):
            assert info["episode"]["r"][game].tolist() == totals[game].tolist()
            assert (info["episode"]["l"][game], totals[game].sum()) == (lengths[game], 12)
            totals[game], lengths[game], episodes = 0, 0, episodes + 1
        resting = terminated & (mode != "SameStep")
    assert episodes >= 5


def test_the_wrappers_that_the_docs_name_work():
    some = [wrappers.NormalizeObservation, wrappers.DictInfoToList]
    rewarding = [wrappers.RecordEpisodeStatistics, wrappers.NormalizeReward]
    doubling = functools.partial(wrappers.TransformReward, func=lambda rewards: 2 * rewards)
    for make, kinds in [
        (vector_env, [*some, *rewarding, doubling]),
        (self_play_env, [*some, doubling]),
    ]:
        for kind in kinds:
            env = kind(make(3, hands=1))
            env.reset(seed=1)
            assert sum(env.step(last_legal(env.unwrapped))[1].sum() for _ in range(80)) > 0


def test_gymnasium_can_make_them_with_a_render_mode_of_none():
    spec = gymnasium.envs.registration.EnvSpec(
        "Daifugo-v0", single_env, vector_entry_point=vector_env
    )
    assert gymnasium.make(spec, render_mode=None).reset(seed=1)[0].shape == (307,)
    assert gymnasium.make_vec(spec, 2, render_mode=None).reset(seed=1)[0].shape == (2, 307)
    with pytest.raises(ds.InputError, match="Only aec_env renders"):
        self_play_env(2, render_mode="human")
