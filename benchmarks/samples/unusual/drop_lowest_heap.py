"""Heap of (cost, move); pop until one does not strand a weak single."""

from heapq import heapify, heappop

import daifugo_sim as ds


def play(view, moves):
    pq = [(ds.strength(m, view.inverted) * 2 - ds.size(m) * 3, i) for i, m in enumerate(moves) if m]
    heapify(pq)
    fallback = pq[0][1]
    while pq:
        _, i = heappop(pq)
        m = moves[i]
        r = ds.rank(m)
        left = ds.count_rank(view.hand & ~ds.cards(m), r)
        if left != 1 or ds.strength(m, view.inverted) >= 9:
            return m
    return moves[fallback]
