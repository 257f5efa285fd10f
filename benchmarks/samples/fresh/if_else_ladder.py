"""My own rules of thumb, written out one case at a time."""

import daifugo_sim as ds


def play(view, moves):
    my_cards = ds.size(view.hand)
    lowest = -1
    highest = -1
    for i in range(len(moves)):
        if moves[i] == ds.PASS:
            continue
        if ds.size(moves[i]) == my_cards:
            return moves[i]
        s = ds.strength(moves[i], view.inverted)
        if lowest == -1 or s < ds.strength(moves[lowest], view.inverted):
            lowest = i
        if highest == -1 or s > ds.strength(moves[highest], view.inverted):
            highest = i

    if my_cards == 2:
        # high card first, then hopefully lead the other one
        return moves[highest]

    if view.table == ds.PASS:
        return ds.greedy(view, moves)
    elif view.counts[view.table_seat] in [1, 2]:
        return moves[highest]
    elif ds.size(view.table) >= 2:
        return moves[lowest]
    elif ds.strength(moves[lowest], view.inverted) >= 11 and my_cards > 7:
        return ds.PASS
    else:
        return moves[lowest]
