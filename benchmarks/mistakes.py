"""How soon `explain` and `review` answer, and what `review` charges good play and bad."""

import statistics
import tempfile
import time
from collections.abc import Iterator

import daifugo_sim as ds
from benchmarks.ladder import SEED
from benchmarks.measuring import COMMAND, ROUNDS, Row, run

EXPLAIN = [*COMMAND, "explain", "tips", "expert", "--seed", str(SEED)]
REVIEWED = 24  # matches


def explaining() -> Iterator[Row]:
    """`explain tips expert` as a whole command, to ±0.01 points a hand in each row."""
    with tempfile.TemporaryDirectory() as folder:
        cache = {"DAIFUGO_CACHE_DIR": folder}
        yield Row("from an empty compile cache", f"{run(EXPLAIN, cache)[0]:.1f} s")
        later = [run(EXPLAIN, cache)[0] for _ in range(ROUNDS)]
    spread = f"({min(later):.1f} to {max(later):.1f})"
    yield Row("later runs", f"{statistics.median(later):.1f} s {spread}", "20 s")


def reviewing() -> Iterator[Row]:
    """The points a hand that `review` charges each built-in, at a table of three `expert`."""
    waits = []
    for name in ("greedy", "tips", "expert", "search"):
        losses, clear, decisions = list[float](), 0, 0
        for match in range(REVIEWED):
            game = ds.replay([name, *["expert"] * 3], seed=SEED, match=match, seats="fixed")
            start, rows = time.perf_counter(), ds.review(game, seat=0, seed=match, progress=False)
            waits.append(time.perf_counter() - start)
            losses.append(rows["loss"].sum() / 5)
            clear, decisions = clear + rows["clear"].sum(), decisions + len(rows)
        error = 2 * statistics.stdev(losses) / REVIEWED**0.5
        yield Row(name, f"{statistics.mean(losses):.2f} ±{error:.2f}")
        yield Row(f"clear losses in its {decisions:,} decisions", f"{clear / decisions:.1%}")
    yield Row("a review of five hands", f"{statistics.median(waits):.1f} s")


def covering() -> Iterator[Row]:
    """How often `advise`'s interval for a move holds its worth from 50 times the playouts."""
    hits = list[bool]()
    for match in range(4):
        game = ds.replay(["expert"] * 4, seed=SEED, match=match, hands=2)
        turns = range(1, len(game.to_record()["hands"][1]["turns"]), 5)
        for at in (game.at(2, turn) for turn in turns):
            if (moves := len(at.legal_moves())) > 1:
                truth = ds.advise(at, playouts=25_000 * moves, seed=0).iloc[0]
                for seed in range(1, 31):
                    rows = ds.advise(at, playouts=500 * moves, seed=seed)
                    row = rows[rows["move"] == truth["move"]].iloc[0]
                    hits.append(bool(row["points_low"] <= truth["points"] <= row["points_high"]))
    yield Row(f"of {len(hits):,} intervals", f"{statistics.mean(hits):.1%}", "95%")
