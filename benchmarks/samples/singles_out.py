"""Sort moves into kinds and lead lonely singles, then runs, then sets."""

from collections import defaultdict

import daifugo_sim as ds


def kind(view, move):
    if move == ds.PASS:
        return "pass"
    if ds.has_joker(move):
        return "joker"
    if ds.is_sequence(move):
        return "run"
    if ds.size(move) < ds.count_rank(view.hand, ds.rank(move)):
        return "split"
    return "single" if ds.size(move) == 1 else "set"


def play(view, moves):
    buckets = defaultdict(list)
    for move in moves:
        buckets[kind(view, move)].append(move)

    for name in ["single", "run", "set", "split", "joker"]:
        if candidates := buckets[name]:
            return min(candidates, key=lambda m: ds.strength(m, view.inverted))
    return ds.PASS
