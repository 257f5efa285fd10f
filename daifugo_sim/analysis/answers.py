"""What the questions return: a tidy table that can also explain, display and plot itself."""

import html
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from daifugo_sim.game.reading import PathLike
from daifugo_sim.game.setup import Setup
from daifugo_sim.notation.rules import rules_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Section(NamedTuple):
    """A table for people: text under headings. The first `labels` columns name the rows."""

    columns: dict[str, list[str]]
    labels: int = 1
    title: str = ""


class Answer(pd.DataFrame):
    """A DataFrame, with `notes` in words, the `seed` behind it, and a `plot` of its own.

    `partial` is true if its run was cut short. Whatever is derived from it is a plain DataFrame.
    """

    _metadata = ["notes", "seed", "partial"]  # noqa: RUF012

    notes: list[str]
    seed: int
    partial: bool

    def _about(self, setup: Setup, played: str, partial: bool, *notes: str) -> None:
        terms = [played, f"seed {setup.seed}", f"{rules_of(setup.rules)} rules"]
        terms += ["fixed seats"] * (not setup.balanced) + [count(setup.hands, "hand")] * (
            setup.hands != 5
        )
        self.seed, self.partial = setup.seed, partial
        self.notes = [f"{'PARTIAL: ' * partial}{', '.join(terms)}.", *notes]

    def summary(self) -> pd.DataFrame:
        """The rows alone, as a plain DataFrame."""
        return pd.DataFrame(self).copy()

    def plot(self, path: PathLike | None = None) -> "Figure":  # type: ignore[override]
        """Draw it, and save the picture if a PNG, SVG or PDF file is named."""
        from daifugo_sim.analysis.figures import draw

        return draw(self, path)

    def _draw(self, figure: "Figure") -> None:
        raise NotImplementedError

    def _sections(self) -> list[Section]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join([repr(self.summary()), *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        table = self.summary().to_html(max_rows=70)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def count(number: int, noun: str) -> str:
    """A number of things: `1 match`, `1,000 matches`."""
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def texts(values: Iterable[Any], form: str = "") -> list[str]:
    """A column as text."""
    return [format(value, form) for value in values]


def with_interval(
    rows: pd.DataFrame, name: str, prefix: str | None = None, unit: str = "f", sign: str = ""
) -> tuple[list[str], list[str]]:
    """A column and its interval as text, with the digits that the narrowest interval earns.

    `unit` is `%` or `f`, and `sign` is `+` for a difference.
    """
    prefix = f"{name}_" if prefix is None else prefix
    values, lows, highs = (
        rows[column].to_numpy() for column in (name, f"{prefix}low", f"{prefix}high")
    )
    widths = (highs - lows) * (100 if unit == "%" else 1)
    narrowest = float(np.min(widths[widths > 0], initial=100))
    form = (
        f"{sign}.{min(4, max(int(unit == '%'), 1 - math.floor(math.log10(2 * narrowest))))}{unit}"
    )
    spans = [
        f"{format(low, form).rstrip('%')} to {high:{form}}"
        for low, high in zip(lows, highs, strict=True)
    ]
    return texts(values, form), spans


def plus_minus(
    rows: pd.DataFrame, name: str, unit: str = "f", sign: str = "", most_digits: int = 4
) -> list[str]:
    """A column with the longer arm of its interval, where there is no room for both ends."""
    arms = np.maximum(rows[name] - rows[f"{name}_low"], rows[f"{name}_high"] - rows[name])
    arms = np.asarray(arms)
    scale = 100 if unit == "%" else 1
    shortest = scale * np.min(arms[arms > 0], initial=1)
    digits = min(most_digits, max(0, -math.floor(math.log10(shortest / 2))))
    rounded_up = np.ceil(arms * scale * 10**digits) / 10**digits
    return [
        f"{value * scale:{sign}.{digits}f} ±{arm:.{digits}f}" if arm > 0 else ""
        for value, arm in zip(rows[name], rounded_up, strict=True)
    ]
