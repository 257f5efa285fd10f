"""A `Game` pickled in format 1, by release aca86c0. Those pickles name this module.

They hold the raw memory of that release's engine, so its layout is frozen here.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np

from daifugo_sim.core.state import record_type
from daifugo_sim.game.pickling import Data, data_of

_FOUR = (np.int64, 4)
_MATCH = record_type(
    *("seating", "deals", "choices", "joker_held", "move_count"),
    **dict.fromkeys(("hands", "dealt", "gave", "received"), _FOUR),
    seen=record_type(
        *("rules", "hand_number", "hand_count", "last_titles", "to_give"),
        *("hand", "unseen", "gave", "received", "seat"),
        counts=_FOUR,
        points=_FOUR,
        table=(np.int64, 13),
        turns=(np.int64, (212, 2)),
    ),
    moves=(np.int64, 512),
    scratch=(
        record_type(
            "stream", "draws", "decisions", memory=(np.int64, 128), float_memory=(float, 128)
        ),
        4,
    ),
)


class Course:
    """What stands for a course of that release while its pickle is read."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, plain=np.frombuffer(state["memory"], _MATCH)[0])


def migrated(state: dict[str, Any]) -> Data:
    """A game's state in format 1, in the present format."""
    names = ("course", "players", "is_seeded", "moves", "scratches", "asked")
    history = SimpleNamespace(start=state.pop("_origin"), **{n: state.pop(f"_{n}") for n in names})
    return state | {"_history": data_of(history)}
