"""Trying moves from one seat's view, on guesses at the hidden cards."""

import concurrent.futures
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.players.evaluator.weights import SHIPPED, table_for
from daifugo_sim.players.lookahead.interface import brief_playouts, get_ready, sample_worlds
from daifugo_sim.players.lookahead.sampling import Worlds
from daifugo_sim.players.view import View, scratch_of

MAX_PLAYOUTS = 10**9
MODEL = (
    "The playouts have expert in every seat, yours too. The intervals cover "
    "their sampling error, and not how real players differ from that."
)

_BATCH = 4096  # playouts at a time, so that Ctrl-C is heard


class Trials:
    """Playouts from a view. A seed and a number fix its guesses, and none is used twice."""

    def __init__(self, view: View, seed: int, number: int) -> None:
        get_ready()
        self._view, scratch = view, scratch_of(view)
        scratch["stream"], scratch["draws"] = stream_for(seed, CHOICES, number), 0

    def points(self, moves: Moves, worlds: int, threads: int = 1) -> Iterator[NDArray[np.int8]]:
        """The seat's points by world and move, in new worlds, some at a time."""
        view, batch = self._view, _BATCH // len(moves)
        sizes = [min(batch, worlds - first) for first in range(0, worlds, batch)]

        def play(drawn: Worlds) -> NDArray[np.int8]:
            points = brief_playouts(view, drawn, moves, table_for(view, SHIPPED))
            return points[..., view.seat].astype(np.int8)

        with concurrent.futures.ThreadPoolExecutor(threads, "daifugo") as pool:
            for first in range(0, len(sizes), threads):
                drawn = [sample_worlds(view, size) for size in sizes[first : first + threads]]
                yield from (pool.map if len(drawn) > 1 else map)(play, drawn)
