"""Prefer moves that leave a lumpy rank histogram with its weight at the strong end."""

import numpy as np

import daifugo_sim as ds


def play(view, moves):
    after = np.stack([ds.rank_counts(view.hand & ~ds.cards(m)) for m in moves])
    totals = after.sum(axis=1)
    if (totals == 0).any():
        return moves[totals.argmin()]

    power = np.linspace(0, 1, 13)
    if view.inverted:
        power = power[::-1]
    power = np.append(power, 1.3)

    lumpiness = (after**2).sum(axis=1) / totals
    mean_power = after @ power / totals
    return moves[np.argmax(0.4 * lumpiness + 5 * mean_power - 0.45 * totals)]
