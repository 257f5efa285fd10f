"""Who meets whom in a tournament."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.streams import PAIRINGS, below, draw, stream_for
from daifugo_sim.jit.compiling import kernel


@kernel
def _fill(seed: int, first: int, ring: NDArray[np.int64], lineups: NDArray[np.int64]) -> None:
    """Fill `lineups` from block `first` on. Each round has an inside-out Fisher-Yates shuffle."""
    entrants = len(ring)
    for row in range(len(lineups)):
        round_, start = divmod(first + row, entrants)
        if row == 0 or start == 0:
            for entrant in range(entrants):
                place = below(draw(stream_for(seed, PAIRINGS, round_), entrant), entrant + 1)
                ring[entrant] = ring[place]
                ring[place] = entrant
        for player in range(lineups.shape[1]):
            lineups[row, player] = ring[(start + player) % entrants]


def pairings_for(
    seed: int, entrants: int, players: int, first: int, stop: int
) -> NDArray[np.int64]:
    """The entrants who play each block from `first` up to `stop`.

    A round shuffles them into a ring, and has a block for each run of neighbours. So each has the
    same number of seats in every round, and meets every other equally often in the long run.
    """
    lineups = np.empty((stop - first, players), np.int64)
    _fill(seed, first, np.empty(entrants, np.int64), lineups)
    return lineups
