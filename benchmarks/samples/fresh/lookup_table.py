"""Look up what to do in a table keyed on my hand size and the danger at the table."""

from bisect import bisect_left

import daifugo_sim as ds

SIZE_CUTS = [4, 9]
SIZE_NAMES = ["short", "medium", "long"]

POLICY = {
    ("short", False): "low",
    ("short", True): "high",
    ("medium", False): "save",
    ("medium", True): "high",
    ("long", False): "save",
    ("long", True): "bulk",
}


def play(view, moves):
    length = SIZE_NAMES[bisect_left(SIZE_CUTS, ds.size(view.hand))]
    danger = any(n in (1, 2) for seat, n in enumerate(view.counts) if seat != view.seat)
    action = POLICY[length, danger]

    if action == "high":
        return max(moves, key=lambda m: (ds.strength(m, view.inverted), ds.size(m)))
    if action == "bulk":
        return max(moves, key=ds.size)
    if action == "save":
        modest = [m for m in moves if ds.strength(m, view.inverted) < 11]
        if modest:
            return ds.greedy(view, modest)
    return ds.greedy(view, moves)
