"""What the questions return: a tidy table that can also explain, display and plot itself."""

import html
import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from daifugo_sim.core.setup import Setup
from daifugo_sim.files import PathLike
from daifugo_sim.game.narration import printable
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
        if not setup.balanced:
            terms.append("fixed seats")
        if setup.hands != 5:
            terms.append(count(setup.hands, "hand"))
        self.seed, self.partial = setup.seed, partial
        self.notes = [f"{'PARTIAL: ' if partial else ''}{', '.join(terms)}.", *notes]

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

    def _frames(self) -> list[pd.DataFrame]:
        """What Python and a notebook show."""
        return [self.summary()]

    def __repr__(self) -> str:
        return "\n".join(["\n\n".join(map(repr, self._frames())), *self.notes])

    def _repr_html_(self) -> str:
        tables = "".join(frame.to_html(max_rows=70) for frame in self._frames())
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{tables}{notes}</div>'


def count(number: int, noun: str) -> str:
    """A number of things: `1 match`, `1,000 matches`."""
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def texts(values: Iterable[Any], form: str = "") -> list[str]:
    """A column as text. An unknown number is left blank."""
    return ["" if pd.isna(value) else format(value, form) for value in values]


def folded(name: str, width: int) -> str:
    """A name on as many lines as it needs, broken after a comma or a space where possible."""
    lines = [""]
    for piece in re.findall(f"[^, ]{{1,{width - 1}}}[, ]?|.", printable(name)):
        if len(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def bounds(rows: pd.DataFrame, name: str) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The two columns that bound a column."""
    prefix = f"{name.removesuffix('_rate')}_"
    if f"{prefix}low" not in rows:
        prefix = ""
    return rows[f"{prefix}low"], rows[f"{prefix}high"]


def _digits(errors: "pd.Series[float]", unit: str) -> int:
    """The decimals that some errors earn: those of the least, but not many beyond the greatest."""
    errors = errors[errors > 0] * (100 if unit == "%" else 1)
    if errors.empty:
        return 1
    finest, coarsest = (-math.floor(math.log10(each / 2.5)) for each in errors.agg(["min", "max"]))
    return max(int(unit == "%"), min(finest, coarsest + 1, 4))


def with_interval(
    rows: pd.DataFrame, name: str, unit: str = "f", sign: str = ""
) -> tuple[list[str], list[str]]:
    """A column and its interval as text. `unit` is `%` or `f`, and `sign` is `+` for a change."""
    lows, highs = bounds(rows, name)
    form = f"{sign}z.{_digits((highs - lows) / 2, unit)}{unit}"
    ends = zip(texts(lows, form), texts(highs, form), strict=True)
    return texts(rows[name], form), [low and f"{low.rstrip('%')} to {high}" for low, high in ends]


def plus_minus(
    rows: pd.DataFrame, name: str, unit: str = "f", sign: str = "", most_digits: int = 4
) -> list[str]:
    """A column with the longer arm of its interval, where there is no room for both ends."""
    lows, highs = bounds(rows, name)
    arms = (highs - rows[name]).clip(lower=rows[name] - lows)
    digits, scale = min(most_digits, _digits(arms, unit)), 100 if unit == "%" else 1
    values = texts(rows[name] * scale, f"{sign}z.{digits}f")
    rounded_up = texts(np.ceil(arms * scale * 10**digits) / 10**digits, f".{digits}f")
    return [value and f"{value} ±{arm}" for value, arm in zip(values, rounded_up, strict=True)]
