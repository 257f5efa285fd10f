"""What all plots share. matplotlib is imported only when one is asked for."""

import io
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from daifugo_sim.errors import InputError, RunError, import_extra
from daifugo_sim.game.reading import PathLike
from daifugo_sim.game.telling import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from daifugo_sim.analysis.answers import Answer

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")  # told apart by colour-blind readers too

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
    file = Path(path)
    if file.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(
            f"Cannot tell the plot's format from {file}. End it in .png, .svg or .pdf."
        )
    if (
        file.is_dir()
        or not file.parent.is_dir()
        or not os.access(file if file.exists() else file.parent, os.W_OK)
    ):
        raise InputError(
            f"Cannot write a plot to {file}. Name a file in a folder that you can write to."
        )
    import_extra("matplotlib", "plot")


def draw(answer: "Answer", path: PathLike | None) -> "Figure":
    """An answer's figure, saved if there is a path."""
    if path is not None:
        check_plot_path(path)
    with import_extra("matplotlib", "plot").rc_context(_STYLE):
        from matplotlib.figure import Figure

        figure = Figure(figsize=(8, 4), dpi=110, layout="constrained")
        answer._draw(figure)
        figure.supxlabel(f"{answer.notes[0]} Intervals are 95%.", fontsize=8, color="#555")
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
    return textwrap.fill(printable(name), width, max_lines=3, placeholder="…")


def percent(axis: Any) -> None:
    """Write an axis's fractions as percentages."""
    axis.set_major_formatter(lambda value, _: f"{100 * value:.6g}%".replace("-", "−"))


def arms(rows: pd.DataFrame, name: str, prefix: str | None = None) -> list[Any]:
    """The lengths of the error bars below and above a column."""
    prefix = f"{name}_" if prefix is None else prefix
    return [rows[name] - rows[f"{prefix}low"], rows[f"{prefix}high"] - rows[name]]


def dots(
    axes: "Axes",
    rows: pd.DataFrame,
    name: str,
    labels: Sequence[str],
    par: float,
    prefix: str | None = None,
) -> None:
    """A dot and an interval for each row, from the top down, and a line at par."""
    places = np.arange(len(rows))
    axes.axvline(par, color="#999", linewidth=1, linestyle=":")
    axes.errorbar(
        rows[name],
        places,
        xerr=arms(rows, name, prefix),
        fmt="o",
        capsize=4,
        markersize=4,
        color=COLOURS[0],
    )
    axes.set_yticks(places, [label(each) for each in labels])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(True)


def grid(axes: "Axes", rates: pd.DataFrame, par: float) -> None:
    """A table of rates as coloured squares: blue above par and red below."""
    values, small = rates.to_numpy(float), len(rates) > 10
    spread = max(float(np.nanmax(np.abs(values - par), initial=0)), 0.02) * 1.4
    axes.imshow(values, cmap="RdBu", vmin=par - spread, vmax=par + spread, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            text = f"{100 * value:.0f}" if small else f"{value:.1%}"
            colour = "white" if abs(value - par) > 0.6 * spread else "black"
            axes.text(
                column, row, text, ha="center", va="center", size=7 if small else 9, color=colour
            )
    axes.set_xticks(range(rates.shape[1]), [label(str(each)) for each in rates.columns])
    axes.set_yticks(range(len(rates)), [label(str(each)) for each in rates.index])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
