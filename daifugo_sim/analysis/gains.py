"""What a fit has gained, measured on deals that it never saw."""

import math
from typing import Any

from daifugo_sim.analysis.comparison import METRICS, PairedJob
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.core.match.setup import MAX_SEED, Setup
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count, texts, with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.runner import Runner
from daifugo_sim.run.scores import WHOLE_WIN

_MEASURED = ("matches", "before", "after", "gain", "gain_low", "gain_high")
UNMEASURED: dict[str, Any] = dict.fromkeys(_MEASURED, math.nan) | {"matches": 0}


class Gains(Answer):
    """A row for each field. `best` is the fitted strategy."""

    _metadata = [*Answer._metadata, "best"]  # noqa: RUF012

    best: Strategy

    def _sections(self) -> list[Section]:
        if not self["matches"].any():
            return []
        unit, heading = ("%", "wins") if self["metric"].iloc[0] == "win" else ("f", "points")
        gains, spans = with_interval(self, "gain", unit, "+")
        digits = len(gains[0].partition(".")[2].rstrip("%"))
        columns = {"against": texts(self["field"])}
        for when in ("before", "after"):
            columns[f"{heading} {when}"] = texts(self[when], f".{digits}{unit}")
        return [Section(columns | {"gain": gains, "95% interval": spans})]

    def _remarks(self, fresh: Setup, advice: str) -> list[str]:
        """Notes on how the gain was measured, with the `advice` if none is clear."""
        if not self["matches"].all():
            return []
        measured = f"{count(int(self['matches'].iloc[0]), 'match')} of seed {fresh.seed}"
        notes = [f"The gain is from {measured}, which the fit never saw."]
        finding = "It has lost ground." if (self["gain_high"] < 0).all() else "No gain is clear."
        return notes if (self["gain_low"] > 0).any() else [*notes, f"{finding} {advice}"]


def fresh_seed(setup: Setup) -> Setup:
    """The setup with the next seed, and so with deals that a fit on it never saw."""
    return setup._replace(seed=(setup.seed + 1) % (MAX_SEED + 1))


def gain_of(runner: Runner, job: PairedJob, matches: int, metric: str) -> dict[str, Any]:
    """The measured part of a row, for a job whose first plan has the fitted strategy."""
    total = Total[Moments]()
    runner.add_up(runner.chunks(job, 0, matches), total.add, matches)
    assert total.value is not None
    sums = total.value[:, METRICS[metric]]
    gap = job.a.setup.most_points - job.a.setup.least_points
    unit, most = (WHOLE_WIN, WHOLE_WIN) if metric == "win" else (1, gap)
    after, before = sums[:2].mean / unit
    gain = sums[2].estimate(-most, most, swing=most).scaled(1 / unit)
    return dict(zip(_MEASURED, (matches, before, after, *map(float, gain)), strict=True))
