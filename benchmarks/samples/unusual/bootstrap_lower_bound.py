"""Bootstrap the mean strength of what is left and maximise its 20th percentile."""

import numpy as np

import daifugo_sim as ds

N_BOOT = 40


def strengths(cards, inverted):
    ranks = np.repeat(np.arange(14), ds.rank_counts(cards))
    return np.where((ranks < 13) & bool(inverted), 12 - ranks, ranks)


def play(view, moves):
    scores = np.empty(moves.shape)
    for i, move in enumerate(moves):
        x = strengths(view.hand & ~ds.cards(move), view.inverted)
        if x.size == 0:
            return move
        means = np.random.choice(x, size=(N_BOOT, x.size)).mean(axis=1)
        scores[i] = np.quantile(means, 0.2) - 1.5 * x.size
    return moves[np.argmax(scores)]
