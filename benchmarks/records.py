"""Checking records, and compiling a user's strategy."""

import functools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import daifugo_sim as ds
from benchmarks.measuring import COMMAND, ROUNDS, Row, run, seconds

MATCHES = 3000  # enough to fill the reader's buffer

# In a new process, so that the time includes all that numba does on its first compile.
_COMPILING = """
import time
import daifugo_sim as ds

@ds.strategy
def dump(view, moves):
    best = moves[0]
    for move in moves:
        if ds.size(move) > ds.size(best):
            best = move
    return best

ds.Game(1).ask("greedy")
game, start = ds.Game(1), time.perf_counter()
game.ask(dump)
print(time.perf_counter() - start)
"""


def verify() -> Iterator[Row]:
    """The speed of `verify`, and its memory on a file ten times as long."""
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.jsonl"), Path(folder, "long.jsonl")
        ds.simulate(["greedy", "random"] * 2, MATCHES, seed=1, record=short, progress=False)
        long.write_bytes(short.read_bytes() * 10)
        check = functools.partial(ds.verify, short)
        rate = MATCHES / statistics.median(seconds(check) for _ in range(ROUNDS))
        yield Row("verify, matches/s (two greedy, two random)", f"{rate:,.0f}", "1,000")
        peaks = [run([*COMMAND, "verify", str(path)])[1] for path in (short, long)]
        yield Row(
            f"verify's peak memory, {MATCHES:,} and {10 * MATCHES:,} matches",
            f"{peaks[0]:.0f} MB, {peaks[1]:.0f} MB",
            "the same",
        )


def compiling() -> Iterator[Row]:
    """The time to compile a small strategy, once the engine is on disk."""
    times = [float(subprocess.check_output([sys.executable, "-c", _COMPILING])) for _ in range(5)]
    yield Row("compiling a small user's strategy", f"{statistics.median(times):.2f} s", "2 s")
