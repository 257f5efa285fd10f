"""`simulate`: how often does each of four players win?"""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from daifugo_sim.analysis.moments import Moments
from daifugo_sim.analysis.results import Results
from daifugo_sim.analysis.scores import scores_of
from daifugo_sim.batch.plan import Chunk, Plan, joined, strategies_from
from daifugo_sim.batch.recording import RecordFile, play_and_record
from daifugo_sim.batch.runner import Runner, match_count
from daifugo_sim.core.table import SEATS
from daifugo_sim.errors import InputError
from daifugo_sim.game.reading import PathLike
from daifugo_sim.game.setup import announce, setup_from
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.players.lookup import StrategyLike

_MAX_KEPT_HANDS = 2 * 10**9  # 8 GB


class _Played(NamedTuple):
    scores: Moments
    chunk: Chunk | None
    records: bytes


@dataclasses.dataclass(frozen=True)
class _Job:
    plan: Plan
    rows: bool
    records: bool

    def __call__(self, first: int, stop: int) -> _Played:
        if self.records:
            chunks, records = play_and_record(self.plan, first, stop)
            return self.scored(joined(chunks), records)
        return self.scored(self.plan.play(first, stop - first))

    def scored(self, chunk: Chunk, records: bytes = b"") -> _Played:
        scores = Moments.of(scores_of(chunk), self.plan.setup)
        return _Played(scores, chunk if self.rows else None, records)


def simulate(
    players: Sequence[StrategyLike],
    matches: int | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 5,
    seats: str = "balanced",
    record: PathLike | None = None,
    keep: bool = True,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Results:
    """Play matches, 100,000 by default, between four strategies."""
    plan = Plan(strategies_from(players, SEATS, SEATS), setup_from(seed, rules, hands, seats))
    cap = match_count(matches)
    if keep and cap * plan.setup.hands > _MAX_KEPT_HANDS:
        raise InputError(f"Keeping {cap:,} matches would take over 8 GB. Pass keep=False.")
    runner = Runner([plan], threads, scheduler, progress)
    kept: list[Chunk] = []
    total: Any = None

    def add(played: _Played) -> None:
        nonlocal total
        if records:
            records.add(played.records)
        if keep and played.chunk:
            kept.append(played.chunk)
        total += played.scores

    with runner, contextlib.ExitStack() as files:
        records = record is not None and files.enter_context(contextlib.closing(RecordFile(record)))
        announce(plan.setup, seed)
        runner.add_up(runner.chunks(_Job(plan, keep, bool(records)), 0, cap), add, cap)
    names = [strategy.name for strategy in plan.strategies]
    return runner.deliver(
        None
        if total is None
        else Results(
            names,
            plan.setup,
            int(total.trials.flat[0]),
            kept.copy if keep else None,
            total,
            runner.interrupted,
        )
    )
