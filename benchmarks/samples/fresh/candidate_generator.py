"""Yield moves in the order I would think of them and take the first."""

import daifugo_sim as ds


def ideas(view, moves):
    plays = sorted((m for m in moves if m != ds.PASS), key=lambda m: ds.strength(m, view.inverted))
    natural = [m for m in plays if not ds.has_joker(m)]

    yield from (m for m in plays if ds.size(m) == ds.size(view.hand))
    if ds.size(view.hand) <= 3:
        yield from reversed(plays)
    yield from (m for m in natural if ds.size(m) >= 3 and ds.strength(m, view.inverted) < 9)
    yield from (m for m in natural if ds.count_rank(view.hand, ds.rank(m)) == ds.size(m))
    if moves[0] == ds.PASS and ds.size(view.hand) > 8:
        yield ds.PASS
    yield from natural
    yield from plays


def play(view, moves):
    return next(ideas(view, moves))
