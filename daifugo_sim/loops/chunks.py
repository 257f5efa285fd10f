"""A stretch of matches, as the loops leave it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Chunk(NamedTuple):
    """Consecutive matches: a seating for each, and an outcome for each of its hands."""

    first: int
    seatings: NDArray[np.int32]
    outcomes: NDArray[np.int64]
    players: int
    points: NDArray[np.signedinteger]  # what each place is worth in each hand

    @property
    def stop(self) -> int:
        """The number of the match after its last."""
        return self.first + len(self.seatings)

    def cut(self, first: int, stop: int) -> "Chunk":
        """The chunk's matches with numbers from `first` up to `stop`."""
        rows = slice(first - self.first, stop - self.first)
        return self._replace(
            first=first, seatings=self.seatings[rows], outcomes=self.outcomes[rows]
        )

    def first_difference(self, other: "Chunk") -> int | None:
        """The number of the first match that goes otherwise in another play of the same ones."""
        differs = (self.outcomes != other.outcomes).any(axis=1) | (self.seatings != other.seatings)
        return self.first + int(differs.argmax()) if differs.any() else None

    def points_for(self, places: NDArray[Any]) -> NDArray[Any]:
        """What some places are worth. Their first two axes are the match and the hand."""
        hands = np.arange(len(self.points)).reshape(-1, *[1] * (places.ndim - 2))
        return np.asarray(self.points[hands, places])


def joined(chunks: Sequence[Chunk]) -> Chunk:
    """Consecutive chunks as one."""
    seatings, outcomes = [chunk.seatings for chunk in chunks], [chunk.outcomes for chunk in chunks]
    return chunks[0]._replace(seatings=np.concatenate(seatings), outcomes=np.concatenate(outcomes))
