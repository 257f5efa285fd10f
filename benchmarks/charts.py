"""The docs' charts. The benchmarks draw them into the folder that CHARTS names, if it is set."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.measuring import Ratio
from daifugo_sim.display.figures import COLOURS, arms, percent


def folder() -> str:
    """Where the charts go. With none, they are not drawn."""
    return os.environ.get("CHARTS", "")


def _axes(height: float) -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8, height), dpi=110, layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def draw_speed(ratios: Mapping[str, Ratio]) -> None:
    """Each line-up's matches a second, as a multiple of the baseline's."""
    if folder():
        axes = _axes(2.6)
        bars = axes.barh(list(ratios), [each.median for each in ratios.values()], color=COLOURS[0])
        labels = [f"{each.median:#.2g}×  ({each.ours:,.0f}/s)" for each in ratios.values()]
        axes.bar_label(bars, labels, padding=6, bbox={"color": "white", "pad": 1})
        axes.axvline(1, color=COLOURS[1])
        axes.margins(x=0.35)
        axes.invert_yaxis()
        axes.set_xlabel("matches a second on one core, where the C baseline is 1")
        axes.figure.savefig(Path(folder(), "speed.png"))


def draw_budget(rows: pd.DataFrame) -> None:
    """`search`'s win rate by its playouts."""
    if folder():
        axes, places = _axes(3.2), range(len(rows))
        style = {"fmt": "o-", "capsize": 4, "color": COLOURS[0]}
        axes.errorbar(places, rows["win_rate"], arms(rows, "win_rate"), **style)
        axes.axhline(0.25, color="#999", linestyle=":")
        axes.set_xticks(places, [f"{each:,}" for each in rows["playouts"]])
        axes.set(xlabel="most playouts for a decision", title="search against three experts")
        axes.set_ylabel("matches won, with 95% intervals")
        percent(axes.yaxis)
        axes.figure.savefig(Path(folder(), "search-budget.png"))
