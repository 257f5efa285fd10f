"""A row for each player in each hand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import JOKER, JOKERS, REAL, jokers_in
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.log import exchanged_in
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.run import scores
from daifugo_sim.storage.tables.frames import Columns, seat_columns

ROW_BYTES = 56


def count_rows(chunk: Chunk) -> NDArray[np.int64]:
    """How many each match has."""
    return np.full(len(chunk.outcomes), chunk.outcomes.shape[1] * chunk.players)


def _held(dealt: Any, gave: Any, received: Any) -> Any:
    """A card may go and come back, or come and go. Jokers are alike, and so are counted."""
    jokers = jokers_in(dealt) - jokers_in(gave) + jokers_in(received)
    return ((dealt ^ gave ^ received) & REAL) | np.array([0, JOKER, JOKERS])[jokers]


def columns_of(
    plan: Plan, chunk: Chunk, logs: NDArray[np.record], out: Columns | None = None
) -> Columns:
    """Each player's cards before, in and after the exchange, and the titles before and after.

    It fills any `out`.
    """
    columns = seat_columns(chunk, plan.setup, np.int64)
    seats, titles = columns["seat"], scores.titles_of(chunk)
    before = logs["last_titles"][..., None]
    last = np.where(before == NO_TITLES, np.int8(-1), scores.pick(before, seats))
    by_seat = logs["dealt"], *exchanged_in(logs)
    places = MAX_SEATS * np.arange(logs.size).reshape(*logs.shape, 1) + seats  # once flattened
    dealt, gave, received = (each.take(places) for each in by_seat)
    columns |= {
        "hand": np.arange(1, plan.setup.hands + 1, dtype=np.int16)[:, None],
        "dealt": dealt,
        "gave": gave,
        "received": received,
        "held": _held(dealt, gave, received),
        "last_title": last,
        "title": titles,
        "points": chunk.points_for(titles),
    }
    out = out or {name: np.empty(titles.size, each.dtype) for name, each in columns.items()}
    for name, each in columns.items():
        out[name].reshape(titles.shape)[...] = each
    return out
