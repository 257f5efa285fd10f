"""Take any trick that cannot be lost, as cheaply as possible."""

import daifugo_sim as ds


def play(view, moves):
    if view.table != ds.PASS and (sure := [m for m in moves[1:] if not ds.count_covers(view, m)]):
        return ds.greedy(view, sure)
    return ds.greedy(view, moves)
