"""`compare`: is A better than B?"""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.analysis.stats.sequential import ConfidenceSequence
from daifugo_sim.core.match.setup import MAX_MATCHES, Setup
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures, programs
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import Count, one_of, positive_number
from daifugo_sim.external.host import Host
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.run.lineups import admitting_programs, duel_for
from daifugo_sim.run.runner import Runner, cap_for, match_count
from daifugo_sim.run.scores import POINTS, WHOLE_WIN, WIN, Counts, scores_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METRICS = {"win": WIN, "points": POINTS}

_MARGINS = {"win": 0.005, "points": 0.05}
_ALMOST_NEVER = 0.01


class Comparison(Answer):
    """One row. `history` has the difference and its interval at each look."""

    _metadata = [*Answer._metadata, "history"]  # noqa: RUF012

    history: pd.DataFrame

    def _sections(self) -> list[Section]:
        row = self.iloc[0]
        unit, heading = ("%", "wins") if row["metric"] == "win" else ("f", "points")
        values, spans = with_interval(self, "difference", unit, "+")
        digits = len(values[0].partition(".")[2].rstrip("%"))
        columns = {
            "strategy": [row["a"], row["b"], "difference"],
            heading: texts([row["a_value"], row["b_value"]], f".{digits}{unit}") + values,
            "95% interval": ["", "", *spans],
        }
        return [Section(columns)]

    def _draw(self, figure: "Figure") -> None:
        from matplotlib import ticker

        row, looks, axes = self.iloc[0], self.history, figure.subplots()
        style: dict[str, Any] = {"color": figures.COLOURS[0]}
        axes.axhspan(-row["margin"], row["margin"], color="#ddd", label="margin")
        axes.axhline(0, color="#777", linewidth=1)
        played, lows, highs = looks["matches"], looks["low"], looks["high"]
        axes.fill_between(played, lows, highs, alpha=0.2, label="95% interval", **style)
        axes.plot(played, looks["difference"], ".-", label="difference", **style)
        axes.vlines(row["matches"], row["low"], row["high"], **style)
        padding = 6 * max(row["high"] - row["difference"], row["margin"] / 2)
        widest = 1.05 * max(-lows.min(), highs.max(), row["margin"])
        bottom, top = min(0, row["low"]) - padding, max(0, row["high"]) + padding
        axes.set_ylim(max(bottom, -widest), min(top, widest))
        axes.set(xscale="log", xlabel="matches for each")
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if len(looks) < 50 else (1,)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.set_ylabel("difference in " + ("win rate" if row["metric"] == "win" else "points"))
        axes.set_title(figures.label(self.notes[-1], 70))
        figure.legend(loc="outside right upper")
        if row["metric"] == "win":
            figures.percent(axes.yaxis)


def first_players_scores(plan: Plan, first: int, stop: int, host: Host | None = None) -> Counts:
    """Play some matches. By match: the first player's win and points."""
    return scores_of(play_chunk(plan, first, stop - first, host=host))[:, 0, : POINTS + 1]


@dataclasses.dataclass(frozen=True)
class PairedJob:
    """Plays two line-ups on the same deals: the first player's scores in each, and the gap."""

    a: Plan
    b: Plan
    host: Host | None = None

    def __call__(self, first: int, stop: int) -> Moments:
        a, b = (first_players_scores(plan, first, stop, self.host) for plan in (self.a, self.b))
        return Moments.of(np.stack([a, b, a - b], axis=1), self.a.setup)


class _Judge:
    """Follows the difference from look to look, and says when it is known well enough."""

    def __init__(
        self, metric: str, setup: Setup, margin: float | None, precision: float | None
    ) -> None:
        self.column = METRICS[one_of("metric", metric, METRICS)]
        # The sums count in 1 / `unit`, and one match's difference is at most `most` either way.
        self.unit = WHOLE_WIN if metric == "win" else 1
        self.most = 1 if metric == "win" else setup.most_points - setup.least_points
        margin = _MARGINS[metric] if margin is None else margin
        self.margin = positive_number("margin", margin, self.most)
        if precision is not None:
            precision = positive_number("precision", precision, self.most)
        self.precision = precision
        self.total = Total[Moments]()
        self.looks: list[dict[str, float]] = []
        self._sequence = ConfidenceSequence(self.unit * self.most, setup.players)

    def look(self) -> float:
        """Take a look. Returns 0 if that settles it, or else a guess at the matches needed."""
        assert self.total.value is not None
        differences = self.total.value[2, self.column]
        played = int(differences.trials)
        mean, radius = (self.most * part for part in self._sequence.look(differences))
        low, high = max(-self.most, mean - radius), min(self.most, mean + radius)
        if not self.looks or self.looks[-1]["matches"] < played:
            self.looks.append({"matches": played, "difference": mean, "low": low, "high": high})
        # A verdict needs the interval to clear 0, or to fit inside the margin.
        decisive_radius = max(abs(mean), self.margin - abs(mean))
        wanted = min(decisive_radius, self.precision or self.most)
        is_known = self.precision is None or radius <= self.precision
        return 0 if self.verdict != "undecided" and is_known else played * (radius / wanted) ** 2

    @property
    def verdict(self) -> str:
        """What the last look shows of A: `better`, `worse`, `equal` or `undecided`."""
        low, high = self.looks[-1]["low"], self.looks[-1]["high"]
        if low > 0 or high < 0:
            return "better" if low > 0 else "worse"
        return "equal" if -self.margin <= low and high <= self.margin else "undecided"


def _remarks(judge: _Judge, row: dict[str, Any], stopped_early: bool) -> list[str]:
    a, b, remarks = row["a"], row["b"], []
    if row["metric"] == "win" and max(row["a_value"], row["b_value"]) < _ALMOST_NEVER:
        remarks.append(
            f"Both almost never win here, so {argument('metric', 'points')} will tell you more."
        )
    radius = (row["high"] - row["low"]) / 2
    if judge.precision is not None and radius > judge.precision:
        remarks.append(f"The run ended before a precision of {judge.precision:g} was reached.")
    if stopped_early and judge.precision is None and row["verdict"] != "equal":
        remarks.append(
            "Stopping as soon as the answer is clear tends to overstate the difference. "
            f"Use {argument('precision')} to measure its size."
        )
    margin = f"{judge.margin:g} points"
    if row["metric"] == "win":
        margin = f"{judge.margin:g} of win rate"
    sentences = {
        "better": f"{a} is better than {b}.",
        "worse": f"{a} is worse than {b}.",
        "equal": f"{a} and {b} are equal, to within {margin}.",
        "undecided": f"Undecided: telling {a} from {b} needs more matches.",
    }
    return [*remarks, sentences[row["verdict"]]]


@noting_its_call
def compare(
    a: StrategyLike,
    b: StrategyLike,
    *,
    field: StrategyLike | Sequence[StrategyLike] = "greedy",
    metric: str = "win",
    margin: float | None = None,
    precision: float | None = None,
    matches: Count | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
    timeout: float = 60,
) -> Comparison:
    """Put A and B in turn in the same seats, on the same deals, against the `field`.

    That is one opponent for every other seat, or a list with one for each.
    It stops when one is better, or when they are within `margin` (by default 0.005 of win rate, or
    0.05 points). With `precision` it goes on until the difference is known to within that much.
    `matches` caps the matches that each plays. `timeout` is as for `simulate`.
    """
    plans = admitting_programs(duel_for(a, b, field, seed, rules, hands), timeout)
    setup = plans[0].setup
    judge = _Judge(metric, setup, margin, precision)
    cap = match_count(matches, MAX_MATCHES)
    if judge.precision:
        cap = cap_for(matches, judge.precision / judge.most)
    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        chunks = runner.chunks(PairedJob(plans[0], plans[1], runner.host), 0, cap, looks=True)
        runner.add_up(chunks, judge.total.add, cap, judge.look)
    if (sums := judge.total.value) is None:
        return runner.deliver(None)
    if runner.interrupted:
        judge.look()

    a_value, b_value = sums[:2, judge.column].mean / judge.unit
    row: dict[str, Any] = {
        "a": plans[0].strategies[0].name,
        "b": plans[1].strategies[0].name,
        "field": plans[0].field,
        "metric": metric,
        "margin": judge.margin,
        "a_value": a_value,
        "b_value": b_value,
        **judge.looks[-1],
        "verdict": judge.verdict,
    }
    answer = Comparison([row])
    answer.history = pd.DataFrame(judge.looks)
    played = f"{count(row['matches'], 'match')} each against {row['field']}"
    stopped_early = row["matches"] < cap and not runner.interrupted
    remarks = _remarks(judge, row, stopped_early)
    stats = programs.rows_of(runner.client_stats)
    answer._about(setup, played, runner.interrupted, *remarks, programs=stats)
    return runner.deliver(answer)
