"""Where chunks are played: on threads, or on the calling thread. `cluster` has the third way."""

import concurrent.futures
import time
from collections.abc import Callable
from typing import Any, Protocol

Job = Callable[[int, int], Any]
"""Plays the matches from a first number up to a stop, and returns what is wanted of them."""


class Pending(Protocol):
    """A chunk that is being played."""

    def result(self) -> tuple[Any, float]:
        """Wait for it: what the job returned, and the seconds that it took."""


def timed(job: Job, first: int, stop: int) -> tuple[Any, float]:
    """Run a job, and time it."""
    start = time.perf_counter()
    return job(first, stop), time.perf_counter() - start


class Pool:
    """Plays each chunk on the calling thread, where a debugger and Ctrl-C can reach Python code."""

    chunk_seconds = 0.05
    """How long a chunk should take: far above what it costs to hand over, far below a second."""

    chunk_hands = 1 << 19
    """The most hands in a chunk, which bounds its memory."""

    def window(self) -> int:
        """How many chunks to keep in flight."""
        return 1

    def backlog(self) -> int:
        """How many more to queue, only to show that there is work for more workers."""
        return 0

    def submit(self, job: Job, first: int, stop: int) -> Pending:
        """Start a chunk."""
        future = concurrent.futures.Future[tuple[Any, float]]()
        future.set_result(timed(job, first, stop))
        return future

    def close(self) -> None:
        """Drop whatever is unfinished, without waiting for it."""


class Threads(Pool):
    """Plays chunks side by side. The compiled loops release the GIL."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._executor = concurrent.futures.ThreadPoolExecutor(threads, "daifugo")

    def window(self) -> int:
        return 2 * self._threads + 2

    def submit(self, job: Job, first: int, stop: int) -> Pending:
        return self._executor.submit(timed, job, first, stop)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
