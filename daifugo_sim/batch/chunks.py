"""A stretch of matches, as the loops leave it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Chunk(NamedTuple):
    """Consecutive matches: a seating for each, and an outcome for each of its hands."""

    first: int
    seatings: NDArray[np.int32]
    outcomes: NDArray[np.int64]
    players: int

    @property
    def stop(self) -> int:
        """The number of the match after its last."""
        return self.first + len(self.seatings)

    def cut(self, first: int, stop: int) -> "Chunk":
        """Its matches with numbers from `first` up to `stop`."""
        rows = slice(first - self.first, stop - self.first)
        return Chunk(first, self.seatings[rows], self.outcomes[rows], self.players)


def joined(chunks: Sequence[Chunk]) -> Chunk:
    """Consecutive chunks as one."""
    seatings, outcomes = [chunk.seatings for chunk in chunks], [chunk.outcomes for chunk in chunks]
    return Chunk(
        chunks[0].first, np.concatenate(seatings), np.concatenate(outcomes), chunks[0].players
    )
