"""What a command costs before it plays, and in memory."""

import statistics
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.measuring import COMMAND, ROUNDS, Row, alternate, run

SIMULATE = [*COMMAND, "simulate", "greedy", "greedy", "random", "random", "--seed", "1", "-n"]


def first_run() -> Iterator[Row]:
    """The first run ever, which finds the compile cache empty."""
    with tempfile.TemporaryDirectory() as folder:
        elapsed, megabytes = run([*SIMULATE, "1000"], {"DAIFUGO_CACHE_DIR": folder})
    yield Row("first run of 1,000 matches, compiling", f"{elapsed:.1f} s", "25 s")
    yield Row("its peak memory", f"{megabytes:.0f} MB")


def later_runs() -> Iterator[Row]:
    """Whole commands, once the engine is compiled."""
    imports = [sys.executable, "-c", "import numba, pandas"]
    times = alternate(lambda: run([*SIMULATE, "1000"])[0], lambda: run(imports)[0])
    yield Row(
        f"1,000 matches ({times.ours:.2f} s) less importing numba and pandas",
        f"{times.ours - times.theirs:.2f} s",
        "1 s",
    )
    elapsed = statistics.median(run([*COMMAND, "--help"])[0] for _ in range(ROUNDS))
    yield Row("daifugo --help", f"{elapsed:.2f} s", "0.3 s")


def memory() -> Iterator[Row]:
    """The command's peak memory, as a run grows."""
    run([*SIMULATE, "1000"])  # or compiling would set the peak
    small, large = (run([*SIMULATE, matches])[1] for matches in ("1M", "10M"))
    yield Row("10 M matches", f"{large:.0f} MB", "400 MB")
    yield Row(f"against 1 M matches ({small:.0f} MB)", f"{large / small - 1:+.1%}", "within 10%")
