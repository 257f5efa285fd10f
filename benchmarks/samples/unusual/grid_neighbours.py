"""View the hand as a 13x4 grid and shed the cards with the fewest neighbours."""

import numpy as np

import daifugo_sim as ds


def to_grid(cards):
    return ((int(cards) >> np.arange(52, dtype=np.int64)) & 1).reshape(13, 4)


def play(view, moves):
    grid = to_grid(view.hand)
    padded = np.pad(grid, ((1, 1), (0, 0)))
    support = padded[:-2] + padded[2:] + 2 * (grid.sum(axis=1, keepdims=True) - 1)
    height = np.linspace(0, 6, 13)
    if view.inverted:
        height = height[::-1]
    cost = support + height[:, None]

    plays = moves[np.nonzero(moves)]
    totals = []
    for m in plays:
        used = to_grid(ds.cards(m)).astype(bool)
        mean_cost = cost[used].mean() if used.any() else 20.0
        totals.append(mean_cost - 2.5 * ds.size(m) + 8 * ds.has_joker(m))
    return plays[int(np.argmin(totals))]
