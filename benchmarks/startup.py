"""What a command costs before it plays, and in memory."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import COMMAND, ROUNDS, Row, alternate, run
from benchmarks.players import ROOT, write_released_expert

SIMULATE = [*COMMAND, "simulate", "greedy", "greedy", "random", "random", "--seed", "1", "-n"]

_ADVISE = ["advise", "--hand", "4c 8d Ks 2h", "--table", "7s", "--counts", "3,5,2", "--seed", "1"]


_GAME = """
import daifugo_sim as ds
game = ds.Game(1)
while not game.over:
    game.play(game.ask("greedy"))
"""


_PLAY = """
import io, sys, daifugo_sim as ds
sys.stdin = io.StringIO("1\\n1 2\\n" * 1000)
assert ds.play(seed=1, review=False).over
"""


def first_uses(large_strategy: str, package: Path = ROOT) -> dict[str, float]:
    """The seconds of each command. Those of one series share a cache, which starts empty."""

    def simulate(name: str) -> list[str]:
        return [*COMMAND, "simulate", name, "greedy", "random", "random", "--seed", "1", "-n", "4"]

    large = simulate(large_strategy)
    series = [
        {"replay": [*COMMAND, "replay", "greedy", "greedy", "random", "random", "--seed", "1"]},
        {"Game": [sys.executable, "-c", _GAME]},
        {"play": [sys.executable, "-c", _PLAY]},
        {"advise": [*COMMAND, *_ADVISE, "--playouts", "1000"]},
        {"simulate": simulate("greedy")}
        | {f"then {name}": simulate(name) for name in ("tips", "expert", "search")}
        | {"then a 400-line strategy": large, "and that again": large},
    ]
    times = dict[str, float]()
    for commands in series:
        with tempfile.TemporaryDirectory() as cache:
            environment = {"PYTHONPATH": str(package), "DAIFUGO_CACHE_DIR": cache}
            times |= {what: run(command, environment)[0] for what, command in commands.items()}
    return times


def waits() -> Iterator[Row]:
    """First uses as whole commands, from an empty cache, in three rounds."""
    with tempfile.TemporaryDirectory() as folder:
        large_strategy = write_released_expert(folder)
        rounds = [first_uses(large_strategy) for _ in range(3)]
    for what in rounds[0]:
        least, median, most = sorted(each[what] for each in rounds)
        yield Row(what, f"{median:.1f} s ({least:.1f} to {most:.1f})")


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
