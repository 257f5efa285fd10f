"""Rank each play against the unseen cards and stay under a percentile that rises as we shed."""

import numpy as np

import daifugo_sim as ds


def play(view, moves):
    levels = np.arange(14)
    if view.inverted:
        levels[:13] = levels[:13][::-1].copy()
    field = np.repeat(levels, ds.rank_counts(view.unseen))
    q = np.interp(ds.size(view.hand), [3, 13], [100, 70])
    ceiling = np.percentile(field, q) if q < 100 else np.inf

    strength = np.fromiter((ds.strength(m, view.inverted) for m in moves), dtype=int)
    size = np.fromiter(map(ds.size, moves), dtype=int)
    ok = np.flatnonzero((size > 0) & (strength <= ceiling))
    if not ok.size:
        return moves[0]
    return moves[ok[np.lexsort((-size[ok], strength[ok]))[0]]]
