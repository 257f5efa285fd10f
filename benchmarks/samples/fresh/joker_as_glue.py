"""Use the joker only to build something of three cards or more."""

import daifugo_sim as ds


def play(view, moves):
    if not ds.has_joker(view.hand):
        return ds.greedy(view, moves)

    glued, plain = [], []
    for m in moves:
        if not ds.has_joker(m):
            plain.append(m)
        elif ds.cards(m) == view.hand:
            return m
        elif ds.size(m) >= 3 and ds.strength(m, view.inverted) < 7:
            glued.append(m)

    if glued:
        return max(glued, key=ds.size)
    return ds.greedy(view, plain if plain else moves)
