"""Beam search a few leads ahead and choose the first move of the best line."""

import heapq

import daifugo_sim as ds

WIDTH = 4
DEPTH = 2


def burden(hand, inverted):
    total = 0
    for rank, n in enumerate(ds.rank_counts(hand)[:13]):
        if n:
            total += 4 + (rank if inverted else 12 - rank)
    return total - 3 * ds.has_joker(hand)


def play(view, moves):
    inv = view.inverted
    beam = []
    for m in moves.tolist():
        if m != ds.PASS:
            rest = view.hand & ~ds.cards(m)
            if not rest:
                return m
            beam.append((burden(rest, inv), rest, m))

    for _ in range(DEPTH):
        children = []
        for _, hand, first in heapq.nsmallest(WIDTH, beam):
            for lead in ds.legal_moves(view, hand, ds.PASS, inv):
                rest = hand & ~ds.cards(lead)
                if not rest:
                    return first
                children.append((burden(rest, inv), rest, first))
        beam = children

    return min(beam, key=lambda node: (node[0], ds.strength(node[2], inv)))[2]
