"""Our tables of rows, with their cards as text."""

from typing import Any

import pandas as pd

from daifugo_sim.errors import WrongType
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.turns import VERBS, format_turn

_CARDS = "dealt", "gave", "received", "held"


def readable(rows: pd.DataFrame) -> pd.DataFrame:
    """A copy of some `deals`, `turns` or `decisions`, with cards and moves as text.

    The `table` of a lead is empty, and a choice has its verb, as in `give 4c`.
    """
    if not isinstance(rows, pd.DataFrame):
        raise WrongType(
            f"readable takes a DataFrame, such as results.turns, not {type(rows).__name__}. "
            "For one column or value, use ds.format_cards or ds.format_move."
        )
    numbers: Any = rows.select_dtypes("number")  # the formatters refuse floats, which lose cards
    texts = {name: format_cards(numbers[name]) for name in _CARDS if name in numbers}
    texts |= {name: format_move(numbers[name]) for name in ("table", "move") if name in numbers}
    shown = rows.assign(**texts)
    if "table" in texts:
        shown["table"] = shown["table"].replace("pass", "")
    if "move" in texts and "task" in rows:
        for phase, verb in VERBS.items():
            is_choice = (rows["task"] == verb).to_numpy()
            choices = [format_turn(phase, move) for move in rows["move"][is_choice]]
            shown.loc[is_choice, "move"] = choices
    return shown
