"""`explain`: at which decisions does A lose to B? docs/mistakes.md has the method."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.explaining.splits import SPLITS, split_by
from daifugo_sim.analysis.explaining.tally import Job, Tally
from daifugo_sim.analysis.explaining.typical import typical
from daifugo_sim.analysis.stats.moments import Estimate
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures, programs
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count, InputError, one_of, positive_number
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.loops.scalar.forks import play_forks
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.run.lineups import admitting_programs, duel_for
from daifugo_sim.run.runner import Runner, cap_for, match_count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PRECISION = 0.01  # places a hand, which as a rule are points
_TYPICAL = 3  # rows that get a position
_WIDEST = 4  # a row's bounds, in whole ranges of points: its gains can be lost again in other rows


class Explanation(Answer):
    """A row for each kind of decision. People are shown those that occurred."""

    _metadata = [*Answer._metadata, "_title"]  # noqa: RUF012

    _title: str

    def _sections(self) -> list[Section]:
        rows = self[self["decisions"] > 0]
        points, spans = with_interval(rows, "points", sign="+", most_digits=3)
        columns = {"decision": texts(rows["kind"]), "times a hand": texts(rows["decisions"], ".3f")}
        columns |= {"points a hand": points, "95% interval": spans}
        return [Section(columns)] if len(rows) else []

    def _draw(self, figure: "Figure") -> None:
        rows, axes = self[self["decisions"] > 0], figure.subplots()
        figure.set_figheight(1.5 + len(rows) / 4)
        figures.bars(axes, rows, "points", list(rows["kind"]))
        axes.set_title(figures.label(self._title, 70))
        axes.set_xlabel("points a hand, with 95% interval")


class _Collector:
    """Adds up the chunks, and says when every row is known well enough."""

    def __init__(self, job: Job, precision: float | None) -> None:
        self.job, self.precision = job, precision
        self.tally: Tally | None = None

    def add(self, more: Tally) -> None:
        self.tally = self.tally.plus(more) if self.tally else more

    @property
    def played(self) -> int:
        return int(self.tally.points.trials[0]) if self.tally else 0

    def points(self, rows: Any) -> Estimate:
        """The points a hand that A gains over B in some rows. The last row is their total."""
        assert self.tally
        hands = self.job.a.setup.hands
        swing = self.job.a.setup.widest_gap
        most = _WIDEST * swing * hands
        return self.tally.points[rows].estimate(-most, most, swing).scaled(1 / hands)

    def needed(self) -> float:
        """0 if every row is known to the precision, or else a guess at the matches needed."""
        excess = self.points(np.s_[:-1]).reach / (self.precision or np.inf)
        return 0 if excess <= 1 else self.played * excess**2


def _notes(collector: _Collector, tally: Tally, rows: pd.DataFrame) -> list[str]:
    """The sentences under the rows: their total, and a position for each of the costliest."""
    job = collector.job
    a, b = (plan.strategies[0].name for plan in (job.a, job.b))
    if not tally.decisions.any():
        return [f"{a} and {b} made the same choice every time."]
    total = pd.DataFrame(collector.points(np.s_[-1:]).columns("points"))
    [points], [span] = with_interval(total, "points", sign="+")
    notes = [
        f"Each row is what {a} does and {b} would not.",
        f"In all, that is {points} points a hand ({span}).",
    ]
    if tally.slips:
        notes.append(
            f"{b} or an opponent does not always repeat itself in one position, so the rows add "
            "up to the difference only on average. If it keeps notes, they must be in view.memory."
        )
    costliest = rows[rows["points_high"] < 0].sort_values("points", kind="stable").index
    return notes + [note for row in costliest[:_TYPICAL] for note in typical(job, tally, row)]


@noting_its_call
def explain(
    a: StrategyLike,
    b: StrategyLike,
    *,
    field: StrategyLike | Sequence[StrategyLike] = "greedy",
    by: str = "kind",
    precision: float | None = None,
    matches: Count | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    timeout: float = 60,
) -> Explanation:
    """Split the gap in points between A and B by the decisions on which they differ.

    Wherever B would not make A's move, the hand is played out after each move, with B in that
    seat. `by` is `kind` (worst first), `cards` (left in the hand) or `title`. It plays `matches`,
    or until each row is known to within `precision` points a hand: with neither, 0.01 of a place.
    The rest is as for `compare`.
    """
    plans = duel_for(a, b, field, seed, rules, hands)
    if program := next((each for each in plans[1].strategies if each.definition.program), None):
        raise InputError(
            f"{program.name} cannot go back and play on from another move, as B and the field "
            "must. Only A can be a program."
        )
    plans = admitting_programs(plans, timeout)
    setup = plans[0].setup
    job = Job(plans[0], plans[1], split_by(one_of("split", by, SPLITS), setup))
    cap = match_count(matches)
    if precision is not None or matches is None:
        most = setup.widest_gap
        wanted = _PRECISION * (most / (setup.players - 1)) if precision is None else precision
        precision = positive_number("precision", wanted, most)
        cap = cap_for(matches, precision / most)
    collector = _Collector(job, precision)
    compile_in_background([play_forks] * (scheduler is None))
    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        chunks = runner.chunks(
            dataclasses.replace(job, host=runner.host), 0, cap, looks=bool(precision)
        )
        runner.add_up(chunks, collector.add, cap, collector.needed if precision else None)
    if not (tally := collector.tally):
        return runner.deliver(None)

    decisions = tally.decisions / (collector.played * setup.hands)
    points = collector.points(np.s_[:-1]).columns("points")
    rows = pd.DataFrame({"kind": job.split.names, "decisions": decisions} | points)
    notes = _notes(collector, tally, rows)
    if collector.needed() and not runner.interrupted:
        notes.insert(0, f"The matches ran out before a precision of {precision:g} was reached.")
    if by == "kind":
        rows = rows.sort_values("points", kind="stable", ignore_index=True)
    answer = Explanation(rows)
    stats = programs.rows_of(runner.client_stats)
    answer._title = "What {} does and {} would not".format(*(p.strategies[0].name for p in plans))
    played = f"{count(collector.played, 'match')} against {job.a.field}"
    answer._about(setup, played, runner.interrupted, *notes, programs=stats)
    return runner.deliver(answer)
