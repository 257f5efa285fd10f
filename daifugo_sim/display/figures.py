"""What all plots share. matplotlib is imported only when one is asked for."""

import io
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.display.formatting import bounds, folded
from daifugo_sim.errors import RunError, import_extra
from daifugo_sim.files import PathLike, expanded, writable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
"""Colour-blind readers can tell these apart too."""

_STYLE = {
    "text.parse_math": False,  # a $ in a strategy's name is a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


def check_plot_path(path: PathLike) -> None:
    """Refuse a plot that could not be saved, before any work is done for it."""
    writable(path, "a plot", ".png", ".svg", ".pdf")
    import_extra("matplotlib", "plot")


def draw(fill: Callable[["Figure"], None], caption: str, path: PathLike | None) -> "Figure":
    """A figure that `fill` draws on, saved if there is a path."""
    if path is not None:
        check_plot_path(path := expanded(path))
    with import_extra("matplotlib", "plot").rc_context(_STYLE):
        from matplotlib.figure import Figure

        figure = Figure(figsize=(8, 4), dpi=110, layout="constrained")
        fill(figure)
        caption = folded(caption, int(15 * figure.get_figwidth()))
        figure.supxlabel(caption, fontsize=8, color="#555")
        try:
            figure.savefig(io.BytesIO() if path is None else path)  # which also fixes the style
        except OSError as error:
            raise RunError(f"Cannot write a plot to {path}: {error.strerror}.") from None

    def as_png() -> bytes:
        figure.savefig(picture := io.BytesIO(), format="png")
        return picture.getvalue()

    vars(figure)["_repr_png_"] = as_png  # so that a notebook shows it without pyplot
    return figure


def label(name: str, width: int = 28) -> str:
    """A strategy's name, fit for an axis."""
    lines = folded(name, width).splitlines()
    return "\n".join(lines[:3]) + ("…" if lines[3:] else "")


def player_style(player: int, name: str) -> dict[str, Any]:
    """How one of the players is drawn."""
    return {"color": COLOURS[player], "label": label(name), "markersize": 4, "capsize": 2}


def percent(axis: Any) -> None:
    """Write an axis's fractions as percentages."""
    axis.set_major_formatter(lambda value, _: f"{100 * value:.6g}%".replace("-", "−"))


def arms(rows: pd.DataFrame, name: str) -> list[Any]:
    """The lengths of the error bars below and above a column."""
    lows, highs = bounds(rows, name)
    return [rows[name] - lows, highs - rows[name]]


def dots(
    axes: "Axes",
    rows: pd.DataFrame,
    name: str,
    labels: Sequence[str],
    par: float,
    colour: str = COLOURS[0],
) -> None:
    """A dot and an interval for each row, from the top down, and a line at par."""
    places = np.arange(len(rows))
    style: dict[str, Any] = {"capsize": 4, "markersize": 4, "color": colour}
    axes.axvline(par, color="#999", linewidth=1, linestyle=":")
    axes.errorbar(rows[name], places, xerr=arms(rows, name), fmt="o", **style)
    axes.set_yticks(places, [label(each) for each in labels])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(True)


def bars(axes: "Axes", rows: pd.DataFrame, name: str, labels: Sequence[str]) -> None:
    """A bar and an interval for each row, from the top down: blue above 0 and red below."""
    colours = [COLOURS[int(value < 0)] for value in rows[name]]
    axes.axvline(0, color="#777", linewidth=1)
    axes.barh(range(len(rows)), rows[name], xerr=arms(rows, name), color=colours, capsize=2)
    axes.set_yticks(range(len(rows)), [label(each, 32) for each in labels])
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    axes.grid(True, axis="x")


def grid(axes: "Axes", rates: pd.DataFrame, par: float) -> None:
    """A table of rates as coloured squares: blue above par and red below."""
    values, is_crowded = rates.to_numpy(float), len(rates) > 8
    spread = max(float(np.nanmax(np.abs(values - par), initial=0)), 0.02) * 1.4
    axes.imshow(values, cmap="RdBu", vmin=par - spread, vmax=par + spread, aspect="auto")
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": 7 if is_crowded else 9}
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            text = f"{100 * value:.0f}" if is_crowded else f"{value:.1%}"
            colour = "white" if abs(value - par) > 0.6 * spread else "black"
            axes.text(column, row, text, color=colour, **style)
    axes.set_xticks(range(rates.shape[1]), [label(str(each)) for each in rates.columns])
    axes.set_yticks(range(len(rates)), [label(str(each)) for each in rates.index])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
