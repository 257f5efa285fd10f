"""Start with the strongest cards and work downwards, just to see how bad it is."""

import daifugo_sim as ds


def play(view, moves):
    return sorted(moves, key=lambda m: (ds.strength(m, view.inverted), ds.size(m)))[-1]
