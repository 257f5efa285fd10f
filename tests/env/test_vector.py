import copy

import cloudpickle
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.wrappers import vector as wrappers

import daifugo_sim as ds
from daifugo_sim.env import ACTIONS, OBSERVATION, action_of, observe, parse_action, vector_env
from daifugo_sim.loops.scalar import stepping
from tests.env.tables import OTHERS, RELEASED

TO_GIVE = OBSERVATION["to_give"].start


def _moody(view, moves, fault=0):
    """It plays by the environments' own functions, or fails in hand 2."""
    if view.hand_number == 2 and fault == 1:
        raise ValueError("no more")
    if view.hand_number == 2 and fault == 2:
        return ds.PASS
    return moves[
        (observe(view).sum() + action_of(moves[-1], view) + action_of(ds.PASS)) % len(moves)
    ]


moody = ds.strategy(_moody)


def last_legal(env):
    masks = env.unwrapped.action_masks()
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def history(env, steps):
    return [[part.tolist() for part in env.step(last_legal(env))[:4]] for _ in range(steps)]


def play_to_learner(referee):
    match = referee.match
    while not match.over and (match.seat != 0 or len(match.legal_moves()) == 1):
        match.play(match.greedy())
    return referee


@pytest.mark.parametrize(("seed", "table"), list(enumerate(RELEASED + OTHERS)))
def test_masks_rewards_and_autoreset_are_the_references(referee_of, seed, table):
    reward, random = ["points", "win"][seed % 2], np.random.default_rng(seed)
    hands, episodes = (3, 2) if table in RELEASED else (2, 1)
    env = vector_env(3, rules=table, hands=hands, reward=reward)
    numbers, rules, fields = [0, 1, 2], env.spaces.rules, env.spaces.fields
    referees = [play_to_learner(referee_of(seed, number, rules, hands)) for number in numbers]
    seen, _ = env.reset(seed=seed)
    while min(numbers) < 3 * episodes:
        assert env.observation_space.contains(seen)
        masks = env.action_masks()
        actions = [random.choice(mask.nonzero()[0]) for mask in masks]
        seen, rewards, ended, truncated, _ = env.step(actions)
        for game, referee in enumerate(referees):
            if referee.match.over:
                assert masks[game].nonzero()[0].tolist() == [0]
                numbers[game] += 3
                before, referee = 0, referee_of(seed, numbers[game], rules, hands)
            else:
                referee.check(masks[game])
                before = referee.earned(0, reward)
                referee.act(actions[game])
            referees[game] = play_to_learner(referee)
            assert rewards[game] == referee.earned(0, reward) - before
            assert (ended[game], truncated[game]) == (referee.match.over, False)
            assert seen[game, fields["points"]].tolist() == referee.match.points


@pytest.mark.parametrize(("table", "count"), [("jack-back", 4), ("tycoon+reverse=9", 3)])
def test_observations_and_opponents_are_those_of_a_game(table, count):
    players = [None, moody, "random", "greedy"][:count]
    env = vector_env(1, opponents=players[1:], rules=table, hands=20)
    game, chosen = ds.Game(7, seats="fixed", rules=env.spaces.rules, hands=20), 0
    seen, _ = env.reset(seed=7)
    while True:
        while not game.over and (game.seat or len(game.legal_moves()) == 1):
            game.play(game.ask(players[game.seat] or "greedy"))
        assert np.array_equal(seen[0], observe(game.view(0), chosen))
        if game.over:
            break
        actions = last_legal(env)
        move = int(env.spaces.actions[actions[0]])
        if seen[0, TO_GIVE] == 2:
            chosen = ds.cards(move)
        else:
            game.play(f"{ds.format_cards(chosen)} {ds.format_move(move)}")
            chosen = 0
        seen = env.step(actions)[0]


def test_a_strategy_has_in_compiled_code_the_numbers_that_python_has():
    game, plain = ds.Game(2, rules="tycoon+players=3", hands=2), ds.strategy(jit=False)(_moody)
    while not game.over:
        move = game.ask(moody)
        assert move == game.ask(plain)
        game.play(move)


@pytest.mark.parametrize(
    ("opponents", "rules", "players"),
    [
        (["greedy", "random"], None, 3),
        (["greedy"] * 5, "tycoon", 6),
        (["greedy"] * 4, "players=5", 5),
        ("random", "players=5", 5),
        (["random"], None, 4),
    ],
)
def test_the_opponents_fill_the_table_or_set_its_size(opponents, rules, players):
    env = vector_env(1, opponents=opponents, rules=rules)
    counts = env.reset(seed=1)[0][0, env.spaces.fields["counts"]]
    assert env.spaces.rules.players == len(counts) == players


def test_a_seeded_reset_repeats_all_and_keeps_the_rules():
    env = vector_env(4, opponents="random", rules=["suit-lock", "no-exchange"], hands=2)
    first = env.reset(seed=1)[0], history(env, 60)
    again = env.reset(seed=1)[0], history(env, 60)
    assert np.array_equal(first[0], again[0])
    assert first[1] == again[1]
    assert again[0][:, OBSERVATION["rules"]].tolist() == [[0, 1, 0, 0, 1]] * 4


def test_a_reset_without_a_seed_goes_on_to_the_next_matches():
    small, large = vector_env(2), vector_env(4)
    seen = np.concatenate([small.reset(seed=1)[0], small.reset()[0]])
    assert np.array_equal(seen, large.reset(seed=1)[0])
    assert not np.array_equal(seen, vector_env(4).reset()[0])


@pytest.mark.parametrize("to_give", [0, 2, 1])
def test_one_illegal_action_raises_and_changes_no_game(to_give):
    env = vector_env(3, opponents="random")
    seen, _ = env.reset(seed=2)
    while seen[2, TO_GIVE] != to_give:
        seen = env.step(last_legal(env))[0]
    twin, others = copy.deepcopy(env), last_legal(env)[:2]
    for action in np.flatnonzero(~env.action_masks()[2, :100]):
        with pytest.raises(ds.IllegalMoveError, match=rf"Action {action} \(.*illegal in game 2"):
            env.step([*others, action])
    for action in (-1, len(ACTIONS)):
        with pytest.raises(ds.InputError, match=f"Game 2 got {action}"):
            env.step([*others, action])
    for actions in (others, last_legal(env) * 1.0, [last_legal(env)], None):
        with pytest.raises(ds.InputError, match="3 whole numbers"):
            env.step(actions)
    assert history(env, 20) == history(twin, 20)


def test_a_refusal_is_in_the_tables_own_numbers():
    env = vector_env(1, rules="president")
    env.reset(seed=1)
    with pytest.raises(ds.IllegalMoveError, match=r"(?s)Action 195 \(2c 2d 2h 2s\).*its own way"):
        env.step([195])
    with pytest.raises(ds.InputError, match="actions are 0 to 195"):
        env.step([196])


def test_a_game_that_has_ended_ignores_its_action():
    env = vector_env(1, hands=1)
    env.reset(seed=3)
    while not env.step(last_legal(env))[2][0]:
        pass
    twin = copy.deepcopy(env)
    assert np.array_equal(env.step([-5])[0], twin.step([parse_action("JK")])[0])


def test_any_integer_type_will_do_and_the_arrays_given_out_are_the_callers():
    env = vector_env(2)
    kept = env.reset(seed=4)[0]
    before, twin = kept.copy(), copy.deepcopy(env)
    for dtype in (np.int16, np.uint16, np.uint64):
        env.action_masks()[:] = False
        seen, _, ended, _, _ = env.step(last_legal(env).astype(dtype))
        assert np.array_equal(seen, twin.step(last_legal(twin))[0])
        ended[:] = True
    assert np.array_equal(kept, before)


@pytest.mark.parametrize(("fault", "words"), [(1, "raised ValueError: no more"), (2, "illegal")])
def test_a_failing_opponent_is_named_and_a_reset_recovers(fault, words):
    env = vector_env(2, opponents=["greedy", moody.with_parameters(fault=fault), "greedy"])
    first = env.reset(seed=5)[0], env.action_masks()
    with pytest.raises(ds.StrategyError, match=f"moody.*{words}") as caught:
        history(env, 200)
    assert (caught.value.game.seat, caught.value.game.view().hand_number) == (2, 2)
    with pytest.raises(ResetNeeded):
        env.step([0, 0])
    assert np.array_equal(env.reset(seed=5)[0], first[0])
    assert np.array_equal(env.action_masks(), first[1])


def test_a_kernel_that_cannot_run_is_not_blamed_on_an_opponent(monkeypatch):
    env = vector_env(2)
    env.reset(seed=1)
    monkeypatch.setattr(stepping.play, "ready", lambda: None)
    for call in (lambda: env.step(last_legal(env)), env.reset, vector_env(1).reset):
        with pytest.raises(TypeError, match="not callable"):
            call()


@pytest.mark.parametrize("table", ["standard", "japanese+players=6"])
def test_a_pickled_environment_finds_its_opponents_anew(table):
    env = vector_env(2, opponents="tips,eights=off", rules=table)
    env.reset(seed=6)
    addresses = env._games._seated[0]
    kept, addresses[:] = addresses.copy(), 0  # no good, as in another process
    twin, addresses[:] = cloudpickle.loads(cloudpickle.dumps(env)), kept
    assert history(twin, 50) == history(env, 50)


def test_gymnasiums_wrappers():
    env = wrappers.RecordEpisodeStatistics(vector_env(4, hands=2))
    env = wrappers.NormalizeObservation(wrappers.NormalizeReward(env))
    plain, episodes = vector_env(4, hands=2), 0
    env.reset(seed=8)
    plain.reset(seed=8)
    for _ in range(100):
        masks = tuple(env.unwrapped.action_masks().view(np.int8))
        actions = env.action_space.sample(mask=masks)
        infos, (seen, _, ended, _, _) = env.step(actions)[4], plain.step(actions)
        for game in ended.nonzero()[0]:
            assert infos["episode"]["r"][game] == seen[game, OBSERVATION["points"].start]
            episodes += 1
    env.close()
    assert episodes >= 4


def test_it_must_be_reset_first():
    env = vector_env(1)
    for call in (env.action_masks, lambda: env.step([0])):
        with pytest.raises(ResetNeeded):
            call()
    with pytest.raises(ds.InputError, match="no options"):
        env.reset(options={"rules": "jack-back"})
    with pytest.raises(ds.InputError, match="seed must be"):
        env.reset(seed=-1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"num_envs": 0}, "num_envs must be"),
        ({"num_envs": 10**9}, "num_envs must be"),
        ({"opponents": ["greedy"] * 6}, "1 to 5 strategies, not 6"),
        ({"opponents": []}, "1 to 5 strategies, not 0"),
        ({"opponents": ["greedy"] * 3, "rules": "players=5"}, "players=5, but .* table of 4"),
        ({"opponents": ds.strategy(jit=False)(lambda view, moves: moves[0])}, "must be compiled"),
        ({"reward": "wins"}, "Did you mean win"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(ds.InputError, match=words):
        vector_env(**{"num_envs": 1} | options)
