"""The records of many whole matches at once.

These are the bytes that `json.dumps` makes of `writing.record_of`, and a test holds them so.
"""

import functools
import itertools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.arrays import joined_texts
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.exchange import exchange_ways
from daifugo_sim.core.match.log import exchanged_in, turns_in
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.seats import unpacked
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.cards import format_each
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.records.writing import record_format
from daifugo_sim.run.scores import pick, seats_by_title


def _turns(chunk: Chunk, logs: NDArray[np.record]) -> Any:
    """Each hand's turns."""
    counts = outcome.TURNS.of(chunk.outcomes).ravel()
    kinds, seats, moves = turns_in(logs)
    # One number for each different turn: a play is itself, and a choice is below 0.
    chosen = np.flatnonzero(kinds != Phase.PLAY.value)
    moves[chosen] = ~(moves[chosen] << 3 | kinds[chosen])
    codes, distinct = pd.factorize(moves)
    turns = ((Phase.PLAY, n) if n >= 0 else (~n & 7, ~n >> 3) for n in distinct.tolist())
    texts = [
        f'[{seat}, "{text}"]'
        for text in itertools.starmap(format_turn, turns)
        for seat in range(chunk.players)
    ]
    return joined_texts(texts, codes * chunk.players + seats, counts, ", ")


def _exchange(titles: int, rules: Masks) -> str:
    """A template that takes what each seat gave."""
    ways = exchange_ways(titles, rules)
    return ", ".join(f'{{{{"from": {a}, "to": {b}, "cards": "{{{a}}}"}}}}' for a, b in ways)


def _hands(plan: Plan, chunk: Chunk, logs: NDArray[np.record]) -> Iterator[str]:
    players = chunk.players
    template = functools.cache(functools.partial(_exchange, rules=plan.setup.masks))
    deals, gifts = (
        format_each(cards[..., :players].reshape(-1, players)).tolist()
        for cards in (logs["dealt"], exchanged_in(logs)[0])
    )
    finishes = seats_by_title(chunk).reshape(-1, players).tolist()
    parts = deals, logs["last_titles"].ravel().tolist(), gifts
    for deal, titles, gave, turns, finish in zip(
        *parts, _turns(chunk, logs), finishes, strict=True
    ):
        dealt, exchange = '", "'.join(deal), template(titles).format(*gave)
        yield (
            f'{{"deal": ["{dealt}"], "exchange": [{exchange}], "turns": [{turns}], '
            f'"finish": {finish}}}'
        )


def lines_of(plan: Plan, chunk: Chunk, logs: NDArray[np.record]) -> bytes:
    """A line for each match of a chunk, whose hands left these logs."""
    setup, hands, lines = plan.setup, list(_hands(plan, chunk, logs)), []
    places = pick(outcome.TITLES.of(chunk.outcomes)[..., None], np.arange(chunk.players))
    points = chunk.points_for(places).sum(axis=1).tolist()
    version = record_format(setup.rules, bool(setup.start.places))
    start = f'{{"format": {version}, "seed": {setup.seed}'
    rules = json.dumps(list(setup.rules.names))
    names = functools.cache(lambda seating: json.dumps(plan.names_by_seat(seating)))
    for row, seating in enumerate(chunk.seatings.tolist()):
        own = ", ".join(hands[row * setup.hands : (row + 1) * setup.hands])
        titles = ""
        if setup.start.places:
            titles = f'"titles": {unpacked(int(logs["last_titles"][row, 0]), chunk.players)}, '
        lines.append(
            f'{start}, "match": {chunk.first + row}, "rules": {rules}, '
            f'"players": {names(seating)}, {titles}"hands": [{own}], "points": {points[row]}}}\n'
        )
    return "".join(lines).encode()
