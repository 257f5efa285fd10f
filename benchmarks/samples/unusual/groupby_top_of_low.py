"""Group the plays by strength and take the fattest member of the weakest group."""

from itertools import groupby
from operator import itemgetter

import daifugo_sim as ds


def play(view, moves):
    tagged = sorted(
        (bool(ds.has_joker(m)), ds.strength(m, view.inverted), m) for m in moves if m != ds.PASS
    )
    _, weakest = next(groupby(tagged, key=itemgetter(0, 1)))
    return max(map(itemgetter(2), weakest), key=ds.size)
