"""What each player got from each match, as small arrays."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.core import outcome
from daifugo_sim.core.table import BEGGAR, SEATS, of_seat
from daifugo_sim.jit.compiling import kernel

Counts = NDArray[np.int32]

WHOLE_WIN = 12
"""Wins are counted in twelfths, so that a tie of any size shares one exactly (M5)."""

WIN, POINTS, TITLES = 0, 1, 2
"""A player's scores: the win, the points, and from `TITLES` on the hands with each title."""

TITLE_COLUMNS = ("millionaire", "rich", "poor", "beggar")


@kernel
def _score(seatings: NDArray[np.uint8], outcomes: NDArray[np.uint32], scores: Counts) -> None:
    for row in range(len(seatings)):
        best = tied = 0
        for seat in range(SEATS):
            mine, points = scores[row, of_seat(int(seatings[row]), seat)], 0
            for hand in range(outcomes.shape[1]):
                title = of_seat(int(outcomes[row, hand]), seat)
                mine[TITLES + title] += 1
                points += BEGGAR - title
            mine[POINTS], best = points, max(best, points)
        for player in range(SEATS):
            tied += scores[row, player, POINTS] == best
        share = WHOLE_WIN // tied
        for player in range(SEATS):
            scores[row, player, WIN] = share * (scores[row, player, POINTS] == best)


def scores_of(chunk: Chunk) -> Counts:
    """By match and player: the win, the points, and the number of hands with each title."""
    scores = np.zeros((len(chunk.seatings), SEATS, TITLES + len(TITLE_COLUMNS)), np.int32)
    _score(chunk.seatings, chunk.outcomes, scores)
    return scores


_UNPACKED = np.array(
    [[of_seat(byte, seat) for seat in range(SEATS)] for byte in range(256)], np.int8
)
_INVERSES = _UNPACKED.argsort(axis=1).astype(np.int8)


def seats_of(chunk: Chunk) -> NDArray[np.int8]:
    """By match and player: the seat."""
    return _INVERSES.take(chunk.seatings, axis=0)


def players_in(chunk: Chunk, seats: NDArray[np.int8]) -> NDArray[np.int8]:
    """By match and hand: the player in the seat given."""
    return (chunk.seatings[:, None] >> 2 * seats.astype(np.uint8) & 3).astype(np.int8)


def seats_by_title(chunk: Chunk) -> NDArray[np.int8]:
    """By match, hand and title: the seat."""
    return _INVERSES.take(outcome.TITLES.of(chunk.outcomes), axis=0)


def titles_of(chunk: Chunk) -> NDArray[np.int8]:
    """By match, hand and player: the title."""
    packed = outcome.TITLES.of(chunk.outcomes).astype(np.uint8)
    return (packed[:, :, None] >> 2 * seats_of(chunk).view(np.uint8)[:, None, :] & 3).view(np.int8)
