"""Beside OpenSpiel and RLCard, driven from Python, on one core.

Neither has Daifugo, so they play Dou Dizhu: a related shedding game for three, with many more
kinds of play. The ratios say what a user would feel, and not whose code is better.
"""

import importlib.util
import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import daifugo_sim as ds
from benchmarks.measuring import Row, alternate, turn_rate

SECONDS, ROUNDS, NUM_ENVS = 1.0, 3, 1024


def _rate(play: Callable[[], int]) -> float:
    """What `play` counts, for each second of calling it again and again."""
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        count += play()
    return count / elapsed


def _open_spiel(as_learner: bool) -> float:
    """Random play. It counts every decision, or else player 0's, each with its observation."""
    import pyspiel

    game, choose = pyspiel.load_game("dou_dizhu"), random.Random(1).choice

    def play() -> int:
        state, count = game.new_initial_state(), 0
        while not state.is_terminal():
            player = state.current_player()  # negative for the deal
            if as_learner and player == 0:
                state.observation_tensor()
            count += player == 0 if as_learner else player >= 0
            state.apply_action(choose(state.legal_actions()))
        return count

    return _rate(play)


def _rlcard(as_learner: bool) -> float:
    """The same. Only the learner's loop goes through the environment, which makes observations."""
    import rlcard

    env, choose = rlcard.make("doudizhu", config={"seed": 1}), random.Random(1).choice

    def play_game() -> int:
        (state, _), count = env.game.init_game(), 0
        while not env.game.is_over():
            (state, _), count = env.game.step(choose(state["actions"])), count + 1
        return count

    def play_episode() -> int:
        (state, player), count = env.reset(), 0
        while not env.is_over():
            count += player == 0
            state, player = env.step(choose(list(state["legal_actions"])))
        return count

    return _rate(play_episode if as_learner else play_game)


def _learner_rate() -> float:
    """A whole loop: masks, a trivial choice and the step. Steps that only reset do not count."""
    from daifugo_sim.env import vector_env

    env = vector_env(NUM_ENVS)
    env.reset(seed=1)

    def step() -> int:
        masks = env.action_masks()
        masks[:, 0] = False
        actions = masks.argmax(axis=1)  # the first legal play, or 0 where the match has ended
        env.step(actions)
        return int((actions > 0).sum())

    return _rate(step)


def _beside_peers(ours: Callable[[], float], as_learner: bool, target: str) -> Iterator[Row]:
    for name, module, theirs in [
        ("OpenSpiel's dou_dizhu", "pyspiel", _open_spiel),
        ("RLCard's doudizhu", "rlcard", _rlcard),
    ]:
        if importlib.util.find_spec(module) is None:
            yield Row(name, 'skipped: it needs pip install ".[peers]"')
        else:
            ratio = alternate(ours, partial(theirs, as_learner), ROUNDS)
            what = f"{ratio.ours:,.0f}/s beside {name}, {ratio.theirs:,.0f}/s"
            yield Row(what, f"{ratio.median:,.0f}×", target)


def decisions() -> Iterator[Row]:
    """Random decisions a second, forced ones too. The peers play Dou Dizhu, a related game."""
    yield from _beside_peers(partial(turn_rate, ["random"] * 4, ds.Rules()), False, "100×")


def learner_steps() -> Iterator[Row]:
    """A learner's steps a second. The peers play Dou Dizhu, against random opponents."""
    if importlib.util.find_spec("gymnasium") is None:
        yield Row("vector_env", 'skipped: it needs pip install ".[env]"')
        return
    rate = sorted(_learner_rate() for _ in range(ROUNDS))[ROUNDS // 2]
    yield Row(f"vector_env({NUM_ENVS}) against greedy", f"{rate:,.0f}/s", "500,000/s")
    yield from _beside_peers(_learner_rate, True, "")
