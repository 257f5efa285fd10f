"""Cutting a run into chunks, and adding up their results in order.

Chunk sizes follow the clock, so nothing that a user sees may depend on them. Sums are exact
integers, and a run that stops by itself is looked at only after fixed numbers of matches.
"""

import collections
import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from types import TracebackType
from typing import Any, Self, TypeVar

from daifugo_sim.core.match.setup import MAX_MATCHES
from daifugo_sim.errors import Count, InputError, Interrupted, whole_number
from daifugo_sim.external.host import Host
from daifugo_sim.loops.driver import share_compiling
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument
from daifugo_sim.players.identity.mutations import tracking_mutations
from daifugo_sim.players.player import CALLEES
from daifugo_sim.resources import usable_cores
from daifugo_sim.run.lineups import warn_of_doubts
from daifugo_sim.run.pools import Job, Pending, Pool, Threads
from daifugo_sim.run.progress import progress_bar

T = TypeVar("T")

DEFAULT_MATCHES = 100_000
MAX_THREADS = 1024

_FINEST_PRECISION = 1e-6
_SECONDS_TO_JUDGE = 2  # a run's speed
_YEAR = 365 * 24 * 3600


def match_count(matches: Count | None, default: int = DEFAULT_MATCHES) -> int:
    """A user's number of matches, checked, or the default."""
    return default if matches is None else whole_number("matches", matches, 1, MAX_MATCHES)


def thread_count(threads: int | None) -> int:
    """A user's number of threads, checked. By default there is one for each usable core."""
    return whole_number("threads", usable_cores() if threads is None else threads, 1, MAX_THREADS)


def cap_for(matches: Count | None, precision: float) -> int:
    """The cap on a run that plays to a precision, given as a share of the values' range."""
    if matches is None and precision < _FINEST_PRECISION:
        raise InputError(
            "That precision would take over a trillion matches, and so months or years. "
            f"Ask for a coarser one, or cap the run with {argument('matches')}."
        )
    return match_count(matches, MAX_MATCHES)


def next_look(played: int, block: int) -> int:
    """The first point after `played` at which a run may stop by itself: eight to each doubling."""
    an_eighth = 1 << max(0, (played // block).bit_length() - 4)  # of the last power of two
    stride = block * max(32, an_eighth)
    return (played // stride + 1) * stride


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back the first Ctrl-C or SIGTERM until the end, so that no chunk is half counted."""
    caught: list[int] = []
    handlers: dict[int, Any] = {}

    def hold(number: int, frame: Any) -> None:
        caught.append(number)
        if len(caught) > 1:
            handlers[number](number, frame)

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(signal.getsignal(number)):
                handlers[number] = signal.signal(number, hold)
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if caught:
        handlers[caught[0]](caught[0], None)


class Runner:
    """Plays jobs for some plans. As a context, it turns Ctrl-C into `interrupted`."""

    def __init__(
        self, plans: Sequence[Plan], threads: int | None, scheduler: Any, progress: bool
    ) -> None:
        self.interrupted = False
        self.threads = thread_count(threads)
        self._plans, self._scheduler, self._progress = plans, scheduler, progress
        self._size = self.block = plans[0].setup.players
        timeout = max(plan.program_timeout for plan in plans)
        self.host = Host(timeout, self.block) if timeout else None
        self.client_stats = self.host.stats if self.host else {}  # it grows as programs play
        if self.host:
            self._check_programs()
        if scheduler is None:
            share_compiling(plans)
        warn_of_doubts(plans)
        for plan in plans:
            plan.entries  # noqa: B018  (compiling now reports an error before any work is done)

    def _check_programs(self) -> None:
        """Find each program, and get the strategies beside it ready, before any is started."""
        if self._scheduler is not None:
            raise InputError(
                "A cluster does not run programs: that would start a command on other machines, "
                f"which may not have it. Leave out {argument('scheduler')}."
            )
        for player in (each for plan in self._plans if plan.has_programs for each in plan.players):
            if player.program:
                player.program.found()
            player.get_ready()

    def __enter__(self) -> Self:
        self._stack = contextlib.ExitStack()
        self._pool = self._open_pool()
        self._stack.callback(self._pool.close)
        if self.host:
            side_by_side = self.threads if isinstance(self._pool, Threads) else 0
            self._stack.enter_context(self.host.opened(side_by_side))
        in_python = (each for plan in self._plans for each in plan.players if each.in_python)
        fingerprints = {each.strategy: each.fingerprint for each in in_python}
        self._stack.enter_context(tracking_mutations(fingerprints))
        self.show = self._stack.enter_context(progress_bar(self._progress))
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self._stack.close()
        self.interrupted = isinstance(error, KeyboardInterrupt)
        return self.interrupted

    def _open_pool(self) -> Pool:
        """Where to play: on a cluster, on threads, or on this thread if Python code needs it."""
        if self._scheduler is not None:
            from daifugo_sim.run.cluster import Cluster

            return Cluster(self._scheduler, self._plans)
        if any(plan.in_python for plan in self._plans):
            return Pool()
        # A strategy that starts a run has the shared generators, and threads would wait for them.
        draws = any(each.seeds_generators for plan in self._plans for each in plan.players)
        return Pool() if draws and CALLEES.get() is not None else Threads(self.threads)

    def _next_size(self, first: int, stop: int, most_hands: int) -> int:
        """How many matches the chunk that starts at `first` should have.

        With a batched strategy, it runs to the end of the batch. Otherwise it is whole blocks, of
        the size that recent chunks' timing suggests, and smaller towards the end of the run.
        """
        if batch := max(plan.batch_size for plan in self._plans):
            return batch - first % batch
        block, window = self.block, self._pool.window()
        share = max((stop - first) // window, self._size // 8, block)  # so that they end together
        most = max(block, most_hands // self._plans[0].setup.hands)
        size = min(self._size, share, most)
        step = 16 * block if size > 16 * block else block  # whole vectors, if it is that large
        return size - size % step

    def chunks(
        self, job: Job, first: int, stop: int, looks: bool = False, most_hands: int = 0
    ) -> Iterator[tuple[int, Any]]:
        """Each chunk's stop and result, in order. With `looks`, no chunk spans a `next_look`.

        Chunks that are to be files may have `most_hands`, and then take up to a second.
        """
        pool, block = self._pool, self.block
        in_flight = collections.deque[tuple[int, int, Pending]]()  # each with its stop and size
        while in_flight or first < stop:
            while first < stop and len(in_flight) < pool.window() + pool.backlog():
                size = self._next_size(first, stop, most_hands or pool.chunk_hands)
                end = min(first + size, stop, next_look(first, block) if looks else stop)
                in_flight.append((end, end - first, pool.submit(job, first, end)))
                first = end
            end, count, pending = in_flight.popleft()
            result, seconds = pending.result()
            # Aim later chunks at the target time, by this one's speed, but grow them in steps.
            target_seconds = 1 if most_hands else pool.chunk_seconds
            fitting = int(count * target_seconds / max(seconds, 1e-6))
            largest = 16 * max(count, self._size // 16)
            self._size = max(block, min(fitting, largest))
            yield end, result

    def add_up(
        self,
        chunks: Iterator[tuple[int, T]],
        add: Callable[[T], object],
        cap: int,
        needed: Callable[[], float] | None = None,
    ) -> None:
        """Give each result to `add`, until there are no more or the question is answered.

        `needed` is called at each look. It returns 0 to stop, or a guess at the matches in all.
        """
        total, started = cap, None
        for played, result in chunks:
            with uninterrupted():
                if self.host:
                    self.host.count(played)
                add(result)
            started = started or (time.monotonic(), played)  # the first chunk may have compiled
            if needed and (next_look(played - 1, self.block) == played or played == cap):
                if not (guess := needed()):
                    return
                total = int(min(cap, guess))
                seconds = time.monotonic() - started[0]
                if cap == MAX_MATCHES and seconds > _SECONDS_TO_JUDGE:
                    _refuse_years(total, (played - started[1]) / seconds)
            if total < MAX_MATCHES:
                self.show(played, total)

    def deliver(self, results: T | None) -> T:
        """Return the results, or after Ctrl-C raise `Interrupted` with them."""
        if self.interrupted or results is None:
            raise Interrupted(results)
        return results


def _refuse_years(matches: int, rate: float) -> None:
    if matches > rate * _YEAR:
        raise InputError(
            f"That would take about {matches:.0e} matches, which is over a year at {rate:,.0f} a "
            "second. Ask for a coarser precision or margin, or cap the run with "
            f"{argument('matches')}."
        )
