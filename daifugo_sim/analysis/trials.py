"""Trying moves from one seat's view, on guesses at the hidden cards.

A guess that is drawn for playouts is called a world. Guesses are drawn by their likelihood, so a
likely one may be drawn several times. It is then played out once, and counts that many times.
"""

import concurrent.futures
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.bots.lookahead import interface
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.helpers.consequences import points_for
from daifugo_sim.view.view import View, scratch_of

MAX_PLAYOUTS = 10**9
MODEL = (
    "The playouts have expert in every seat, yours too. The intervals cover "
    "their sampling error, and not how real players differ from that."
)

_BATCH = 4096  # playouts at a time, so that Ctrl-C is heard
_GUESSES = 3  # for each world that is asked for
_PILOT = 256  # guesses, from which to tell how unequally they count
_SPREAD = 1.5  # the most for the logs of their weights: about a tenth of the guesses then count


class Stakes(NamedTuple):
    """What a hand's last place is worth, how much more the first, and the mean gap between two."""

    least: int
    gap: int
    step: float


def stakes_in(view: View) -> Stakes:
    """The stakes of a view's hand."""
    last = view.rules.players - 1
    least, most = points_for(view, last), points_for(view, 0)
    return Stakes(least, most - least, (most - least) / last)


class Tried(NamedTuple):
    """Some worlds: the seat's points by world and move, and how many `times` each world counts."""

    points: NDArray[np.int16]
    times: NDArray[np.int16]

    @property
    def totals(self) -> NDArray[np.int64]:
        """Each move's points, summed over the worlds as often as each counts."""
        return self.times.astype(np.int64) @ self.points

    def sums(self, values: NDArray[Any]) -> Moments:
        """The moments of values with a row for each world, which is one observation each."""
        times = self.times.astype(np.int32).reshape(-1, *[1] * (values.ndim - 1))
        return Moments.in_blocks(values * times, 1, times)


class Trials:
    """Playouts from a view. A seed and a number fix its guesses, and none is used twice.

    As in `search`, a guess counts by how well it explains the rivals' turns. Where that would
    leave only a few, it counts less sharply, by a `_power` that is the same for every seed.
    """

    def __init__(self, view: View, seed: int, number: int) -> None:
        interface.get_ready()
        self._view = view
        self._weights = weights_for(view, SHIPPED)
        scratch = scratch_of(view)
        scratch["stream"] = scratch["draws"] = 0
        logs = np.log(self._likelihoods(interface.sample_worlds(view, _PILOT)))
        self._power = _SPREAD / max(_SPREAD, round(float(logs.std()), 1))
        scratch["stream"], scratch["draws"] = stream_for(seed, CHOICES, number), 0

    def _likelihoods(self, guesses: Worlds) -> NDArray[np.float64]:
        return interface.likelihoods(self._view, guesses, self._weights)

    def of(self, moves: Moves, worlds: int, threads: int = 1) -> Iterator[Tried]:
        """Try the moves in new worlds, a batch at a time. Their `times` add up to `worlds`."""
        view = self._view
        batch = _BATCH // len(moves)
        sizes = [min(batch, worlds - first) for first in range(0, worlds, batch)]

        def play(guesses: Worlds, offset: float) -> Tried:
            # Systematic resampling: lay the weights end to end, scaled to one unit for each world
            # that is wanted. A guess is drawn once for each whole number that its stretch covers.
            cumulative = (self._likelihoods(guesses) ** self._power).cumsum()
            ends = offset + cumulative / cumulative[-1] * len(cumulative) / _GUESSES
            times = np.diff(np.floor(ends), prepend=0)
            is_drawn = times > 0
            points = interface.brief_playouts(view, guesses[is_drawn], moves, self._weights)
            return Tried(points[..., view.seat].astype(np.int16), times[is_drawn].astype(np.int16))

        with concurrent.futures.ThreadPoolExecutor(threads, "daifugo") as pool:
            for first in range(0, len(sizes), threads):
                some = sizes[first : first + threads]
                drawn = [(interface.sample_worlds(view, _GUESSES * n), view.random()) for n in some]
                yield from (pool.map if len(drawn) > 1 else map)(lambda each: play(*each), drawn)
