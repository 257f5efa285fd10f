"""Cut with an 8 whenever possible to steal the lead."""

import daifugo_sim as ds


def play(view, moves):
    if view.table == ds.PASS:
        return ds.greedy(view, moves)
    return next(filter(ds.has_eight, moves), ds.greedy(view, moves))
