"""Small costs that the docs cite: the sizes of things, and the check for an edited strategy."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import daifugo_sim as ds
from benchmarks.measuring import Row, seconds
from daifugo_sim.bots.evaluator.shipped import content_of
from daifugo_sim.loops.scalar.games import GAME
from daifugo_sim.players.identity.fingerprint import fingerprint_of

MATCHES = 2000


def sizes() -> Iterator[Row]:
    """The bytes that a match of four `greedy` takes in each form, and the sizes of other things."""
    results = ds.simulate(["greedy"] * 4, MATCHES, seed=1, progress=False)
    for name in ("matches", "hands", "deals", "turns"):
        memory = getattr(results, name).memory_usage(deep=True).sum()
        yield Row(f"results.{name}, in memory", f"{memory / MATCHES:,.0f} bytes")
    with tempfile.TemporaryDirectory() as parent:
        for table in ("deals", "turns", "decisions"):
            out = Path(parent, table)
            ds.export(["greedy"] * 4, 5 * MATCHES, table=table, out=out, seed=1, progress=False)
            size = sum(file.stat().st_size for file in out.iterdir())
            yield Row(f"export of {table}, on disk", f"{size / MATCHES / 5:,.0f} bytes")
        file = Path(parent, "matches.jsonl")
        ds.simulate(["greedy"] * 4, MATCHES, seed=1, record=file, progress=False)
        yield Row("--record, on disk", f"{file.stat().st_size / MATCHES:,.0f} bytes")
    yield Row("a game in vector_env", f"{GAME.itemsize:,} bytes")
    yield Row("a file of weights", f"{len(content_of('general')):,} bytes")


def _check(floats: int) -> float:
    weights = np.zeros(floats)
    strategy = ds.strategy(lambda view, moves: moves[int(weights[0])])
    return statistics.median(seconds(lambda: fingerprint_of(strategy)) for _ in range(21))


def checking() -> Iterator[Row]:
    """Finding out whether a strategy has changed since it was last used."""
    yield Row("a small strategy", f"{1000 * _check(1):.2f} ms")
    yield Row("one that reads a megabyte of arrays", f"{1000 * _check(125_000):.2f} ms")
