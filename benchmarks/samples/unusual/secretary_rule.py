"""Bounded rationality: look at 1/e of the plays in random order, then take the first better one."""

import math
import random

import daifugo_sim as ds


def quality(view, move):
    rest = view.hand & ~ds.cards(move)
    return -ds.fewest_plays(view, rest) - ds.strength(move, view.inverted) / 10


def play(view, moves):
    applicants = [int(m) for m in moves if m != ds.PASS]
    random.shuffle(applicants)
    cutoff = math.ceil(len(applicants) / math.e)

    incumbent = max(applicants[:cutoff], key=lambda m: quality(view, m))
    aspiration = quality(view, incumbent)
    for move in applicants[cutoff:]:
        if quality(view, move) > aspiration:
            return move
    return incumbent  # recall is allowed, unlike in the classical problem
