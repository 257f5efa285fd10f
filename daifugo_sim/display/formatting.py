"""Names, numbers and intervals as text for people."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from daifugo_sim.notation.commands import printable

_BREAKS = (
    r"(?<= )|(?<=,)(?!-?\d)",  # between words or parameters, but not within 6,4,2,0
    r"(?=\+)|(?<=[/\\:])",  # between rules, or the parts of a path
    r"(?<=[=,_-])|(?=\.\D)",
    r"(?<=[a-z])(?=[A-Z])",
    "",
)
"""Where a name may be broken, from the best places to the worst."""


def count(number: int, noun: str) -> str:
    """A number of things: `1 match`, `1,000 matches`."""
    plural = f"{noun}es" if noun.endswith(("ch", "ss")) else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def texts(values: Iterable[Any], form: str = "") -> list[str]:
    """A column as text. An unknown number is left blank."""
    return ["" if pd.isna(value) else format(value, form) for value in values]


def _pieces(text: str, width: int, breaks: Sequence[str]) -> list[str]:
    """A text cut at the first kind of break, and any piece that is still too long at the next."""
    if len(text.rstrip()) <= width:
        return [text]
    parts = filter(None, re.split(breaks[0], text))
    return [piece for part in parts for piece in _pieces(part, width, breaks[1:])]


def folded(name: str, width: int) -> str:
    """A name on as many lines as it needs. Only a word that is longer than a line is broken."""
    lines = [""]
    for piece in _pieces(printable(name), width, _BREAKS):
        if len((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.strip() for line in lines)


def bounds(rows: pd.DataFrame, name: str) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """The columns that hold the low and the high end of the interval of the column `name`."""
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
    rows: pd.DataFrame, name: str, unit: str = "f", sign: str = "", most_digits: int = 4
) -> tuple[list[str], list[str]]:
    """A column and its interval as text. `unit` is `%` or `f`, and `sign` is `+` for a change."""
    lows, highs = bounds(rows, name)
    form = f"{sign}z.{min(most_digits, _digits((highs - lows) / 2, unit))}{unit}"
    ends = zip(texts(lows, form), texts(highs, form), strict=True)
    return texts(rows[name], form), [low and f"{low.rstrip('%')} to {high}" for low, high in ends]


def plus_minus(
    rows: pd.DataFrame,
    name: str,
    unit: str = "f",
    sign: str = "",
    most_digits: int = 4,
    possible: tuple[float, float] = (-math.inf, math.inf),
) -> list[str]:
    """A column with the longer arm of its interval, where there is no room for both ends.

    If that arm would reach past what is `possible` on the other side, each row has both its ends.
    """
    lows, highs = bounds(rows, name)
    arms = (highs - rows[name]).clip(lower=rows[name] - lows)
    digits = min(most_digits, _digits(arms, unit))
    scale = 100 if unit == "%" else 1
    values = texts(rows[name] * scale, f"{sign}z.{digits}f")
    room = np.minimum(rows[name] - possible[0], possible[1] - rows[name])
    spans = [f"±{arm:.{digits}f}" for arm in np.ceil(arms * scale * 10**digits) / 10**digits]
    if (arms > room + 1e-9).any():
        ends = zip(*(texts(each * scale, f"z.{digits}f") for each in (lows, highs)), strict=True)
        spans = [f"({low} to {high})" for low, high in ends]
    return [value and f"{value} {span}" for value, span in zip(values, spans, strict=True)]
