"""Do not break up pairs or triples; pass instead if we can."""

from collections import Counter

import daifugo_sim as ds


def ranks_in(cards):
    return [bit // 4 for bit in range(53) if cards & (1 << bit)]


def play(view, moves):
    held = Counter(ranks_in(view.hand))

    clean = []
    for move in moves:
        if move == ds.PASS:
            continue
        used = Counter(ranks_in(ds.cards(move)))
        if all(held[rank] == n for rank, n in used.items()):
            clean.append(move)

    if clean:
        return min(clean, key=lambda m: ds.strength(m, view.inverted))
    if ds.PASS in moves and sum(held.values()) > 4:
        return ds.PASS
    return ds.greedy(view, moves)
