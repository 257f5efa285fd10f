"""Rows for several rule sets, each with its change from the first."""

import pandas as pd

from daifugo_sim.core.rules import Rules
from daifugo_sim.display.formatting import plus_minus, texts

SAME_EXPERT = "expert has weights=general in every row, so that only the rules change."


def first_label(rules: Rules) -> str:
    """What the first row is called."""
    return "as given" if rules.names else "standard"


def unchanged(rows: pd.DataFrame) -> pd.DataFrame:
    """The first set's rows, whose change from themselves is known exactly."""
    changes = [name for name in rows.columns if "_change" in name]
    return rows.assign(**{name: 0 * rows[name].abs() for name in changes})


def change_cells(
    rows: pd.DataFrame, name: str, change: str, unit: str = "%", digits: int = 1
) -> list[str]:
    """A figure under the first rule set, and then under each other, with the change."""
    first, rest = rows.iloc[:1], rows.iloc[1:]
    values = texts(rest[name] * (100 if unit == "%" else 1), f"z.{digits}f")
    changes = [each.replace(" ", "") for each in plus_minus(rest, change, unit, "+", digits)]
    later = [value and f"{value} ({each})" for value, each in zip(values, changes, strict=True)]
    return plus_minus(first, name, unit, most_digits=digits) + later
