"""Long tables of matches and hands, for users' own questions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis.moments import block_size
from daifugo_sim.batch import scores
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.core import outcome
from daifugo_sim.core.setup import Setup
from daifugo_sim.notation.cards import titles_for

Columns = dict[str, NDArray[Any]]
"""Arrays by match, hand and player, in which any axis may have length 1."""

_PIECE_HANDS = 1 << 14


def rows_of(
    chunks: Sequence[Chunk],
    names: Sequence[str],
    setup: Setup,
    columns_of: Callable[[Chunk], Columns],
) -> pd.DataFrame:
    """A long table, filled a piece at a time so that nothing as large is made on the way."""
    kinds = list(dict.fromkeys(names))
    codes = np.array([kinds.index(name) for name in names], np.int8)
    matches, whole, at = sum(len(chunk.seatings) for chunk in chunks), Columns(), 0
    players = np.arange(len(names), dtype=np.int8)
    number_type = np.int32 if chunks[-1].stop < 2**31 else np.int64
    for chunk in (piece for each in chunks for piece in _pieces(each, setup)):
        number = np.arange(chunk.first, chunk.stop, dtype=number_type)[:, None, None]
        arrays: Columns = {"match": number, "block": number // block_size(setup)}
        arrays |= {"player": players, "strategy": codes, "seat": scores.seats_of(chunk)[:, None]}
        arrays |= columns_of(chunk)
        if not whole:
            shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))[1:]
            whole = {name: np.empty((matches, *shape), each.dtype) for name, each in arrays.items()}
        for name, array in arrays.items():
            whole[name][at : at + len(number)] = array
        at += len(number)
    flat: dict[str, Any] = {name: array.ravel() for name, array in whole.items()}
    flat["strategy"] = pd.Categorical.from_codes(flat["strategy"], pd.Index(kinds))
    if "title" in flat:
        of_place, titles = pd.factorize(pd.Index(titles_for(len(names))))
        flat["title"] = pd.Categorical.from_codes(
            of_place.astype(np.int8)[flat["title"]], titles, True
        )
    return pd.DataFrame(flat, copy=False)


def _pieces(chunk: Chunk, setup: Setup) -> list[Chunk]:
    step = max(1, _PIECE_HANDS // setup.hands)
    return [chunk.cut(first, first + step) for first in range(chunk.first, chunk.stop, step)]


def match_columns(chunk: Chunk) -> Columns:
    """Each player's share of the win, points, and number of hands with each title."""
    got = scores.scores_of(chunk)[:, None].astype(np.int16)
    columns: Columns = {
        "win": got[..., scores.WIN] / np.float32(scores.WHOLE_WIN),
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
