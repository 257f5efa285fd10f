"""The forward model: hands that a user's compiled strategy imagines and plays to their end."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import daifugo_sim as ds
from benchmarks.baseline import baseline_turn_rate
from benchmarks.measuring import Row, alternate

WORLDS = 20_000


@ds.strategy(jit=True)
def by_hand(view: ds.View, moves: ds.Moves) -> int:
    """Plays `greedy` in every seat of many worlds, and notes how many turns that took."""
    turns = 0
    for world in ds.sample_worlds(view, WORLDS):
        state = ds.imagine(view, world)
        while not state.over:
            state.play(ds.greedy(state.view(), state.moves()))
            turns += 1
    view.memory[0] = turns
    return int(moves[0])


def _opening(rules: str) -> tuple[ds.View, ds.Moves]:
    """The view and the moves of a match's first turn."""
    game = ds.Game(1, rules=rules)
    return game.view(), np.array([ds.parse_move(move, rules) for move in game.legal_moves()])


def _turn_rate(rules: str) -> float:
    """Turns a second of CPU time, with the guessing of the worlds counted in."""
    view, moves = _opening(rules)
    start = time.process_time()
    by_hand(view, moves)
    return int(view.memory[0]) / (time.process_time() - start)


def hand_written() -> Iterator[Row]:
    """A rollout loop over a `State`, as a multiple of the turns a second of the baseline's gggg."""
    for rules in ("standard", "japanese", "uecda"):
        ratio = alternate(partial(_turn_rate, rules), partial(baseline_turn_rate, "gggg"))
        target = "0.3×" * (rules == "standard")
        yield Row(f"{rules}: {ratio.ours:,.0f} turns/s", str(ratio), target)


def _playout_rate(policy: ds.Strategy, count: int) -> float:
    """Playouts a second of CPU time, each of a whole hand."""
    view, moves = _opening("standard")
    worlds = ds.sample_worlds(view, count)
    start = time.process_time()
    ds.play_out(view, worlds, moves[:1], policy=policy)
    return count / (time.process_time() - start)


def policies() -> Iterator[Row]:
    """`play_out` with each policy, as a multiple of its speed with the default."""
    default = partial(_playout_rate, ds.expert, 4000)
    for policy in (ds.greedy, ds.random, ds.tips, ds.expert.with_parameters(noise=1)):
        ratio = alternate(partial(_playout_rate, policy, 4000), default)
        yield Row(f"{policy.name}: {ratio.ours:,.0f} hands/s", str(ratio))
