"""Runs on a real Dask scheduler and worker processes, all on this machine's loopback."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self

import distributed

import daifugo_sim as ds
from benchmarks.engine import named
from benchmarks.measuring import Row, alternate, match_rate, seconds
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.run.runner import Runner

MATCHES = 2_000_000
CHUNKS = 1000

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_PACKAGE_FOLDER = Path(ds.__file__).parents[1]


class Loopback(contextlib.ExitStack):
    """A scheduler, and any `workers` added. They run in an empty folder, far from users' files."""

    def __enter__(self) -> Self:
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        file = self._folder / "scheduler.json"
        try:
            self.scheduler = self._start("scheduler", ["--port=0", f"--scheduler-file={file}"])
            client = distributed.Client(scheduler_file=file, timeout=60, set_as_default=False)
        except BaseException:
            self.close()
            raise
        self.client: Any = self.enter_context(client)
        self.address: str = json.loads(file.read_text())["address"]
        self.workers: list[subprocess.Popen[bytes]] = []
        return self

    def _start(
        self, kind: str, arguments: list[str], package_folder: Path = _PACKAGE_FOLDER
    ) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", kind, *_LOOPBACK, *arguments],
            cwd=self._folder,
            env=os.environ | {"PYTHONPATH": str(package_folder), "TMPDIR": str(self._folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def add_worker(self, threads: int = 1, package_folder: Path = _PACKAGE_FOLDER) -> None:
        """Start a worker, and wait until it has joined."""
        arguments = [self.address, "--no-nanny", f"--nthreads={threads}"]
        self.workers.append(self._start("worker", arguments, package_folder))
        self.client.wait_for_workers(len(self.workers), timeout=60)

    def kill_worker(self) -> None:
        """Kill the newest worker outright, and wait until the scheduler has noticed."""
        self.workers.pop().kill()
        while len(self.client.nthreads()) > len(self.workers):
            time.sleep(0.02)

    def wait_until_all_play(self) -> None:
        """Return at a moment when every worker has a chunk."""
        while not all(self.client.processing().values()):
            time.sleep(0.01)


def _overhead(cluster: Loopback) -> Iterator[Row]:
    """The cost of chunks in which nothing is played, with as many in flight as 32 cores have."""

    def play_nothing(first: int, stop: int) -> None:
        pass

    plan = Plan((ds.greedy,) * 4, setup_from(1, None, 5))
    with Runner([plan], None, cluster.client, progress=False) as runner:
        vars(runner._pool).update(chunk_hands=4 * plan.setup.hands, window=lambda: 3 * 32)
        busy = -cluster.client.run_on_scheduler(time.process_time)
        elapsed = seconds(lambda: list(runner.chunks(play_nothing, 0, 4 * CHUNKS)))
        busy += cluster.client.run_on_scheduler(time.process_time)
    yield Row("time for each empty chunk", f"{1000 * elapsed / CHUNKS:.1f} ms")
    yield Row("of which the scheduler's processor time", f"{1000 * busy / CHUNKS:.1f} ms")


def workers() -> Iterator[Row]:
    """Two workers of one thread each."""
    players = named("ggrr")
    play = partial(ds.simulate, players, MATCHES, seed=1, keep=False, progress=False)
    with Loopback() as loopback:
        loopback.add_worker()
        loopback.add_worker()
        remote = partial(match_rate, players, MATCHES, scheduler=loopback.client)
        ratio = alternate(remote, partial(match_rate, players, MATCHES, threads=2), rounds=3)
        yield Row("two one-thread workers against two threads", str(ratio), "0.85×")
        yield from _overhead(loopback)

        killer = threading.Timer(MATCHES / ratio.ours / 3, loopback.kill_worker)
        killer.start()
        survived = play(scheduler=loopback.client).summary()
        was_in_mid_run = len(loopback.workers) == 1
        killer.join()
    is_same = was_in_mid_run and survived.equals(play().summary())
    yield Row("a worker killed in mid-run", "the same table" if is_same else "FAILED", "the same")
