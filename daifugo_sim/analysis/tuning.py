"""`tune`: which values of a strategy's parameters play best?"""

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section, count, texts, with_interval
from daifugo_sim.analysis.comparison import METRICS, PairedJob
from daifugo_sim.analysis.moments import Floats
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.batch.runner import Runner, match_count
from daifugo_sim.batch.scores import POINTS, WHOLE_WIN, WIN, scores_of
from daifugo_sim.core.dealing import BLOCK
from daifugo_sim.core.table import BEGGAR
from daifugo_sim.errors import InputError, one_of, whole_number
from daifugo_sim.game.setup import MAX_SEED, Setup, announce, setup_from
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.parameters import Value
from daifugo_sim.players.strategy import Player, Strategy

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Tuning(Answer):
    """A row for each field, with the gain on fresh deals.

    `best` is the tuned strategy, and `history` has each generation's scores.
    """

    _metadata = [*Answer._metadata, "best", "history"]  # noqa: RUF012

    best: Strategy
    history: pd.DataFrame

    def _sections(self) -> list[Section]:
        if not self["matches"].any():
            return []
        unit, heading = ("%", "wins") if self["metric"].iloc[0] == "win" else ("f", "points")
        gains, spans = with_interval(self, "gain", None, unit, "+")
        columns = {"against": texts(self["field"])}
        columns |= {
            f"{heading} {when}": texts(self[when], f".2{unit}") for when in ("before", "after")
        }
        return [Section(columns | {"gain": gains, "95% interval": spans})]

    def _draw(self, figure: "Figure") -> None:
        axes, is_win = figure.subplots(), self["metric"].iloc[0] == "win"
        for name, colour in zip(("best", "mean"), figures.COLOURS, strict=False):
            axes.plot(
                self.history["generation"],
                self.history[name],
                ".-",
                color=colour,
                label=f"{name} candidate",
            )
        axes.axhline(self["before"].mean(), color="#999", linestyle=":", label="before tuning")
        axes.set(xlabel="generation", ylabel="win rate" if is_win else "points in a match")
        axes.set_title(figures.label(f"Tuning {self.best.name.partition(',')[0]}", 80))
        axes.legend()
        if is_win:
            figures.percent(axes.yaxis)


class _Space:
    """The parameters as a vector that starts at 0, and in which 1 is a bold step for each."""

    def __init__(self, start: Strategy, chosen: Sequence[str]) -> None:
        numeric = {name: v for name, v in start.parameters.items() if not isinstance(v, bool)}
        if not numeric:
            raise InputError(
                f"{start.name} has no numeric parameters, so there is nothing to tune. "
                + (
                    "Try its switches with compare."
                    if start.parameters
                    else "Add one, such as risk=0.5."
                )
            )
        self._start = start
        self._values = {
            one_of("numeric parameter", name, numeric): numeric[name] for name in chosen
        } or numeric
        self.size = len(self._values)

    def _value(self, name: str, start: Value, steps: float) -> Value:
        low, high = self._start._ranges.get(name, (-math.inf, math.inf))
        stride = (high - low) / 5 if math.isfinite(high - low) else abs(start) / 2 or 0.5
        if isinstance(start, int):
            whole = round(start + max(stride, 1) * steps)
            return int(np.clip(whole, np.ceil(low), np.floor(high)))
        return float(np.clip(float(f"{start + stride * steps:.4g}"), low, high))

    def strategy_at(self, point: Floats) -> Strategy:
        """The strategy with these values, rounded to what is worth typing."""
        places = zip(self._values.items(), point.tolist(), strict=False)
        return self._start.with_parameters(
            **{name: self._value(name, v, x) for (name, v), x in places}
        )


@dataclasses.dataclass(frozen=True)
class _Trials:
    """Plays every plan on the same deals: the first player's total win and points in each."""

    plans: tuple[Plan, ...]

    def __call__(self, first: int, stop: int) -> NDArray[np.int64]:
        scores = (scores_of(plan.play(first, stop - first)) for plan in self.plans)
        return np.array([each[:, 0, : POINTS + 1].sum(axis=0, dtype=np.int64) for each in scores])


def _against(strategy: Strategy, rival: Strategy, setup: Setup) -> Plan:
    return Plan((strategy, rival, rival, rival), setup)


def _gain(runner: Runner, job: PairedJob, matches: int, metric: str) -> dict[str, Any]:
    sums: Any = None
    for played, more in runner.chunks(job, 0, matches):
        sums += more
        runner.show(played, matches)
    sums = sums[:, METRICS[metric]]
    unit, most = (WHOLE_WIN, WHOLE_WIN) if metric == "win" else (1, BEGGAR * job.a.setup.hands)
    gain = sums[2].estimate(-most, most, swing=most).scaled(1 / unit)
    after, before = sums[:2].mean / unit
    return {"matches": matches, "before": before, "after": after} | {
        name: column.item() for name, column in gain.columns("gain").items()
    }


def tune(
    strategy: StrategyLike,
    *,
    field: StrategyLike | Sequence[StrategyLike] = "greedy",
    parameters: Sequence[str] = (),
    metric: str = "win",
    generations: int = 30,
    matches: int | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 5,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Tuning:
    """Fit a strategy's numeric parameters, or those named, by CMA-ES from their present values.

    It plays against three copies of `field`, or of each in a list of them. Each generation spends
    `matches` (100,000) among its candidates, on shared deals. The gain is then measured over as
    many matches of another seed.
    """
    from cmaes import CMA

    start, setup, budget = (
        get_strategy(strategy),
        setup_from(seed, rules, hands),
        match_count(matches),
    )
    rivals = strategies_from(field if isinstance(field, list | tuple) else [field], 1, 32)  # type: ignore[list-item]
    space = _Space(start, [parameters] if isinstance(parameters, str) else parameters)
    one_of("metric", metric, METRICS)
    generations = whole_number("generations", generations, 1, 100_000)
    origin = np.zeros(max(2, space.size))  # CMA-ES needs two dimensions
    search = CMA(origin, 1.0, seed=setup.seed % 2**32, population_size=12 + space.size // 2)
    each = max(1, budget // (search.population_size * len(rivals) * BLOCK)) * BLOCK
    fresh = setup._replace(seed=(setup.seed + 1) % (MAX_SEED + 1))
    history, gains, best = [], [], start

    with Runner(
        [_against(start, rival, setup) for rival in rivals], threads, scheduler, progress
    ) as runner:
        announce(setup, seed)
        for generation in range(generations):
            points = [search.ask() for _ in range(search.population_size)]
            job = _Trials(
                tuple(
                    _against(space.strategy_at(p), rival, setup) for p in points for rival in rivals
                )
            )
            chunks = runner.chunks(job, generation * each, (generation + 1) * each)
            totals = np.sum([result for _, result in chunks], axis=0)
            means = totals.reshape(len(points), len(rivals), -1).mean(axis=1) / each
            scores = means[:, WIN] / WHOLE_WIN if metric == "win" else means[:, POINTS]
            ranked = (
                scores + 1e-9 * means[:, POINTS]
            )  # points still guide a strategy that never wins
            search.tell(list(zip(points, (-ranked).tolist(), strict=True)))
            best = space.strategy_at(search.mean)
            history.append(
                {"generation": generation + 1, "best": scores.max(), "mean": scores.mean()}
            )
            runner.show((generation + 1) * budget, generations * budget)
            if search.should_stop():
                break
        for rival in rivals:
            pair = PairedJob(_against(best, rival, fresh), _against(start, rival, fresh))
            gains.append(_gain(runner, pair, budget, metric))
    if not history:
        return runner.deliver(None)

    name = Player(best).typed_name or best.name
    unmeasured = dict.fromkeys(("before", "after", "gain", "gain_low", "gain_high"), math.nan)
    gains += [{"matches": 0} | unmeasured] * (len(rivals) - len(gains))
    rows = [
        {"strategy": name, "field": rival.name, "metric": metric} | gain
        for rival, gain in zip(rivals, gains, strict=True)
    ]
    answer = Tuning(rows)
    answer.best, answer.history = best, pd.DataFrame(history)
    measured = (
        f"The gain is from {count(budget, 'match')} of seed {fresh.seed}, which the fit never saw."
    )
    notes = [measured] * (not runner.interrupted) + ["Tuned:", name]
    answer._about(setup, count(len(history), "generation"), runner.interrupted, *notes)
    return runner.deliver(answer)
