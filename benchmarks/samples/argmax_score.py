"""Score every move on size minus strength and take the argmax."""

import numpy as np

import daifugo_sim as ds


def play(view, moves):
    sizes = np.array([ds.size(m) for m in moves])
    strengths = np.array([ds.strength(m, view.inverted) for m in moves])
    scores = 4.0 * sizes - 0.5 * strengths
    scores[moves == ds.PASS] = -np.inf
    return moves[np.argmax(scores)]
