"""`tune`: which values of a strategy's parameters play best?"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.comparison import METRICS, PairedJob, first_players_scores
from daifugo_sim.analysis.gains import UNMEASURED, Gains, fresh_seed, gain_of
from daifugo_sim.analysis.stats.moments import Floats
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures
from daifugo_sim.display.formatting import count
from daifugo_sim.errors import Count, InputError, one_of, whole_number
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument, quoted
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.naming import typed_name
from daifugo_sim.players.parameters import Handle, Value
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.lineups import against, strategies_from
from daifugo_sim.run.runner import Runner, match_count
from daifugo_sim.run.scores import POINTS, WHOLE_WIN, WIN

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Tuning(Gains):
    """A row for each field, with the gain on fresh deals.

    `best` is the tuned strategy, and `history` has each generation's scores.
    """

    _metadata = [*Gains._metadata, "history"]  # noqa: RUF012

    history: pd.DataFrame

    def _draw(self, figure: "Figure") -> None:
        axes, is_win = figure.subplots(), self["metric"].iloc[0] == "win"
        steps = self.history["generation"]
        for name, colour in zip(("best", "mean"), figures.COLOURS, strict=False):
            axes.plot(steps, self.history[name], ".-", color=colour, label=f"{name} candidate")
        axes.locator_params("x", integer=True, min_n_ticks=1)
        axes.axhline(self["before"].mean(), color="#999", linestyle=":", label="before tuning")
        axes.set(xlabel="generation", ylabel="win rate" if is_win else "points in a match")
        axes.set_title(figures.label(f"Tuning {self.best.name.partition(',')[0]}", 80))
        axes.legend()
        if is_win:
            figures.percent(axes.yaxis)


class _Space:
    """The parameters as a vector that starts at 0, and in which 1 is a bold step for each."""

    def __init__(self, start: Strategy, chosen: Sequence[str]) -> None:
        numeric = {k: v for k, v in start.parameters.items() if not isinstance(v, bool | Handle)}
        if not numeric:
            advice = "Give a strategy of your own an argument such as risk=0.5."
            if start.parameters:
                advice = "Try its switches with compare."
            raise InputError(
                f"{start.name} has no numeric parameters, so there is nothing to tune. {advice}"
            )
        names = [one_of("numeric parameter", name, numeric) for name in chosen]
        self._start, self._values = start, {name: numeric[name] for name in names or numeric}
        self.size = len(self._values)

    def _value(self, name: str, steps: float) -> Value:
        """A parameter's value some strides from its start, within its range.

        A stride is a fifth of the range, or without one half of the starting value, or 0.5 if that
        is 0.
        """
        start = self._values[name]
        low, high = self._start.definition.ranges.get(name, (-math.inf, math.inf))
        stride = (high - low) / 5 if math.isfinite(high - low) else abs(start) / 2 or 0.5
        if isinstance(start, int):
            whole = round(start + max(stride, 1) * steps)
            return int(np.clip(whole, np.ceil(low), np.floor(high)))
        return float(np.clip(float(f"{start + stride * steps:.4g}"), low, high))

    def strategy_at(self, point: Floats) -> Strategy:
        """The strategy at a point of the space, with its values rounded to what is worth typing."""
        steps = zip(self._values, point.tolist(), strict=False)
        return self._start.with_parameters(**{name: self._value(name, x) for name, x in steps})


@dataclasses.dataclass(frozen=True)
class _Trials:
    """Plays every plan on the same deals: the first player's total win and points in each."""

    plans: tuple[Plan, ...]

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        scores = (first_players_scores(plan, first, stop) for plan in self.plans)
        return np.array([each.sum(axis=0, dtype=np.int64) for each in scores])


class _Fit:
    """The search: `best` is where it stands, and `history` how it got there."""

    def __init__(
        self, space: _Space, rivals: Sequence[Strategy], setup: Setup, metric: str, budget: int
    ) -> None:
        from cmaes import CMA

        self._space, self._rivals, self._setup, self._metric = space, rivals, setup, metric
        origin = np.zeros(max(2, space.size))  # CMA-ES needs two dimensions
        self._population = 12 + space.size // 2
        self._search = CMA(origin, 1.0, seed=setup.seed % 2**32, population_size=self._population)
        blocks = budget // (self._population * len(rivals) * setup.players)
        self._each = max(1, blocks) * setup.players  # matches for a candidate against a rival
        self.history: list[dict[str, float]] = []

    @property
    def best(self) -> Strategy:
        return self._space.strategy_at(self._search.mean)

    def run(self, runner: Runner, generations: int) -> None:
        """Try a population and update the search, for `generations` or until it converges."""
        while len(self.history) < generations and not self._search.should_stop():
            points = [self._search.ask() for _ in range(self._population)]
            means = self._try(runner, map(self._space.strategy_at, points), generations)
            scores = means[:, WIN] / WHOLE_WIN if self._metric == "win" else means[:, POINTS]
            merits = scores + 1e-9 * means[:, POINTS]  # points guide a strategy that never wins
            self._search.tell(list(zip(points, (-merits).tolist(), strict=True)))
            number = len(self.history) + 1
            self.history.append({"generation": number, "best": scores.max(), "mean": scores.mean()})

    def _try(self, runner: Runner, candidates: Iterable[Strategy], generations: int) -> Floats:
        """Each candidate's mean win and points, on deals that no earlier generation had."""
        pairs = itertools.product(candidates, self._rivals)
        plans = [against(candidate, rival, self._setup) for candidate, rival in pairs]
        first = len(self.history) * self._each
        totals = np.zeros((len(plans), 2), np.int64)
        for played, more in runner.chunks(_Trials(tuple(plans)), first, first + self._each):
            totals += more
            runner.show(played * len(plans), generations * self._each * len(plans))
        by_rival = totals.reshape(self._population, len(self._rivals), 2)
        return np.asarray(by_rival.mean(axis=1) / self._each)


@noting_its_call
def tune(
    strategy: StrategyLike,
    *,
    field: StrategyLike | Sequence[StrategyLike] = "greedy",
    parameters: Sequence[str] = (),
    metric: str = "win",
    generations: int = 30,
    matches: Count | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Tuning:
    """Fit a strategy's numeric parameters, or those named, by CMA-ES from their present values.

    It plays against copies of `field`, or of each in a list of them. Each generation spends
    `matches` (100,000) among its candidates, on shared deals. The gain is then measured over as
    many matches of another seed.
    """
    start = get_strategy(strategy)
    setup = setup_from(seed, rules, hands)
    fields: Any = field if isinstance(field, list | tuple) else [field]
    rivals = strategies_from(fields, 1, 32)
    budget = match_count(matches)
    space = _Space(start, [parameters] if isinstance(parameters, str) else parameters)
    generations = whole_number("generations", generations, 1, 100_000)
    fit = _Fit(space, rivals, setup, one_of("metric", metric, METRICS), budget)
    fresh = fresh_seed(setup)
    gains = [UNMEASURED] * len(rivals)

    plans = [against(start, rival, setup) for rival in rivals]
    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        fit.run(runner, generations)
        for index, rival in enumerate(rivals):
            pair = PairedJob(against(fit.best, rival, fresh), against(start, rival, fresh))
            gains[index] = gain_of(runner, pair, budget, metric)
    if not fit.history:
        return runner.deliver(None)

    name = typed_name(fit.best) or fit.best.name
    labels = {"strategy": name, "field": [rival.name for rival in rivals], "metric": metric}
    answer = Tuning(pd.DataFrame(labels).join(pd.DataFrame(gains)))
    answer.best, answer.history = fit.best, pd.DataFrame(fit.history)
    notes = answer._remarks(fresh, f"Keep the old values, or tune with more {argument('matches')}.")
    played = count(len(fit.history), "generation")
    answer._about(setup, played, runner.interrupted, *notes, "Tuned:", quoted(name))
    return runner.deliver(answer)
