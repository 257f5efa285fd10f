"""A little pipeline that ends on the play of median strength."""

from functools import partial, reduce

import daifugo_sim as ds


def pipe(value, *steps):
    return reduce(lambda acc, step: step(acc), steps, value)


def widest(plays):
    width = max(map(ds.size, plays))
    return [p for p in plays if ds.size(p) == width]


def lower_middle(xs):
    return xs[(len(xs) - 1) // 2]


def play(view, moves):
    return pipe(
        moves,
        partial(filter, None),
        list,
        widest,
        partial(sorted, key=lambda m: ds.strength(m, view.inverted)),
        lower_middle,
    )
