"""Long tables of matches and hands, for users' own questions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.phases import TURNS
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.run import scores

Columns = dict[str, NDArray[Any]]
"""Arrays by match, hand and player, in which any axis may have length 1."""

TASKS = [phase.name.lower() for phase in TURNS]
"""The kinds of turn, from `Phase.PLAY` on."""

_PIECE_HANDS = 1 << 14


def seat_columns(chunk: Chunk, setup: Setup, number_type: type) -> Columns:
    """Who sat where in which match."""
    number: NDArray[Any] = np.arange(chunk.first, chunk.stop, dtype=number_type)[:, None, None]
    players = np.arange(chunk.players, dtype=np.int8)
    columns = {"match": number, "block": number // setup.block_size}
    return columns | {
        "player": players,
        "strategy": players,
        "seat": scores.seats_of(chunk)[:, None],
    }


def _labels(names: Sequence[str]) -> dict[str, Sequence[str]]:
    """For each categorical column, the label of each player or place. Labels may repeat."""
    titles = titles_for(len(names))
    return {"strategy": names, "title": titles, "last_title": titles, "task": TASKS}


def coded(columns: Columns, names: Sequence[str]) -> Columns:
    """The columns, with players and places turned into category codes. -1 stays, for none."""
    recoded = dict(columns)
    for column, labels in _labels(names).items():
        if column in columns:
            categories = [*dict.fromkeys(labels)]
            codes = [*map(categories.index, labels), -1]  # so that index -1 gives -1
            recoded[column] = np.array(codes, np.int8).take(columns[column])
    return recoded


def labelled(columns: Columns, names: Sequence[str]) -> dict[str, Any]:
    """Flat columns from `coded`, with their codes turned into pandas categoricals."""
    found: dict[str, Any] = dict(columns)
    for column, labels in _labels(names).items():
        if column in columns:
            kind = pd.CategoricalDtype([*dict.fromkeys(labels)], ordered="title" in column)
            found[column] = pd.Categorical.from_codes(found[column], dtype=kind, validate=False)
    return found


def rows_of(
    chunks: Sequence[Chunk],
    names: Sequence[str],
    setup: Setup,
    columns_of: Callable[[Chunk], Columns],
) -> pd.DataFrame:
    """A long table, filled a piece at a time so that nothing as large is made on the way."""
    matches = sum(len(chunk.seatings) for chunk in chunks)
    whole = Columns()
    at = 0
    number_type = np.int32 if chunks[-1].stop < 2**31 else np.int64
    for chunk in (piece for each in chunks for piece in _pieces(each, setup)):
        arrays = coded(seat_columns(chunk, setup, number_type) | columns_of(chunk), names)
        if not whole:
            shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))[1:]
            whole = {name: np.empty((matches, *shape), each.dtype) for name, each in arrays.items()}
        for name, array in arrays.items():
            whole[name][at : at + len(chunk.seatings)] = array
        at += len(chunk.seatings)
    flat = {name: array.ravel() for name, array in whole.items()}
    return pd.DataFrame(labelled(flat, names), copy=False)


def bytes_a_match(chunk: Chunk, setup: Setup, columns_of: Callable[[Chunk], Columns]) -> int:
    """The memory that one match takes in the table that `rows_of` would make."""
    one = chunk.cut(chunk.first, chunk.first + 1)
    arrays = (seat_columns(one, setup, np.int32) | columns_of(one)).values()
    return sum(each.nbytes for each in np.broadcast_arrays(*arrays))


def _pieces(chunk: Chunk, setup: Setup) -> list[Chunk]:
    step = max(1, _PIECE_HANDS // setup.hands)
    return [chunk.cut(first, first + step) for first in range(chunk.first, chunk.stop, step)]


def match_columns(chunk: Chunk) -> Columns:
    """Each player's share of the win, points, and number of hands with each title."""
    got = scores.narrow_scores_of(chunk)[:, None]
    columns: Columns = {
        "win": got[..., scores.WIN].astype(np.float32) / np.float32(scores.WHOLE_WIN),
        "points": got[..., scores.POINTS],
    }
    return columns | scores.by_title(got[..., scores.TITLES :])


def hand_columns(chunk: Chunk) -> Columns:
    """Each player's title and points, whether they had a joker, and the hand's own counts."""
    titles, outcomes = scores.titles_of(chunk), chunk.outcomes[..., None]
    return {
        "hand": np.arange(1, outcomes.shape[1] + 1, dtype=np.int16)[:, None],
        "title": titles,
        "points": chunk.points_for(titles),
        "dealt_joker": scores.joker_holders(chunk, outcome.JOKER_DEALT),
        "held_joker": scores.joker_holders(chunk, outcome.JOKER_HELD),
        "turns": outcome.TURNS.of(outcomes).astype(np.int16),
        "revolutions": outcome.REVOLUTIONS.of(outcomes).astype(np.int8),
        "eight_stops": outcome.STOPS.of(outcomes).astype(np.int8),
    }
