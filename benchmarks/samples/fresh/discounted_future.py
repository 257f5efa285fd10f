"""Value a hand recursively as its best lead now plus a discounted rest."""

import daifugo_sim as ds

GAMMA = 0.8
DEPTH = 2


def reward(move, inverted):
    if move == ds.PASS:
        return -1.0
    return ds.size(move) * (1.2 - ds.strength(move, inverted) / 8) - ds.has_joker(move)


def future(view, hand, depth, seen):
    if not hand:
        return 10.0
    if depth == 0:
        return -0.3 * ds.size(hand)
    key = (hand, depth)
    if key not in seen:
        leads = ds.legal_moves(view, hand, ds.PASS, view.inverted)
        promising = sorted(leads, key=lambda m: reward(m, view.inverted), reverse=True)[:3]
        seen[key] = max(
            reward(m, view.inverted) + GAMMA * future(view, hand & ~ds.cards(m), depth - 1, seen)
            for m in promising
        )
    return seen[key]


def play(view, moves):
    seen = {}
    values = [
        reward(m, view.inverted) + GAMMA * future(view, view.hand & ~ds.cards(m), DEPTH, seen)
        for m in moves
    ]
    return moves[values.index(max(values))]
