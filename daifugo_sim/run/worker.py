"""Playing a job on a Dask worker, just as it would be played here.

A worker's own threads draw from `random`, which would upset a strategy in plain Python that does
too. So such a job is played in a child process, which has the shared generators to itself.
"""

import contextlib
import functools
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from daifugo_sim.errors import InputError
from daifugo_sim.game.game import StrategyError
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.identity import pickling
from daifugo_sim.run.pools import Job, timed

Played = tuple[Any, float] | str
"""What the job returned and the seconds that it took, or else a sentence on what went wrong."""

_COMPILED, _IN_PYTHON = b"c", b"p"  # the last byte of a payload, which pickle ignores
_TRIES = 3  # a child may be killed just before its worker is, and Dask then plays the chunk again
_CHILD = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from daifugo_sim.run.worker import serve; serve()"
)


def pack(job: Job, plans: Sequence[Plan]) -> bytes:
    """A job with the users' own code inside it, for workers that lack their files."""
    strategies = [strategy for plan in plans for strategy in plan.strategies]
    try:
        content = pickling.dumps(job, strategies)
    except Exception as error:
        advice = "Create that object inside it instead."
        raise InputError(f"A strategy cannot be sent to the workers: {error}. {advice}") from None
    return content + (_IN_PYTHON if any(plan.in_python for plan in plans) else _COMPILED)


@functools.lru_cache(maxsize=8)
def _unpack(payload: bytes) -> Job:
    job: Job = pickle.loads(payload)
    return job


def run_packed(payload: bytes, first: int, stop: int) -> Played:
    """On a worker: play a chunk. A strategy that has been seen before is not compiled again."""
    if payload.endswith(_IN_PYTHON):
        return _CHILD_PROCESS.play(payload, first, stop)
    return timed(_unpack(payload), first, stop)


class _ChildProcess:
    """The worker's side. Its threads take turns, as they would for Python's own lock."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._sent = b""

    def play(self, payload: bytes, first: int, stop: int) -> Played:
        """Have the child play a chunk. One that has died is replaced, a few times."""
        with self._lock:
            for _ in range(_TRIES):
                try:
                    reply: Played | StrategyError = self._ask(payload, first, stop)
                except (OSError, EOFError, pickle.UnpicklingError):
                    status = self._end()
                    continue
                if isinstance(reply, StrategyError):
                    raise reply
                return reply
        return f"A worker's process for Python strategies keeps ending, with status {status}."

    def _ask(self, payload: bytes, first: int, stop: int) -> Any:
        """Send the child a request, starting it if need be, and wait for the reply."""
        if self._process is None:
            command, pipe = [sys.executable, "-P", "-c", _CHILD], subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
            self._sent = b""
            pickle.dump(sys.path, self._process.stdin)
        new_payload = None if payload == self._sent else payload  # it may hold a large network
        pickle.dump((sys.path, new_payload, first, stop), self._process.stdin)
        self._process.stdin.flush()
        self._sent = payload
        return pickle.load(self._process.stdout)

    def _end(self) -> int | None:
        """Kill the child, and give its exit status."""
        process, self._process = self._process, None
        if process is None:  # it never started
            return None
        with contextlib.suppress(OSError), process:
            process.kill()
        return int(process.wait())


_CHILD_PROCESS = _ChildProcess()


def serve() -> None:
    """The child's side: play what comes on standard input, and end as soon as that closes."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a strategy prints goes to the log
    requests, payload = queue.SimpleQueue[Any](), b""
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        sys.path[:], new_payload, first, stop = requests.get()
        payload = new_payload or payload
        try:
            reply = pickle.dumps(timed(_unpack(payload), first, stop))
        except StrategyError as error:
            reply = pickle.dumps(error)
        except Exception as error:
            reply = pickle.dumps(f"A worker failed: {type(error).__name__}: {error}")
        sys.stdout.flush()
        replies.write(reply)
        replies.flush()


def _listen(requests: queue.SimpleQueue[Any]) -> None:
    """Queue the worker's requests, and exit when they end.

    This runs on a thread of its own, so that a strategy which never returns cannot outlive the
    worker.
    """
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
