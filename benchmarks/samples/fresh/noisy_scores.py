"""Add Gaussian noise to a simple cost, with less noise as the hand shrinks."""

import numpy as np

import daifugo_sim as ds


def play(view, moves):
    cost = np.array([ds.strength(m, view.inverted) - 2.5 * ds.size(m) for m in moves])
    cost = np.where(moves == ds.PASS, 9.0, cost)
    noise = np.random.normal(0, ds.size(view.hand) / 10, size=len(moves))
    return moves[np.argmin(cost + noise)]
