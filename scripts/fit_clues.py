"""Fit the ratios by which clues tilt `sample_worlds`, to the self-play of today's `expert`.

    python scripts/fit_clues.py

It prints new values for `LIKELIHOOD_RATIOS` in daifugo_sim/bots/lookahead/clues.py. The true cards
are put among some guesses, and each ratio is corrected so that a softmax picks them out best.
"""

import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import daifugo_sim as ds
from daifugo_sim.bots.lookahead.clues import LIKELIHOOD_RATIOS, played_by_seat, read_clues
from daifugo_sim.view.view import seen_by

TABLES, MATCHES, SHARE, GUESSES = ("standard", "uecda"), 150, 0.1, 31


def clue_counts(game: ds.Game) -> NDArray[np.int64]:
    """How many of the rivals' cards each clue bears on: in truth, and then in each guess."""
    view = game.view()
    truth = [ds.parse_cards(hand) for hand in game.held]
    worlds = np.vstack([truth, ds.sample_worlds(view, GUESSES)])
    clues = read_clues(seen_by(view), played_by_seat(seen_by(view)))
    counts: NDArray[np.int64] = np.sum(ds.size(worlds[:, :, None] & clues), axis=1)
    return counts


def examples(seeds: range) -> Iterator[NDArray[np.int64]]:
    """The counts at a share of the decisions of some matches."""
    chance = random.Random(seeds.start)
    for rules in TABLES:
        for seed in seeds:
            game = ds.Game(seed, rules=rules)
            while not game.over:
                if chance.random() < SHARE:
                    yield clue_counts(game)
                game.play(game.ask("expert"))


def chances(counts: NDArray[np.int64], corrections: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each example, the chance that each of its worlds is the true one."""
    odds = np.exp(counts @ corrections)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """The logs of the factors by which the ratios should change, by Newton's method."""
    corrections = np.zeros(counts.shape[-1])
    for _ in range(10):
        weights = chances(counts, corrections)[..., None]
        gaps = counts - (weights * counts).sum(axis=1, keepdims=True)
        curvature = np.einsum("ewi,ewj->ij", weights * gaps, gaps)
        corrections += np.linalg.solve(curvature, gaps[:, 0].sum(axis=0))
    return corrections


if __name__ == "__main__":
    found = fit(np.array([*examples(range(MATCHES))]))
    held_out = np.array([*examples(range(MATCHES, MATCHES + MATCHES // 3))])
    gain = np.log(chances(held_out, found)[:, 0] * (GUESSES + 1)).mean()
    print((LIKELIHOOD_RATIOS * np.exp(found)).round(2).tolist())
    print(f"On other matches, the true cards' log likelihood rises by {gain:.3f}.")
