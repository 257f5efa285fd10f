"""A baseline. The engine finds the same move without a list, in `core.suited.greedy`."""

from daifugo_sim.bots import api as ds


@ds.strategy
def greedy(view: ds.View, moves: ds.Moves) -> int:
    """Plays its weakest cards, as many as it can, and saves the joker."""
    best, lowest_cost = moves[0], 1 << 20
    for move in moves:
        jokers = ds.size(move & -ds.JOKER)
        cost = 1000 * jokers + 20 * ds.strength(move, view.inverted) - ds.size(move)
        if move != ds.PASS and cost < lowest_cost:  # the order of `moves` breaks ties
            best, lowest_cost = move, cost
    return int(best)
