"""What `balance` returns, as text and as a plot."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from daifugo_sim.analysis.changes import change_cells
from daifugo_sim.analysis.stats.fairness import FAIRNESS
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import bounds, plus_minus, texts
from daifugo_sim.display.tables import Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class _Column(NamedTuple):
    """How a measure is shown."""

    part: str  # the printed table that it is in
    title: str
    counts: str  # what its figure is a number of
    unit: str = "%"  # as `plus_minus` takes it
    digits: int = 1
    slight: float = 0.01  # a change too small to matter, on which a plot never zooms in


_HAND, _LUCK, _FAIRNESS = "The hand", "Skill and luck", "Fairness"
_ACTS = {"acts": "Acts", "would_act": "Would act"}
_COLUMNS = {
    "turns": _Column(_HAND, "Length", "turns a hand", "f", 1, slight=1),
    "skill": _Column(_LUCK, "Skill", "% outscored"),
    "lead": _Column(_LUCK, "Opening lead", "places gained", "f", 2, slight=0.05),
    "catch_up": _Column(_FAIRNESS, "Catching up", "% of the poor"),
    "first_winner_wins": _Column(_FAIRNESS, FAIRNESS["first_winner_wins"], "% of matches"),
}


class Balance(Answer):
    """A row for the table as given, and one for each rule that is switched alone."""

    _metadata = [*Answer._metadata, "_labels"]  # noqa: RUF012

    _labels: list[str]

    def _measured(self) -> dict[str, _Column]:
        """The measures that have a figure. Some need more than one hand."""
        return {name: each for name, each in _COLUMNS.items() if self[name].notna().all()}

    def _sections(self) -> list[Section]:
        acts = {
            f"{heading}\n% of hands": plus_minus(self, name, "%", most_digits=1)
            for name, heading in _ACTS.items()
        }
        parts = {_HAND: acts}
        for name, column in self._measured().items():
            cells = change_cells(self, name, f"{name}_change", column.unit, column.digits)
            parts.setdefault(column.part, {})[f"{column.title}\n{column.counts}"] = cells
        return [
            Section({"rules": self._labels} | columns, title=f"{part} (change from the first row)")
            for part, columns in parts.items()
        ]

    def _draw(self, figure: "Figure") -> None:
        measured, labels = self._measured(), self._labels[1:]
        lines = max(figures.label(each).count("\n") + 1 for each in labels)
        figure.set_size_inches(11, 2.7 + len(labels) * (0.15 + 0.3 * lines))
        acts, *others = figure.subplots(2, (1 + len(measured)) // 2, sharey=True).flat
        figure.suptitle("Colour marks a change whose 95% interval leaves out 0.", fontsize=9)
        self._draw_acts(acts)
        for axes, (name, column) in zip(others, measured.items(), strict=True):
            self._draw_changes(axes, name, column)

    def _draw_acts(self, axes: "Axes") -> None:
        """A bar for the hands in which each rule acts, over a paler for those in which it would."""
        rows, places = self.iloc[1:], np.arange(len(self) - 1)
        for name, shift, colour in (("acts", -0.18, "#555"), ("would_act", 0.18, "#c4c4c4")):
            arms = figures.arms(rows, name)
            axes.barh(places + shift, rows[name], 0.36, xerr=arms, color=colour, capsize=1.5)
        axes.set(title="Acts (dark), and would act (pale)\n(share of hands)", xlim=(0, 1))
        axes.grid(True, axis="x")
        figures.percent(axes.xaxis)

    def _draw_changes(self, axes: "Axes", name: str, column: _Column) -> None:
        """Each row's change in one measure: in colour where its interval leaves out 0."""
        rows, change = self.iloc[1:].reset_index(drop=True), f"{name}_change"
        figures.dots(axes, rows, change, self._labels[1:], 0, "#999")
        lows, highs = bounds(rows, change)
        for clear, colour in zip((rows[lows > 0], rows[highs < 0]), figures.COLOURS, strict=False):
            arms = figures.arms(clear, change)
            axes.errorbar(clear[change], clear.index, xerr=arms, fmt="o", ms=5, color=colour)
        axes.plot([-column.slight, column.slight], [0, 0], alpha=0)
        axes.locator_params("x", nbins=5)
        start = texts(self[name], f"z.{column.digits}{column.unit}")[0]
        if column.unit == "%":
            figures.percent(axes.xaxis)
        else:
            start += f" {column.counts}"
        axes.set_title(f"{column.title}\n(change from {start})")
