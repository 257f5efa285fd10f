"""Lead low in a shape where I also hold a high play to win the lead back."""

from itertools import groupby
from operator import itemgetter

import daifugo_sim as ds


def play(view, moves):
    if view.table != ds.PASS:
        return ds.greedy(view, moves)

    rows = sorted(
        ((ds.is_sequence(m), ds.size(m)), ds.strength(m, view.inverted), m)
        for m in moves
        if not ds.has_joker(m)
    )

    best, widest = None, 0
    for (_, size), family in groupby(rows, key=itemgetter(0)):
        family = list(family)
        _, low, opener = family[0]
        _, high, closer = family[-1]
        if high < 10 or ds.cards(opener) & ds.cards(closer):
            continue
        spread = high - low + 3 * size
        if spread > widest:
            best, widest = opener, spread

    return ds.greedy(view, moves) if best is None else best
