"""Saved runs: what they cost, how they scale, and whether they survive a kill."""

import logging
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import daifugo_sim as ds
from benchmarks.engine import named
from benchmarks.measuring import COMMAND, Row, alternate, match_rate, run, seconds
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.resources import usable_cores
from daifugo_sim.storage.runs import rows
from daifugo_sim.storage.runs.manifest import FORMAT

MATCHES = 10_000_000
KILLS = 50
KILLED_MATCHES = 300_002  # several parts, and a short block at the end

_SIMULATE = [*COMMAND, "simulate", *named("gggg"), "--seed=1", "--seats=fixed"]


def _save(folder: Path, matches: int) -> tuple[float, float]:
    return run([*_SIMULATE, f"--matches={matches}", f"--out={folder}"])


def costs() -> Iterator[Row]:
    """The cost of `--out` for the fastest line-up, and of `report`."""
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "run")
        for threads in sorted({1, usable_cores()}):
            plain = partial(match_rate, named("gggg"), threads * MATCHES // 20, threads=threads)

            def saved(plain: partial[float] = plain) -> float:
                rate = plain(out=folder)
                shutil.rmtree(folder)
                return rate

            ratio = alternate(saved, plain)
            yield Row(f"speed with --out, threads: {threads}", str(ratio), "0.75×")

        _save(folder, MATCHES)
        size = sum(file.stat().st_size for file in folder.iterdir())
        yield Row("bytes a match on disk", f"{size / MATCHES:.1f}", "40")
        for by in ("player", "seat", "hand", "title"):
            elapsed, memory = run([*COMMAND, "report", str(folder), f"--by={by}"])
            what = f"report --by {by}, {MATCHES:,} matches"
            yield Row(what, f"{elapsed:.1f} s, {memory:.0f} MB", "15 s, 1,000 MB")

    chunk = play_chunk(Plan((ds.greedy,) * 4, setup := setup_from(1, None, 5)), 0, 100_000)
    quickest = min(seconds(partial(rows.encode, chunk, setup, FORMAT)) for _ in range(5))
    yield Row("matches a second that the one writer can encode", f"{100_000 / quickest:,.0f}")


def long_run() -> Iterator[Row]:
    """Ten times the matches with `--out`. It takes minutes, and 2.6 GB of disk."""
    with tempfile.TemporaryDirectory() as parent:
        short_seconds, short_memory = _save(Path(parent, "short"), MATCHES)
        long_seconds, long_memory = _save(Path(parent, "long"), 10 * MATCHES)
    what = f"{10 * MATCHES:,} matches with --out against {MATCHES:,}"
    yield Row(f"{what}: speed", f"{10 * short_seconds / long_seconds:.2f}×", "0.9×")
    memory = f"{long_memory / short_memory:.2f}× ({long_memory:.0f} MB)"
    yield Row(f"{what}: memory", memory, "1.1× at most")


def _start_writing(folder: Path) -> "subprocess.Popen[bytes]":
    """A run that has just made its folder, so that no kill is wasted on Python's start."""
    command = [*_SIMULATE, f"--matches={KILLED_MATCHES}", f"--out={folder}", "--threads=1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not folder.exists() and process.poll() is None:
        time.sleep(0.005)
    return process


def kills() -> Iterator[Row]:
    """`kill -9` at a random moment of a run, and then a resume."""
    play = partial(ds.simulate, named("gggg"), KILLED_MATCHES, seed=1, seats="fixed")
    logging.getLogger("daifugo_sim").addHandler(logging.NullHandler())  # fifty notices of resuming
    moments, same, with_parts = random.Random(1), 0, 0
    with tempfile.TemporaryDirectory() as parent:
        unbroken, folder = Path(parent, "unbroken"), Path(parent, "killed")
        _save(Path(parent, "warm"), KILLED_MATCHES)  # so that the span holds no compiling
        span = seconds(_start_writing(unbroken).wait)
        table, saved_rows = ds.load(unbroken).summary(), pd.read_parquet(unbroken)
        for _ in range(KILLS):
            while True:  # until a kill comes before the end
                shutil.rmtree(folder, ignore_errors=True)
                with _start_writing(folder) as process:
                    time.sleep(moments.uniform(0, span))
                    process.kill()
                if process.returncode:
                    break
            with_parts += any(folder.glob("part-*"))
            resumed = play(out=folder, keep=False, threads=1, progress=False).summary()
            same += resumed.equals(table) and pd.read_parquet(folder).equals(saved_rows)
    what = f"resumed runs that equal the unbroken one ({with_parts} had saved parts)"
    yield Row(what, f"{same} of {KILLS}", f"{KILLS} of {KILLS}")
