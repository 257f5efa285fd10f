"""Model a trick as an absorbing Markov chain on strengths and solve for the chance to keep it."""

import numpy as np

import daifugo_sim as ds

KAPPA = 0.35  # rate at which one unseen set turns into a cover


def absorption(view, k):
    """B[i, j]: probability that a trick of size k now at strength i ends at strength j."""
    n = np.array(ds.rank_counts(view.unseen), dtype=float)
    if view.inverted:
        n = np.concatenate([n[12::-1], n[13:]])
    rate = np.triu(np.tile(KAPPA * np.floor(n / k), (14, 1)), k=1)
    total = 1 + rate.sum(axis=1)
    Q = rate / total[:, np.newaxis]
    return np.linalg.solve(np.eye(14) - Q, np.diag(1 / total))


def play(view, moves):
    B = {k: absorption(view, k) for k in {ds.size(m) for m in moves} - {0}}
    value = []
    for m in moves:
        if m == ds.PASS:
            value.append(-np.inf)
            continue
        s, k = ds.strength(m, view.inverted), ds.size(m)
        top = max(
            (
                ds.strength(x, view.inverted)
                for x in moves
                if ds.size(x) == k and not ds.cards(x) & ds.cards(m)
            ),
            default=0,
        )
        value.append(B[k][s, s] + 0.5 * B[k][s, :top].sum() + 0.3 * k - 0.12 * s)
    return moves[int(np.argmax(value))]
