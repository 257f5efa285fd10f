"""Sample a move from a softmax over a small linear model."""

import numpy as np

import daifugo_sim as ds

WEIGHTS = np.array([1.2, -0.35, -2.0, 0.4, -3.5])
TEMPERATURE = 0.5


def featurize(view, move):
    return [
        ds.size(move),
        ds.strength(move, view.inverted),
        ds.has_joker(move),
        ds.has_eight(move),
        move == ds.PASS,
    ]


def play(view, moves):
    X = np.array([featurize(view, m) for m in moves], dtype=float)
    logits = X @ WEIGHTS / TEMPERATURE
    probs = np.exp(logits - logits.max())
    probs /= probs.sum()
    idx = np.searchsorted(np.cumsum(probs), view.random())
    return moves[min(idx, len(moves) - 1)]
