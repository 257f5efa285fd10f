"""A two-layer network with weights I set by hand."""

import numpy as np

import daifugo_sim as ds

# inputs: size, strength, joker, pass, my cards, shortest rival
W1 = np.array(
    [
        [2.0, -1.0, -0.5, -1.0, 0.0, 0.0],
        [0.0, 1.5, 0.8, 0.0, 1.2, 0.0],
        [0.0, 1.2, 0.0, -1.0, -0.5, -2.0],
        [0.5, 0.0, 0.0, -2.0, -1.0, 0.0],
    ]
)
B1 = np.array([0.5, -1.4, 0.0, 0.8])
W2 = np.array([1.0, -1.3, 1.6, 0.7])


def relu(x):
    return np.maximum(x, 0)


def play(view, moves):
    rival = min(c for s, c in enumerate(view.counts) if c and s != view.seat)
    x = np.zeros((len(moves), 6))
    for i, m in enumerate(moves):
        x[i, :4] = ds.size(m) / 4, ds.strength(m, view.inverted) / 13, ds.has_joker(m), m == ds.PASS
    x[:, 4] = ds.size(view.hand) / 14
    x[:, 5] = rival / 14
    out = relu(x @ W1.T + B1) @ W2
    return moves[int(out.argmax())]
