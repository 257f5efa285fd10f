"""The records of many whole matches at once.

These are the bytes that `json.dumps` makes of `writing.record_of`, and a test holds them so.
"""

import functools
import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.arrays import for_each_distinct
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.scores import pick, seats_by_title
from daifugo_sim.core import outcome
from daifugo_sim.core.course import exchange_ways
from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.rules import format_for
from daifugo_sim.notation.cards import format_cards, format_each, format_move


def _turns(chunk: Chunk, logs: NDArray[np.record]) -> Iterator[str]:
    """Each hand's turns."""
    counts = outcome.TURNS.of(chunk.outcomes).ravel()
    longest = counts.max()
    taken = (np.arange(longest) < counts[:, None]).ravel()
    seats, moves = logs["turns"][:, :, :longest].reshape(-1, 2).compress(taken, axis=0).T
    pieces = np.empty((len(seats), 2), object)
    pieces[:, 0] = np.array([f', [{seat}, "' for seat in range(chunk.players)], object)[seats]
    pieces[:, 1] = for_each_distinct(lambda move: f'{format_move(move)}"]', moves, object)
    flat, stops = pieces.ravel().tolist(), (2 * counts.cumsum()).tolist()
    return ("".join(flat[start:stop])[2:] for start, stop in zip([0, *stops], stops, strict=False))


@functools.cache
def _exchange(titles: int, players: int) -> str:
    """A template that takes what each seat gave."""
    ways = exchange_ways(titles, players) if titles != NO_TITLES else ()
    return ", ".join(f'{{{{"from": {a}, "to": {b}, "cards": "{{{a}}}"}}}}' for a, b in ways)


def _hands(plan: Plan, chunk: Chunk, logs: NDArray[np.record]) -> Iterator[str]:
    players, has_exchange = chunk.players, not plan.setup.rules.no_exchange
    deals = format_each(logs["dealt"][..., :players].reshape(-1, players)).tolist()
    gifts = for_each_distinct(format_cards, logs["gave"][..., :players], object)
    finishes = seats_by_title(chunk).reshape(-1, players).tolist()
    parts = deals, logs["last_titles"].ravel().tolist(), gifts.reshape(-1, players).tolist()
    for deal, titles, gave, turns, finish in zip(
        *parts, _turns(chunk, logs), finishes, strict=True
    ):
        dealt, exchange = '", "'.join(deal), _exchange(titles, players).format(*gave) * has_exchange
        yield (
            f'{{"deal": ["{dealt}"], "exchange": [{exchange}], "turns": [{turns}], '
            f'"finish": {finish}}}'
        )


def lines_of(plan: Plan, chunk: Chunk, logs: NDArray[np.record]) -> bytes:
    """A line for each match of a chunk, whose hands left these logs."""
    setup, hands, lines = plan.setup, list(_hands(plan, chunk, logs)), []
    places = pick(outcome.TITLES.of(chunk.outcomes)[..., None], np.arange(chunk.players))
    points = chunk.points_for(places).sum(axis=1).tolist()
    start = f'{{"format": {format_for(setup.rules)}, "seed": {setup.seed}'
    rules = json.dumps(list(setup.rules.names))
    names = functools.cache(lambda seating: json.dumps(plan.names_by_seat(seating)))
    for row, seating in enumerate(chunk.seatings.tolist()):
        own = ", ".join(hands[row * setup.hands : (row + 1) * setup.hands])
        lines.append(
            f'{start}, "match": {chunk.first + row}, "rules": {rules}, '
            f'"players": {names(seating)}, "hands": [{own}], "points": {points[row]}}}\n'
        )
    return "".join(lines).encode()
