"""Playing some of a saved run again, to learn whether today's players are the ones that began it.

Of n saved matches, 8√n are played. A change that alters none of those is 95% sure to alter under
0.4/√n of all matches, which is less than half the reach of the run's own intervals.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator

from daifugo_sim.loops.chunks import Chunk, joined
from daifugo_sim.loops.driver import play_chunk, play_logged
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.identity.randomness import uses_own_generator
from daifugo_sim.run.runner import Runner
from daifugo_sim.storage.runs.folder import SavedRun

_MATCHES_PER_ROOT = 8
_PLACES = 16  # in the run, over which the sample is spread
_REPEATS = 3


@dataclasses.dataclass(frozen=True)
class _Job:
    plan: Plan
    is_logged: bool

    def __call__(self, first: int, stop: int) -> Chunk:
        if self.is_logged:
            return joined([chunk for chunk, _ in play_logged(self.plan, first, stop)])
        return play_chunk(self.plan, first, stop - first)


def _spans(run: SavedRun, batch: int) -> Iterator[Chunk]:
    """The first matches of some evenly spaced parts, in whole batches."""
    block = run.manifest.setup.players
    parts = [part for part in run.parts if part.stop - part.first >= block] or run.parts
    wanted = min(run.played, math.ceil(_MATCHES_PER_ROOT * math.sqrt(run.played)))
    places = min(_PLACES, math.ceil(wanted / batch))
    chosen = parts[:: -max(1, min(len(parts) // places, run.played // wanted))]
    share = wanted / sum(part.stop - part.first for part in chosen)
    for part in reversed(chosen):
        stop = part.first + math.ceil(share * (part.stop - part.first))
        rounded_up = stop + (-stop % batch)
        yield run.read(part).cut(part.first, rounded_up)


class Sample:
    """Some saved matches, and the plan that is to carry on from them."""

    def __init__(self, run: SavedRun, plan: Plan, runner: Runner) -> None:
        self._plan, self._runner = plan, runner
        self._saved = list(_spans(run, plan.batch_size or 1))

    def _play(self, saved: Chunk, more: int = 0, looks: int = 0, is_logged: int = 0) -> Chunk:
        """Play some saved matches again, batched in one of the ways that `_batchings` lists."""
        job = _Job(self._plan, bool(is_logged))
        played = self._runner.chunks(job, saved.first, saved.stop + more, bool(looks))
        return joined([chunk for _, chunk in played]).cut(saved.first, saved.stop)

    def _batchings(self, saved: Chunk) -> Iterator[tuple[int, ...]]:
        """The arguments of `_play` for each way in which these matches can have been batched.

        A network may round otherwise in other company. The run's last batch may have had a short
        block more, `--precision` cuts batches at its looks, and keeping logs can make them smaller.
        """
        if not (size := self._plan.batch_size):
            return iter([()])
        more = range(self._plan.setup.players if saved.stop % size else 1)
        return itertools.product(more, range(2), range(2))

    def first_difference(self) -> int | None:
        """The number of a match that ends otherwise today, if any does."""
        for saved in self._saved:
            ways = self._batchings(saved)
            found = (saved.first_difference(self._play(saved, *way)) for way in ways)
            # They differ only if no way of batching them gives the saved outcomes.
            if (number := next(found)) is not None and None not in found:
                return number
        return None

    def is_repeatable(self) -> bool:
        """Whether the seed fixes today's play, as far as its code and a few tries show."""
        if any(uses_own_generator(player.reached) for player in self._plan.players):
            return False
        once = [self._play(saved) for saved in self._saved]
        return all(each.first_difference(self._play(each)) is None for each in once * _REPEATS)
