"""Exact hypergeometric odds that the next player can answer, treating ranks as independent."""

import math

import daifugo_sim as ds


def tail(N, K, n, k):
    """P(X >= k) for X ~ Hypergeometric(N, K, n)."""
    return sum(
        math.comb(K, x) * math.comb(N - K, n - x) for x in range(k, min(K, n) + 1)
    ) / math.comb(N, n)


def p_answered(view, move):
    if ds.stops(view, move):
        return 0.0
    if ds.is_sequence(move):
        return 0.1
    N = ds.size(view.unseen)
    n = min(N, view.counts[ds.next_seat(view, move)])
    r = ds.rank(move)
    if r == 13:
        return 0.0
    above = range(r) if view.inverted else range(r + 1, 13)
    return 1 - math.prod(
        1 - tail(N, ds.count_rank(view.unseen, q), n, ds.size(move)) for q in above
    )


def play(view, moves):
    def loss(move):
        if move == ds.PASS:
            return 1.45
        return p_answered(view, move) + ds.strength(move, view.inverted) / 9 - 0.2 * ds.size(move)

    return min(moves, key=loss)
