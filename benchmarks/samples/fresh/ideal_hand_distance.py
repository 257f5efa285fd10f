"""Move the hand towards an ideal profile, measured by cosine similarity."""

import numpy as np

import daifugo_sim as ds

IDEAL = np.array([0, 0, 0.1, 0.1, 0.2, 1.2, 0.4, 0.5, 0.7, 0.9, 1.2, 1.6, 2.0, 2.5])


def cosine(a, b):
    return np.dot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b))


def play(view, moves):
    ideal = np.concatenate([IDEAL[12::-1], IDEAL[13:]]) if view.inverted else IDEAL
    held = ds.rank_counts(view.hand)

    scores = np.zeros(len(moves))
    for i, move in enumerate(moves):
        rest = held - ds.rank_counts(ds.cards(move))
        if not rest.any():
            return move
        scores[i] = cosine(rest, ideal) + 1.5 * ds.size(move) / held.sum()
    return moves[scores.argmax()]
