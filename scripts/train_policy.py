"""Train a small policy in NumPy, wrap it as a strategy, and compare it with greedy.

    python scripts/train_policy.py

A two-layer network scores each legal move from a few features. REINFORCE trains it on single
hands against three greedy players. It needs the `env` extra.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import daifugo_sim as ds
from daifugo_sim.env import ACTIONS, OBSERVATION, action_of, observe, vector_env

Array = NDArray[Any]

FEATURES, HIDDEN, RATE = 12, 32, 0.02
RANK, SIZE, JOKER, EIGHT, SEQUENCE = (
    np.array([fact(move) for move in ACTIONS.tolist()])
    for fact in (ds.rank, ds.size, ds.has_joker, ds.has_eight, ds.is_sequence)
)


def features(seen: Array, games: Array, actions: Array) -> Array:
    """A row for each pair of a game and one of its legal actions."""
    rank, size, is_play = RANK[actions], SIZE[actions], actions > 0
    has_rank = is_play & (rank < 13)  # all plays but the lone joker
    is_inverted = seen[games, OBSERVATION["inverted"].start] == 1
    strength = np.where(is_inverted & has_rank, 12 - rank, rank)
    by_rank = seen[:, OBSERVATION["hand"]][:, :52].reshape(-1, 13, 4).sum(axis=2)
    splits_a_rank = has_rank & (by_rank[games, rank % 13] > size - JOKER[actions])
    counts = seen[:, OBSERVATION["counts"]]
    held = counts[games, 0]
    fewest_of_others = np.where(counts[:, 1:], counts[:, 1:], 14).min(axis=1)[games]
    is_lead = seen[games, OBSERVATION["table_size"].start] == 0

    move = [~is_play, strength / 6, size / 2, JOKER[actions], EIGHT[actions], SEQUENCE[actions]]
    context = [splits_a_rank, held == size, held / 7, fewest_of_others / 7, is_lead]
    return np.stack([*move, *context, np.ones(len(games))], axis=1, dtype=np.float32)


def train(updates: int = 200, num_envs: int = 1024) -> list[Array]:
    """The two layers' weights."""
    random, env = np.random.default_rng(0), vector_env(num_envs, hands=1)
    weights = [random.normal(0, 0.3, (FEATURES, HIDDEN)), np.zeros(HIDDEN)]
    scales = [np.zeros_like(each) for each in weights]
    for update in range(updates):
        seen, _ = env.reset(seed=1000 + update)
        points, playing, steps = np.zeros(num_envs), np.ones(num_envs, bool), []
        while playing.any():
            games, actions = np.divmod(np.flatnonzero(env.action_masks()), len(ACTIONS))
            inputs = features(seen, games, actions)
            hidden = np.tanh(inputs @ weights[0])
            scores, starts = hidden @ weights[1], np.searchsorted(games, np.arange(num_envs))
            noisy = scores + random.gumbel(size=len(scores))  # its best is a draw from the softmax
            chosen = np.lexsort((-noisy, games))[starts]
            # The slope, by each score, of the log of the chosen action's probability.
            pull = -np.exp(scores) / np.add.reduceat(np.exp(scores), starts)[games]
            pull[chosen] += 1
            steps.append([part[playing[games]] for part in (games, inputs, hidden, pull)])
            seen, rewards, ended, _, _ = env.step(actions[chosen])
            points, playing = points + rewards * playing, playing & ~ended

        games, inputs, hidden, pull = map(np.concatenate, zip(*steps, strict=True))
        pull *= (points - points.mean())[games]
        slopes = [inputs.T @ (np.outer(pull, weights[1]) * (1 - hidden**2)), hidden.T @ pull]
        for weight, scale, slope in zip(weights, scales, slopes, strict=True):  # RMSProp
            scale += 0.1 * (slope**2 - scale)
            weight += RATE * slope / (np.sqrt(scale) + 1e-8)
        if update % 25 == 0:
            print(f"update {update}: {points.mean():.2f} points a hand, where 1.5 is par")
    return weights


def as_strategy(weights: list[Array]) -> ds.Strategy:
    """The policy's best move, as a strategy like any other."""

    @ds.strategy(jit=False)
    def learnt(view: ds.View, moves: ds.Moves) -> int:
        actions = np.array([action_of(move) for move in moves.tolist()])
        inputs = features(observe(view)[None], np.zeros_like(actions), actions)
        return int(moves[np.argmax(np.tanh(inputs @ weights[0]) @ weights[1])])

    return learnt


if __name__ == "__main__":
    answer = ds.compare(as_strategy(train()), "greedy", precision=0.04, seed=1)
    print(answer.summary().T.to_string(header=False))
