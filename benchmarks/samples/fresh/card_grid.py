"""Lay the hand out as a 13 x 4 grid and shed the cards with the fewest neighbours."""

import numpy as np

import daifugo_sim as ds


def grid(cards):
    return ((int(cards) >> np.arange(52, dtype=np.int64)) & 1).reshape(13, 4)


def play(view, moves):
    hand = grid(view.hand)
    weakness = np.arange(13) if view.inverted else np.arange(12, -1, -1)

    best, best_score = moves[0], -np.inf
    for move in moves:
        if move == ds.PASS:
            continue
        used = grid(ds.cards(move))
        rest = hand - used
        padded = np.pad(rest, ((1, 1), (0, 0)))
        friends = 2 * rest.sum(axis=1, keepdims=True) + padded[:-2] + padded[2:]
        score = np.sum(used * (weakness[:, None] - 2.5 * friends)) - 10 * ds.has_joker(move)
        if score > best_score:
            best, best_score = move, score
    return best
