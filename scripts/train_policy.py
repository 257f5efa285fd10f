"""Train a small policy in NumPy by self-play, and measure it as a batched strategy.

    python scripts/train_policy.py

A two-layer network scores each legal move from a few features. REINFORCE trains it on single
hands in which it takes all four seats. It needs the `env` extra.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import daifugo_sim as ds
from daifugo_sim.env import ACTIONS, OBSERVATION, self_play_env

Array = NDArray[Any]

FEATURES, HIDDEN, RATE, PAR = 12, 32, 0.02, 1.5
FACTS: list[Any] = [ds.rank, ds.size, ds.has_joker, ds.has_eight, ds.is_sequence]
RANK, SIZE, JOKER, EIGHT, SEQUENCE = (fact(ACTIONS) for fact in FACTS)


def features(seen: Array, legal: Array) -> Array:
    """A row for each legal action of each decision."""
    games, actions = np.nonzero(legal >= 0)[0], legal[legal >= 0]
    rank, size, is_play = RANK[actions], SIZE[actions], actions > 0
    has_rank = is_play & (rank < 13)  # all plays but the lone joker
    is_inverted = seen[games, OBSERVATION["inverted"].start] == 1
    strength = np.where(is_inverted & has_rank, 12 - rank, rank)
    by_rank = sum(seen[:, OBSERVATION["hand"]][:, suit:52:4] for suit in range(4))
    splits_a_rank = has_rank & (np.asarray(by_rank)[games, rank % 13] > size - JOKER[actions])
    counts = seen[:, OBSERVATION["counts"]]
    held = counts[games, 0]
    fewest_of_others = np.where(counts[:, 1:], counts[:, 1:], 14).min(axis=1)[games]
    is_lead = seen[games, OBSERVATION["table_size"].start] == 0

    move = [~is_play, strength / 6, size / 2, JOKER[actions], EIGHT[actions], SEQUENCE[actions]]
    context = [splits_a_rank, held == size, held / 7, fewest_of_others / 7, is_lead]
    return np.stack([*move, *context, np.ones(len(games))], axis=1, dtype=np.float32)


def spread(scores: Array, legal: Array) -> Array:
    """Scores in the shape of `legal`, and the lowest there is where that is padded."""
    wide = np.full(legal.shape, -np.inf)
    wide[legal >= 0] = scores
    return wide


def train(updates: int = 200, num_envs: int = 1024) -> list[Array]:
    """The two layers' weights."""
    random, every = np.random.default_rng(0), np.arange(num_envs)
    env = self_play_env(num_envs, hands=1, autoreset_mode="Disabled")
    weights = [random.normal(0, 0.3, (FEATURES, HIDDEN)), np.zeros(HIDDEN)]
    scales = [np.zeros_like(each) for each in weights]
    for update in range(updates):
        seen, info = env.reset(seed=1000 + update)
        points, ended, steps = np.zeros((num_envs, 4)), np.zeros(num_envs, bool), []
        while not ended.all():
            legal = env.legal_actions()
            games, inputs = np.nonzero(legal >= 0)[0], features(seen, legal)
            hidden = np.tanh(inputs @ weights[0])
            scores = spread(hidden @ weights[1], legal)
            chosen = (scores + random.gumbel(size=legal.shape)).argmax(1)  # drawn from the softmax
            # The slope, by each score, of the log of the chosen action's probability.
            pull = -np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
            pull[every, chosen] += 1
            parts = games, info["seat"][games], inputs, hidden, pull[legal >= 0]
            steps.append([part[~ended[games]] for part in parts])
            seen, rewards, ended, _, info = env.step(legal[every, chosen])
            points += rewards

        games, seats, inputs, hidden, pull = map(np.concatenate, zip(*steps, strict=True))
        pull *= points[games, seats] - PAR
        slopes = [inputs.T @ (np.outer(pull, weights[1]) * (1 - hidden**2)), hidden.T @ pull]
        for weight, scale, slope in zip(weights, scales, slopes, strict=True):  # RMSProp
            scale += 0.1 * (slope**2 - scale)
            weight += RATE * slope / (np.sqrt(scale) + 1e-8)
    return weights


def as_strategy(weights: list[Array]) -> ds.Strategy:
    """The policy's best move, as a strategy like any other. It gives its weakest cards."""

    @ds.strategy(batch=True)
    def learnt(batch: ds.Batch) -> Array:
        scores = np.tanh(features(batch.observations, batch.actions) @ weights[0]) @ weights[1]
        is_gift = batch.observations[:, OBSERVATION["to_give"].start] > 0
        chosen = np.where(is_gift, 0, spread(scores, batch.actions).argmax(1))
        return np.asarray(batch.actions[np.arange(len(batch)), chosen])

    return learnt


if __name__ == "__main__":
    results = ds.simulate([as_strategy(train()), "greedy", "greedy", "greedy"], 100_000, seed=1)
    print(results.summary()[["strategy", "matches", "win_rate", "win_low", "win_high"]])
