"""Minimise the number of distinct ranks left, then keep the best cards."""

import daifugo_sim as ds


def play(view, moves):
    def f(m):
        h = view.hand & ~int(ds.cards(m))
        return sum(h >> 4 * r & 15 > 0 for r in range(13)) * 20 + ds.strength(m, view.inverted)

    return min(zip(map(f, moves), moves))[1]
