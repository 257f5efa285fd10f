"""What each player got from each match, as small arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match import outcome
from daifugo_sim.core.seats import of_seat
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.notation.cards import TITLE_NAMES, titles_for

Counts = NDArray[np.int32]

WHOLE_WIN = 60
"""Wins are counted in sixtieths, so that a tie of any size shares one exactly (M5)."""

WIN, POINTS, TITLES = 0, 1, 2
"""A player's scores: the win, the points, and from `TITLES` on the hands in each place."""


@kernel
def _score(
    seatings: NDArray[np.int32],
    outcomes: NDArray[np.int64],
    worth: Counts,
    seats: tuple[int, ...],
    scores: Counts,
) -> None:
    """Fill `scores` as `scores_of` gives them, from what each place is `worth` in each hand."""
    players = len(seats)  # a tuple's length is a constant, so these loops unroll
    for row in range(len(seatings)):
        best, tied = -(2**31), 0
        for seat in range(players):
            mine = scores[row, of_seat(int(seatings[row]), seat)]
            points = 0
            for hand in range(outcomes.shape[1]):
                title = of_seat(int(outcomes[row, hand]), seat)
                mine[TITLES + title] += 1
                points += worth[hand, title]
            mine[POINTS] = points
            best = max(best, points)
        for player in range(players):
            tied += scores[row, player, POINTS] == best
        share = WHOLE_WIN // tied
        for player in range(players):
            scores[row, player, WIN] = share * (scores[row, player, POINTS] == best)


def scores_of(chunk: Chunk) -> Counts:
    """By match and player: the win, the points, and the number of hands in each place."""
    scores = np.zeros((len(chunk.seatings), chunk.players, TITLES + chunk.players), np.int32)
    worth = chunk.points.astype(np.int32)
    _score(chunk.seatings, chunk.outcomes, worth, tuple(range(chunk.players)), scores)
    return scores


def narrow_scores_of(chunk: Chunk) -> NDArray[np.signedinteger]:
    """`scores_of`, in 16 bits if the points in force leave room."""
    fits = np.abs(chunk.points).max(axis=1).sum() < 2**15
    return scores_of(chunk).astype(np.int16 if fits else np.int32, copy=False)


def by_title(by_place: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Amounts with a last axis of places, added up under each title's column."""
    titles = np.array(titles_for(by_place.shape[-1]))
    shown = [name for name in TITLE_NAMES if name in titles or name != "Commoner"]
    return {name.lower(): by_place[..., titles == name].sum(-1, by_place.dtype) for name in shown}


def pick(packed: NDArray[Any], seats: NDArray[Any]) -> NDArray[np.int8]:
    """The nibbles of the given `seats`, from words that have a nibble for each seat."""
    return np.asarray((packed.astype(np.int32, copy=False) >> (4 * seats)) & 7, np.int8)


@kernel
def _invert(packed: NDArray[np.int32], seats: NDArray[np.int8]) -> None:
    for row in range(len(packed)):
        for seat in range(seats.shape[1]):
            seats[row, of_seat(int(packed[row]), seat)] = seat


def _inverses(packed: NDArray[Any], players: int) -> NDArray[np.int8]:
    """From words with a player or place for each seat: the seat of each, on a new last axis."""
    seats = np.empty((packed.size, players), np.int8)
    _invert(np.require(packed.ravel(), np.int32, "W"), seats)
    return seats.reshape(*packed.shape, players)


def seats_of(chunk: Chunk) -> NDArray[np.int8]:
    """By match and player: the seat."""
    return _inverses(chunk.seatings, chunk.players)


def players_in(chunk: Chunk, seats: NDArray[np.int8]) -> NDArray[np.int8]:
    """By match and hand: the player in the seat given."""
    return pick(chunk.seatings[:, None], seats)


def seats_by_title(chunk: Chunk) -> NDArray[np.int8]:
    """By match, hand and place: the seat."""
    return _inverses(outcome.TITLES.of(chunk.outcomes), chunk.players)


def titles_of(chunk: Chunk) -> NDArray[np.int8]:
    """By match, hand and player: the place."""
    return pick(outcome.TITLES.of(chunk.outcomes)[:, :, None], seats_of(chunk)[:, None, :])


def joker_holders(chunk: Chunk, field: outcome.Field) -> NDArray[np.bool_]:
    """By match, hand and player: whether their seat is in `field`, an outcome's set of seats."""
    seats = field.of(chunk.outcomes).astype(np.int8)[:, :, None]
    return ((seats >> seats_of(chunk)[:, None, :]) & 1).view(np.bool_)
