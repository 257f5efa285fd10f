"""Work out the shortest plan and only make plays that belong to it."""

import numpy as np

import daifugo_sim as ds


def play(view, moves):
    plan = ds.shortest_plan(view, view.hand)
    planned = moves[np.isin(moves, plan)]

    if planned.size == 0:
        # nothing in the plan fits, so wait unless someone is about to win
        others = np.delete(np.array(view.counts), view.seat)
        if moves[0] == ds.PASS and others[others > 0].min() > 2:
            return ds.PASS
        return ds.greedy(view, moves)

    order = np.argsort([ds.strength(m, view.inverted) for m in planned], kind="stable")
    if len(plan) == 2:
        return planned[order[-1]]
    return planned[order[0]]
