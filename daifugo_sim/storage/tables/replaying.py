"""A table of a finished run, in memory. The matches are played again, and must end as they did."""

import itertools
import threading
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.errors import InputError
from daifugo_sim.loops.chunks import Chunk, joined
from daifugo_sim.loops.driver import play_logged
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.setup import flags_of
from daifugo_sim.resources import check_room
from daifugo_sim.run.runner import Runner
from daifugo_sim.storage.tables.frames import Columns, coded, labelled
from daifugo_sim.storage.tables.kinds import Kind
from daifugo_sim.storage.tables.origin import Origin

_SAMPLE = 2000  # matches, from which a table's size is known to within a percent


def _check_room(kind: Kind, rows: float, names: list[str], setup: Setup, played: int) -> None:
    """Refuse a table that would not fit in memory, and give the command that exports it."""
    words = ["export", *names, "--table", kind.name, "--out", kind.name, "-n", str(played)]
    words += ["--seed", str(setup.seed), *flags_of(setup, usual_seats="shuffled")]
    fix = f"Write them to disk instead, with ds.export or:\n  {command_line(words)}"
    check_room(f"The {kind.name} of {played:,} matches", rows * kind.module.ROW_BYTES, fix)


def _stretches(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """As few chunks as the gaps of a damaged run allow."""
    waiting = list[Chunk]()
    for chunk in chunks:
        if waiting and waiting[-1].stop != chunk.first:
            yield joined(waiting)
            waiting = []
        waiting.append(chunk)
    yield joined(waiting)


class _Filler:
    """The table's columns. Threads fill them side by side, each in its own rows."""

    def __init__(self, kind: Kind, plan: Plan, names: list[str], stretches: list[Chunk]) -> None:
        self._kind, self._plan, self._names, self._stretches = kind, plan, names, stretches
        counts = np.concatenate([[0], *map(kind.module.count_rows, stretches)])
        self._starts = counts.cumsum()  # of each match's rows
        self._columns, self._lock = Columns(), threading.Lock()

    def __call__(self, first: int, stop: int) -> None:
        earlier = [each for each in self._stretches if each.stop <= first]
        saved = self._stretches[len(earlier)]
        # A damaged run has gaps, so a match's place among those saved is its number plus this.
        shift = sum(len(each.seatings) for each in earlier) - saved.first
        for chunk, logs in play_logged(self._plan, first, stop):
            _check_same(chunk, saved.cut(chunk.first, chunk.stop))
            rows = slice(self._starts[chunk.first + shift], self._starts[chunk.stop + shift])
            out = {name: whole[rows] for name, whole in self._columns.items()}
            part = coded(self._kind.module.columns_of(self._plan, chunk, logs, out), self._names)
            for name, whole in self._allocated_like(part).items():
                whole[rows] = part[name]  # NumPy skips those that were made in place

    def _allocated_like(self, part: Columns) -> Columns:
        """The whole table's columns, which the first part to arrive gives their names and types."""
        with self._lock:
            if not self._columns:
                rows = self._starts[-1]
                self._columns = {name: np.empty(rows, each.dtype) for name, each in part.items()}
        return self._columns

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(labelled(self._columns, self._names), copy=False)


def _check_same(now: Chunk, saved: Chunk) -> None:
    if (number := now.first_difference(saved)) is not None:
        raise InputError(
            f"Match {number:,} ends otherwise now than it did in the run. "
            "A strategy has been edited or upgraded, or depends on more than its view and the "
            "seed. Simulate again, or use daifugo export, which writes this table as the matches "
            "are played."
        )


def table_of(
    kind: Kind, origin: Origin, setup: Setup, chunks: Callable[[], Iterable[Chunk]], played: int
) -> pd.DataFrame:
    """The table of a run of `played` matches, unless memory is short for it."""
    names = [entry["name"] for entry in origin.entries]
    counts = (count for chunk in chunks() for count in kind.module.count_rows(chunk))
    _check_room(kind, played * np.mean([*itertools.islice(counts, _SAMPLE)]), names, setup, played)
    plan, stretches = origin.plan(setup), [*_stretches(chunks())]
    filler = _Filler(kind, plan, names, stretches)
    with Runner([plan], origin.threads, None, origin.progress) as runner:
        for saved in stretches:
            runner.add_up(runner.chunks(filler, saved.first, saved.stop), id, stretches[-1].stop)
    if runner.interrupted:
        raise KeyboardInterrupt
    return filler.frame()
