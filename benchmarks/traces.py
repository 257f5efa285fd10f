"""Every turn as data, and batched strategies."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import daifugo_sim as ds
from benchmarks.baseline import baseline_rate
from benchmarks.engine import named
from benchmarks.measuring import COMMAND, Row, alternate, match_rate, run, seconds
from benchmarks.players import LATEST
from benchmarks.release import both_versions, timer

_TERMS: dict[str, Any] = {"seed": 1, "seats": "fixed", "threads": 1, "progress": False}

_BATCHED = """
import numpy as np, daifugo_sim as ds

@ds.strategy(batch=True)
def last(batch):
    return batch.actions[np.arange(len(batch)), (batch.actions >= 0).sum(axis=1) - 1]
"""
_TURNS = f"""
import time, daifugo_sim as ds
for _ in range(3):  # only the last counts, so that the code is loaded and the memory has been used
    start = time.process_time()
    ds.simulate(["greedy"] * 4, 20_000, **{_TERMS}).turns
print(20_000 / (time.process_time() - start))
"""


def _table_rate(table: str, matches: int) -> float:
    results = ds.simulate(named("gggg"), matches, **_TERMS)
    return matches / seconds(lambda: getattr(results, table))


def _export_rate(table: str, matches: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        export = partial(ds.export, named("gggg"), matches, table=table, out=folder, **_TERMS)
        return matches / seconds(export)


def _record_rate(file: Path, matches: int) -> float:
    file.unlink(missing_ok=True)  # or the lines would only be compared with those that are there
    return match_rate(named("gggg"), matches, record=file)


def speed() -> Iterator[Row]:
    """Four `greedy` on one thread, as a share of the C baseline's matches a second."""
    with tempfile.TemporaryDirectory() as folder:
        file, lines = Path(folder, "matches.jsonl"), 20_000
        rates: dict[str, tuple[Callable[[], float], str]] = {
            "results.deals": (partial(_table_rate, "deals", 100_000), ""),
            "results.turns": (partial(_table_rate, "turns", 30_000), "0.3×"),
            "export of deals": (partial(_export_rate, "deals", 100_000), ""),
            "export of turns": (partial(_export_rate, "turns", 20_000), ""),
            "export of decisions": (partial(_export_rate, "decisions", 5000), ""),
            "--record": (partial(_record_rate, file, lines), "0.15×"),
            "verify": (lambda: lines / seconds(partial(ds.verify, file)), "0.06×"),
        }
        for what, (rate, target) in rates.items():
            ratio = alternate(rate, partial(baseline_rate, "gggg", 30_000))
            spread = f"{ratio.median:.3f}× ({ratio.least:.3f} to {ratio.most:.3f})"
            yield Row(f"{what}: {ratio.ours:,.0f}/s", spread, target)


def batches() -> Iterator[Row]:
    """A strategy that takes its last legal move, batched and with `jit=False`."""

    @ds.strategy(batch=True)
    def batched(batch: ds.Batch) -> Any:
        return batch.actions[np.arange(len(batch)), (batch.actions >= 0).sum(axis=1) - 1]

    @ds.strategy(jit=False)
    def alone(view: ds.View, moves: ds.Moves) -> int:
        return int(moves[-1])

    for lineup in ("uggg", "uuuu"):
        ours = partial(match_rate, named(lineup, u=batched), 10_240)
        ratio = alternate(ours, partial(match_rate, named(lineup, u=alone), 1500))
        yield Row(f"batched in {lineup.count('u')} of 4 seats: {ratio.ours:,.0f}/s", str(ratio))


def _turns_rate(package: Path) -> float:
    environment = os.environ | {"PYTHONPATH": str(package)}
    return float(subprocess.check_output([sys.executable, "-c", _TURNS], env=environment))


def gains() -> Iterator[Row]:
    """A batched seat, and a run with its turns, as multiples of the latest release's speed."""
    with both_versions(LATEST) as (new, old):
        Path("mine.py").write_text(_BATCHED)
        line = "mine.py:last greedy greedy greedy 10240"
        with timer(new) as ours, timer(old) as theirs:
            ratio = alternate(partial(ours, line), partial(theirs, line), 21)
        yield Row(f"batched against three greedy: {ratio.ours:,.0f}/s", str(ratio), "1.6×")
        ratio = alternate(partial(_turns_rate, new), partial(_turns_rate, old))
        yield Row(f"a run and its results.turns: {ratio.ours:,.0f}/s", str(ratio), "1.5×")


def memory() -> Iterator[Row]:
    """The peak memory of exporting 200,000 matches and 2 M. It takes minutes, and 5 GB of disk."""
    with tempfile.TemporaryDirectory() as parent:
        for table in ("deals", "turns"):
            folder, peaks = Path(parent, table), []
            export = [*COMMAND, "export", *named("gggg"), f"--table={table}", f"--out={folder}"]
            for matches in ("1k", "200k", "2M"):  # the first, so that the others compile nothing
                peaks.append(run([*export, "--seed=1", f"--matches={matches}"])[1])
                size = sum(file.stat().st_size for file in folder.iterdir())
                shutil.rmtree(folder)
            what = f"export of {table}, 2 M matches ({size / 1e9:.1f} GB) against 200,000"
            yield Row(what, f"{peaks[2] / peaks[1]:.2f}× ({peaks[2]:.0f} MB)", "1.1× at most")
