"""Thompson sampling on how often each band of strength has gone unanswered this hand."""

import random

import daifugo_sim as ds


def band(move, inverted):
    return min(ds.strength(move, inverted) // 4, 3)


def posterior(view):
    alpha, beta = [1, 1, 2, 4], [5, 4, 2, 1]
    history = [int(move) for move in view.turns[:, 1]] if len(view.turns) else []
    for t, move in enumerate(history[:-2]):
        if move == ds.PASS:
            continue
        b = band(move, view.inverted)
        if history[t + 1] == history[t + 2] == ds.PASS:
            alpha[b] += 1
        else:
            beta[b] += 1
    return zip(alpha, beta)


def play(view, moves):
    theta = [random.betavariate(a, b) for a, b in posterior(view)]

    def utility(move):
        if move == ds.PASS:
            return 0.0
        return (
            theta[band(move, view.inverted)]
            + 0.35 * ds.size(move)
            - 0.07 * ds.strength(move, view.inverted)
        )

    return max(moves, key=utility)
