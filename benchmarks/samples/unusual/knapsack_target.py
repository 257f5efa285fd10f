"""Subset-sum bitset: keep a hand whose sets can add up to the most different sizes."""

import daifugo_sim as ds


def play(view, moves):
    n = len(moves)
    sc = [-(10**9)] * n
    for i in range(n):
        m = moves[i]
        if m == 0:
            continue
        h = view.hand & ~ds.cards(m)
        if h == 0:
            return m
        bs = 1
        for c in ds.rank_counts(h).tolist():
            bs |= bs << c
        holes = bs.bit_length() - bin(bs).count("1")
        sc[i] = 4 * ds.size(m) - holes - ds.strength(m, view.inverted)
    return moves[max(range(n), key=sc.__getitem__)]
