"""Lead low, follow high."""

import daifugo_sim as ds


def play(view, moves):
    pick = min if view.table == ds.PASS else max
    return pick(moves, key=lambda m: ds.strength(m, view.inverted))
