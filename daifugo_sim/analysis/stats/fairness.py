"""How much one hand decides the next: measures that differ between rules even for equal players."""

import numpy as np

from daifugo_sim.analysis.stats.moments import Estimate, Moments
from daifugo_sim.core.seats import MILLIONAIRE
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.run.scores import WHOLE_WIN, WIN, Counts, players_in, seats_by_title

FAIRNESS = {
    "millionaire_stays": "Millionaire stays",
    "beggar_escapes": "Beggar escapes",
    "first_winner_wins": "Hand 1's winner wins",
}


def fairness_of(chunk: Chunk, scores: Counts) -> Counts:
    """A row for each match, with an amount for each measure in `FAIRNESS`."""
    seats = seats_by_title(chunk)
    stays = (seats[:, 1:, MILLIONAIRE] == seats[:, :-1, MILLIONAIRE]).sum(axis=1)
    escapes = (seats[:, 1:, -1] != seats[:, :-1, -1]).sum(axis=1)
    first_winner = players_in(chunk, seats[:, :1, MILLIONAIRE])[:, 0]
    first_wins = scores[np.arange(len(scores)), first_winner, WIN]
    return np.stack([stays, escapes, first_wins], axis=1, dtype=np.int32)


def fairness_rates(sums: Moments, hands: int, signed: bool = False) -> dict[str, Estimate]:
    """Each measure as a rate, from sums of `fairness_of` or, if `signed`, of differences in it."""

    def rate(index: int, most: int) -> Estimate:
        top = max(most, 1)  # a match of one hand has no next hand, and so no rate
        estimate = sums[index].estimate(-top if signed else 0, top, swing=top)
        return estimate.scaled(1 / most if most else np.nan)

    rates = rate(0, hands - 1), rate(1, hands - 1), rate(2, WHOLE_WIN)
    return dict(zip(FAIRNESS, rates, strict=True))
