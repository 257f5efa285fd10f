"""With few plays left, try every order of them and start the likeliest one."""

from itertools import permutations

import daifugo_sim as ds


def chance(order, hold):
    total, alive = 0.0, 1.0
    for move in order[:-1]:  # the last play does not need to hold
        alive *= hold[move]
        total += alive
    return alive, total


def play(view, moves):
    if view.table != ds.PASS:
        return ds.greedy(view, moves)

    plan = ds.shortest_plan(view, view.hand).tolist()
    if len(plan) > 4:
        return ds.greedy(view, moves)

    hold = {m: 1 / (1 + ds.count_covers(view, m, lead=True)) for m in plan}
    order = max(permutations(plan), key=lambda o: chance(o, hold))
    if chance(order, hold)[0] > 0.2 and order[0] in moves:
        return order[0]
    return ds.greedy(view, moves)
