"""Greedy, except that one time in ten it plays something at random."""

import random

import daifugo_sim as ds


def play(view, moves, epsilon=0.1):
    if random.random() < epsilon:
        return random.choice(list(moves))
    return ds.greedy(view, moves)
