"""What each of the compiler's unusual tricks gains, against the same package without it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, alternate, run

SAMPLES = Path(__file__).with_name("samples")

_NO_ARENA = "from daifugo_sim.jit import object_code; object_code.with_arena = lambda code: code\n"
_NO_HELPER = "from daifugo_sim.jit import background; background.usable_cores = lambda: 1\n"
_RATE = """
import sys, time, daifugo_sim as ds
players, terms = [sys.argv[1]] * 4, dict(seed=1, seats="fixed", threads=1, keep=False)
ds.simulate(players, 4, **terms)
start = time.perf_counter()
ds.simulate(players, 4000, **terms)
print(4000 / (time.perf_counter() - start))
"""
_FIRST_RUN = (
    "import daifugo_sim as ds; ds.simulate([{!r}, 'greedy', 'random', 'random'], 4, seed=1)"
)


def _rate(prelude: str, cache: str, strategy: str) -> float:
    command = [sys.executable, "-c", prelude + _RATE, strategy]
    environment = os.environ | {"DAIFUGO_CACHE_DIR": cache}
    return float(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL))


def arena() -> Iterator[Row]:
    """Arrays and lists on the stack (jit/backend/arena.py), as a multiple of the speed without."""
    names = [f"{SAMPLES / name}.py:play" for name in ("lowest_first", "keep_pairs", "argmax_score")]
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        for name in [*names, "tips", "expert"]:
            ratio = alternate(partial(_rate, "", one, name), partial(_rate, _NO_ARENA, other, name))
            yield Row(f"four {Path(name).stem.removesuffix('.py')}", str(ratio))


def _first_run(prelude: str, strategy: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-c", prelude + _FIRST_RUN.format(strategy)]
        return run(command, {"DAIFUGO_CACHE_DIR": cache})[0]


def background() -> Iterator[Row]:
    """Compiling on a second core (jit/background.py): a first run's time with it, and without."""
    for name in ("greedy", "expert"):
        ratio = alternate(partial(_first_run, "", name), partial(_first_run, _NO_HELPER, name), 3)
        what = f"{name}: {ratio.ours:.1f} s, against {ratio.theirs:.1f} s"
        yield Row(what, str(ratio), "under 0.95×")
