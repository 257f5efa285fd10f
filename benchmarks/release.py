"""The standard game beside a release, which is taken from this clone's history."""

import contextlib
import inspect
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, alternate
from benchmarks.players import LATEST, ROOT, dump, own_greedy, write_released_expert
from benchmarks.startup import first_uses

ROUNDS = 41  # short ones, since the differences are of a few percent

LINEUPS = {
    "greedy greedy greedy greedy": 60_000,
    "random greedy greedy greedy": 30_000,
    "greedy random greedy random": 30_000,
    "greedy random random random": 30_000,
    "random random random random": 30_000,
    "mine.py:dump greedy greedy greedy": 30_000,
    "mine.py:own_greedy greedy greedy greedy": 20_000,
    "mine.py:dump mine.py:dump mine.py:dump mine.py:dump": 15_000,
    "old.py:expert old.py:expert old.py:expert old.py:expert": 240,
    "tips greedy greedy greedy": 8_000,
    "tips tips tips tips": 6_000,
    "expert greedy greedy greedy": 4_000,
    "expert expert expert expert": 2_400,
    "search greedy greedy greedy": 8,
    "mine.py:trivial greedy greedy greedy": 600,
}

_TARGETS = {  # any other is to be no slower
    "dump greedy greedy greedy": "1.1×",
    "dump dump dump dump": "1.3×",
    "tips tips tips tips": "1.3×",
    "expert expert expert expert": "2×",
}

_TRIVIAL = "@ds.strategy(jit=False)\ndef trivial(view, moves):\n    return moves[-1]\n"
_TIMER = """
import sys, time, daifugo_sim as ds
terms = dict(seats="fixed", threads=1, keep=False, progress=False)
for seed, line in enumerate(sys.stdin):
    *names, matches = line.split()
    players, start = [*map(ds.get_strategy, names)], time.process_time()
    ds.simulate(players, int(matches), seed=seed, **terms)
    print(int(matches) / (time.process_time() - start), flush=True)
"""
_PLAYOUT_TIMER = """
import sys, time, daifugo_sim as ds
games = [ds.replay(["expert"] * 4, seed=seed) for seed in range(6)]
games = [game.at(2, turn) for game in games for turn in (3, 10, 20, 30)]
for line in sys.stdin:
    tasks = [
        (view, ds.sample_worlds(view, int(line)), [*map(ds.parse_move, game.legal_moves()[:2])])
        for game in games
        for view in [game.view()]
    ]
    start = time.process_time()
    count = sum(ds.play_out(*task)[..., 0].size for task in tasks)
    print(count / (time.process_time() - start), flush=True)
"""


@contextlib.contextmanager
def both_versions(release: str) -> Iterator[tuple[Path, Path]]:
    """The folders of today's package and of the release's. It works in an empty one."""
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as empty:
        archive = subprocess.check_output(["git", "archive", release, "daifugo_sim"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(old, filter="data")
        with contextlib.chdir(empty):
            yield ROOT, Path(old)


@contextlib.contextmanager
def timer(package: Path, program: str = _TIMER) -> Iterator[Callable[[str], float]]:
    """Matches a second of CPU time for a line of names and a count, in a process that stays.

    Another `program` may answer each line with another rate.
    """
    environment, pipe = os.environ | {"PYTHONPATH": str(package)}, subprocess.PIPE
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True) as child:

        def rate(line: str) -> float:
            assert child.stdin is not None
            assert child.stdout is not None
            print(line, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield rate


def speeds() -> Iterator[Row]:
    """Each line-up of the performance page, as a multiple of the latest release's speed."""
    with both_versions(LATEST) as (new, old), timer(new) as ours, timer(old) as theirs:
        sources = [inspect.getsource(each.definition.plays) for each in (dump, own_greedy)]
        Path("mine.py").write_text("\n".join(["import daifugo_sim as ds", *sources, _TRIVIAL]))
        write_released_expert(".")
        for lineup, matches in LINEUPS.items():
            line = f"{lineup} {matches}"
            ratio = alternate(partial(ours, line), partial(theirs, line), ROUNDS)
            names = lineup.replace("mine.py:", "").replace("old.py:expert", "400-line")
            yield Row(names, str(ratio), _TARGETS.get(names, "0.97×"))


def playouts() -> Iterator[Row]:
    """Playouts a second in `ds.play_out`, as a multiple of the latest release's."""
    with (
        both_versions(LATEST) as (new, old),
        timer(new, _PLAYOUT_TIMER) as ours,
        timer(old, _PLAYOUT_TIMER) as theirs,
    ):
        for worlds, target in (("200", "2×"), ("10", "")):
            ratio = alternate(partial(ours, worlds), partial(theirs, worlds), ROUNDS)
            yield Row(f"two moves in {worlds} worlds: {ratio.ours:,.0f}/s", str(ratio), target)


def compiling() -> Iterator[Row]:
    """First uses, from an empty cache, as a share of the latest release's time."""
    with both_versions(LATEST) as packages:
        expert = write_released_expert(".")
        rounds = [[first_uses(expert, package) for package in packages] for _ in range(3)]
    for what in rounds[0][0]:
        pairs = sorted((new[what] / old[what], new[what], old[what]) for new, old in rounds)
        (least, *_), (median, ours, theirs), (most, *_) = pairs
        shares = f"{median:.2f}× ({least:.2f} to {most:.2f})"
        yield Row(f"{what}: {ours:.1f} s, against {theirs:.1f} s", shares)
