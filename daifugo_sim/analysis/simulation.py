"""`simulate`: how often does each player win? `export` is the same run, with a table written."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.results import Results
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.analysis.summary import summed, win_rates
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import programs
from daifugo_sim.errors import Count, InputError, WrongType, one_of, positive_number
from daifugo_sim.external.host import Host
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.loops.chunks import Chunk, joined
from daifugo_sim.loops.driver import play_chunk, play_logged
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.resources import check_room
from daifugo_sim.run.lineups import admitting_programs, plan_for
from daifugo_sim.run.runner import Runner, cap_for, match_count, next_look
from daifugo_sim.run.scores import scores_of
from daifugo_sim.storage.record_file import RecordFile
from daifugo_sim.storage.record_lines import lines_of
from daifugo_sim.storage.runs.resume_check import entry_of
from daifugo_sim.storage.tables.kinds import KINDS, Kind
from daifugo_sim.storage.tables.origin import Origin

if TYPE_CHECKING:
    from daifugo_sim.storage.runs.writer import RunWriter


class _Played(NamedTuple):
    """What a job gives back for one chunk. All but `scores` is empty unless it was asked for."""

    scores: Moments
    chunk: Chunk | None
    records: bytes
    part: bytes  # of an exported table


@dataclasses.dataclass(frozen=True)
class _Job:
    """Plays a chunk and sums its scores. On request it adds rows, records or a table's part."""

    plan: Plan
    rows: bool
    records: bool
    table: Kind | None
    version: int  # of the folder that its table goes to
    host: Host | None

    def __call__(self, first: int, stop: int) -> _Played:
        if not (self.records or self.table):
            return self.scored(play_chunk(self.plan, first, stop - first, host=self.host))
        chunks, lines, part = [], [], None
        if self.table:
            from daifugo_sim.storage.tables.parts import PartWriter

            part = PartWriter(self.table, self.plan, self.version)
        for chunk, logs in play_logged(self.plan, first, stop, self.host):
            chunks.append(chunk)
            if self.records:
                lines.append(lines_of(self.plan, chunk, logs))
            if part:
                part.add(chunk, logs)
        whole = joined(chunks)
        return self.scored(whole, b"".join(lines), part.finish(whole) if part else b"")

    def scored(self, chunk: Chunk, records: bytes = b"", part: bytes = b"") -> _Played:
        names = [strategy.name for strategy in self.plan.strategies]
        scores = summed(scores_of(chunk), names, self.plan.setup)
        return _Played(scores, chunk if self.rows else None, records, part)


@dataclasses.dataclass
class _Collector:
    """Where finished chunks go."""

    kept: list[Chunk] | None
    precision: float | None
    records: RecordFile | None = None
    saved: "RunWriter | None" = None
    scores: Any = None

    def add(self, played: _Played) -> None:
        if self.records:
            self.records.add(played.records)
        if self.saved and played.chunk:
            self.saved.add(played.chunk, played.part)
        if self.kept is not None and played.chunk:
            self.kept.append(played.chunk)
        self.scores = played.scores if self.scores is None else self.scores + played.scores

    @property
    def played(self) -> int:
        return 0 if self.scores is None else int(self.scores.trials.flat[0])

    def needed(self) -> float:
        """0 if every win rate is known well enough, or else a guess at the matches for that."""
        excess = win_rates(self.scores).reach / (self.precision or 1)
        return 0 if excess <= 1 else self.played * excess**2


def _chunks(
    runner: Runner, job: _Job, saved: "RunWriter | None", cap: int, looks: bool
) -> Iterator[tuple[int, _Played]]:
    """The run's chunks: read where they are saved, unless their records are wanted, else played."""
    for first, stop, chunk in saved.stretches(cap) if saved else [(0, cap, None)]:
        if chunk is not None and job.records and job.plan.has_programs:
            raise InputError(
                "The saved matches had a program in them, so they cannot be played again for their "
                f"records. Leave out {argument('record')}, or save to a new folder."
            )
        if chunk is None or job.records:
            yield from runner.chunks(
                job, first, stop, looks, job.table.part_hands if job.table else 0
            )
            continue
        while first < stop:
            end = min(stop, next_look(first, runner.block)) if looks else stop
            yield end, job.scored(chunk.cut(first, end))
            first = end


def _check_paths(out: PathLike | None, record: PathLike | None) -> None:
    for name, path in (("out", out), ("record", record)):
        if not isinstance(path, str | os.PathLike | None):
            raise WrongType(f"{name} must be a path, not {path!r}.")
    places = [Path(expanded(path)).resolve() for path in (record, out) if path]
    if out and record and places[0].is_relative_to(places[1]):
        raise InputError(f"Put the records outside {out}, or pandas could not read that folder.")


@noting_its_call
def simulate(
    players: Sequence[StrategyLike],
    matches: Count | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    seats: str = "balanced",
    precision: float | None = None,
    out: PathLike | None = None,
    record: PathLike | None = None,
    keep: bool = True,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    trust_code: bool = False,
    timeout: float = 60,
    dealt: str | None = None,
    title: str | int | None = None,
) -> Results:
    """Play matches, 100,000 by default, between three to six strategies.

    With `precision`, play until every win rate is known to within that much; `matches` is then
    only a cap. `out` is a folder in which to save the run, or from which to resume it. `record`
    is a file for every turn of every match. With `keep=False`, the results hold only sums.
    `trust_code` resumes although a strategy reads other values now, or no seed fixes its play.
    `timeout` is the seconds that a `program` may take to connect, or over one decision.

    Player 0 is `dealt` these cards in the first hand: all of them, or some and then `...`. With a
    `title`, that hand follows one in which player 0 took it, and so it has an exchange.
    """
    [plan] = admitting_programs(
        [plan_for(players, seed, rules, hands, seats, dealt, title)], timeout
    )
    how = threads, scheduler, progress, trust_code
    return _run(plan, seed, seats, matches, precision, out, record, None, keep, *how)


@noting_its_call
def export(
    players: Sequence[StrategyLike],
    matches: Count | None = None,
    *,
    table: str,
    out: PathLike,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    seats: str | None = None,
    precision: float | None = None,
    record: PathLike | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    trust_code: bool = False,
    timeout: float = 60,
    dealt: str | None = None,
    title: str | int | None = None,
) -> Results:
    """Simulate, and write a table of `deals`, `turns` or `decisions` to the folder `out`.

    The folder is a saved run whose Parquet files hold that table. The results hold only sums.
    By default the `seats` are those of the run that is there, or else `shuffled`, so that no two
    matches share a deal.
    """
    kind, seating = KINDS[one_of("table", table, KINDS)], "shuffled" if seats is None else seats
    [plan] = admitting_programs(
        [plan_for(players, seed, rules, hands, seating, dealt, title)], timeout
    )
    how = threads, scheduler, progress, trust_code
    return _run(plan, seed, seats, matches, precision, expanded(out), record, kind, False, *how)


def _run(
    plan: Plan,
    seed: int | None,
    seats: str | None,
    matches: Count | None,
    precision: float | None,
    out: PathLike | None,
    record: PathLike | None,
    table: Kind | None,
    keep: bool,
    threads: int | None,
    scheduler: Any,
    progress: bool,
    trust_code: bool,
) -> Results:
    """The run behind both `simulate` and `export`.

    `seed` and `seats` are as the user gave them: if one is None, a saved run's own is adopted.
    """
    cap = most = match_count(matches)
    if precision is not None:
        precision = positive_number("precision", precision, 1)
        cap = cap_for(matches, precision)
        most = int(min(cap, max(precision, 1e-9) ** -2))
    if keep:
        kept_bytes = most * (4 + 8 * plan.setup.hands)  # a seating, and each hand's outcome
        check_room(f"Keeping {most:,} matches", kept_bytes, "Pass keep=False.")
    _check_paths(out, record)
    collector = _Collector([] if keep else None, precision)

    with Runner([plan], threads, scheduler, progress) as runner, contextlib.ExitStack() as files:
        if record is not None:
            file = RecordFile(record, repeatable=not plan.has_programs)
            collector.records = files.enter_context(contextlib.closing(file))
        if out is not None:
            from daifugo_sim.storage.runs.writer import RunWriter

            open_terms = ["seed"] * (seed is None) + ["seats"] * (seats is None)
            writer = RunWriter(
                out, plan, runner, open_terms, trust_code, table.name if table else None
            )
            collector.saved = files.enter_context(writer)
            plan = collector.saved.plan
        announce(plan.setup, seed)
        version = collector.saved.version if collector.saved else 0
        job = _Job(plan, keep or out is not None, record is not None, table, version, runner.host)
        origin = None
        if keep:  # the players are hashed now, before play can change what they read
            entries = [*map(entry_of, plan.players)]
            origin = Origin(entries, plan.strategies, trust_code, threads, progress)
        chunks = _chunks(runner, job, collector.saved, cap, looks=precision is not None)
        runner.add_up(chunks, collector.add, cap, collector.needed if precision else None)
        if collector.saved:
            collector.saved.finish(collector.played)
    if not collector.played:
        return runner.deliver(None)

    notes = []
    if precision and collector.needed() and not runner.interrupted:
        notes.append(f"The matches ran out before a precision of {precision:g} was reached.")
    if plan.setup.start.cards and plan.setup.hands > 1:
        notes.append(
            f"These figures are for whole matches. For that hand alone, add {argument('hands', 1)}."
        )
    if table:
        notes.append(f"The {table.name} are in {os.path.join(str(out), '*.parquet')}")
    names = [strategy.name for strategy in plan.strategies]
    source = None if collector.kept is None else collector.kept.copy
    found = collector.played, source, collector.scores, runner.interrupted, notes
    results = Results(names, plan.setup, *found, programs.rows_of(runner.client_stats), origin)
    return runner.deliver(results)
