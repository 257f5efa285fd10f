"""Long tables of matches and hands, for users' own questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis.moments import block_size
from daifugo_sim.batch import scores
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.core import outcome
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.table import BEGGAR, SEATS
from daifugo_sim.notation.cards import TITLE_NAMES

_PLAYERS = np.arange(SEATS, dtype=np.int8)


def _frame(
    chunk: Chunk, names: Sequence[str], setup: Setup, columns: dict[str, NDArray[Any]]
) -> pd.DataFrame:
    """Rows from arrays by match, hand and player, in which any axis may have length 1."""
    number = np.arange(chunk.first, chunk.stop, dtype=np.int32 if chunk.stop < 2**31 else np.int64)
    labels = {"match": number[:, None, None], "block": number[:, None, None] // block_size(setup)}
    arrays = labels | {"player": _PLAYERS, "seat": scores.seats_of(chunk)[:, None]} | columns
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    flat = {name: np.broadcast_to(array, shape).flatten() for name, array in arrays.items()}
    rows = pd.DataFrame(flat, copy=False)
    strategies = pd.Series(names, dtype=pd.CategoricalDtype(list(dict.fromkeys(names))))
    rows.insert(3, "strategy", pd.Series(strategies.array.take(rows["player"].to_numpy())))
    return rows


def match_rows(chunk: Chunk, names: Sequence[str], setup: Setup) -> pd.DataFrame:
    """Each player's share of the win, points, and number of hands with each title."""
    got = scores.scores_of(chunk)[:, None].astype(np.int16)
    columns: dict[str, NDArray[Any]] = {
        "win": got[..., scores.WIN] / np.float32(scores.WHOLE_WIN),
        "points": got[..., scores.POINTS],
    }
    titles = {name: got[..., scores.TITLES + n] for n, name in enumerate(scores.TITLE_COLUMNS)}
    return _frame(chunk, names, setup, columns | titles)


def hand_rows(chunk: Chunk, names: Sequence[str], setup: Setup) -> pd.DataFrame:
    """Each player's title and points, whether they had the joker, and the hand's own counts."""
    titles, outcomes = scores.titles_of(chunk), chunk.outcomes[..., None]
    seats = scores.seats_of(chunk)[:, None]
    columns = {
        "hand": np.arange(1, setup.hands + 1, dtype=np.int16)[:, None],
        "title": titles,
        "points": BEGGAR - titles,
        "dealt_joker": outcome.JOKER_DEALT.of(outcomes) == seats,
        "held_joker": outcome.JOKER_HELD.of(outcomes) == seats,
        "turns": outcome.TURNS.of(outcomes).astype(np.int16),
        "revolutions": outcome.REVOLUTIONS.of(outcomes).astype(np.int8),
        "eight_stops": outcome.EIGHT_STOPS.of(outcomes).astype(np.int8),
    }
    rows = _frame(chunk, names, setup, columns)
    rows["title"] = pd.Categorical.from_codes(rows["title"], pd.Index(TITLE_NAMES), ordered=True)
    return rows
