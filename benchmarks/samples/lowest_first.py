"""Always play the weakest thing that is legal."""

import daifugo_sim as ds


def play(view, moves):
    plays = [m for m in moves if m != ds.PASS]
    return min(plays, key=lambda m: ds.strength(m, view.inverted))
