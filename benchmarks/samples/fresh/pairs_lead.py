"""Lead pairs if there are any, then triples, then whatever greedy likes."""

import daifugo_sim as ds


def play(view, moves):
    if view.table == ds.PASS:
        for n in (2, 3):
            sets = [m for m in moves if ds.is_group(m) and ds.size(m) == n and not ds.has_joker(m)]
            if sets:
                return sets[-1] if view.inverted else sets[0]
    return ds.greedy(view, moves)
