"""TOPSIS: choose the play closest to the ideal point and farthest from the worst."""

import numpy as np

import daifugo_sim as ds

WEIGHTS = np.array([0.25, 0.3, 0.1, 0.35])
BENEFIT = np.array([True, False, False, False])


def play(view, moves):
    plays = np.compress(moves != ds.PASS, moves)
    M = np.column_stack(
        [
            [ds.size(m) for m in plays],
            [ds.strength(m, view.inverted) + 1 for m in plays],
            [ds.count_covers(view, m) for m in plays],
            [ds.fewest_plays(view, view.hand & ~ds.cards(m)) for m in plays],
        ]
    ).astype(float)

    V = WEIGHTS * M / np.clip(np.linalg.norm(M, axis=0), 1e-12, None)
    ideal = np.where(BENEFIT, V.max(0), V.min(0))
    worst = np.where(BENEFIT, V.min(0), V.max(0))
    d_ideal = np.linalg.norm(V - ideal, axis=1)
    d_worst = np.linalg.norm(V - worst, axis=1)
    with np.errstate(invalid="ignore"):
        closeness = np.nan_to_num(d_worst / (d_ideal + d_worst))
    return plays[closeness.argmax()]
