"""A `Game` pickled in format 1, by release aca86c0. Those pickles name this module.

They hold the raw memory of that release's engine, so its layout is frozen here.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np

from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.rules import first_rules
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.core.state import MATCH, blank, record_type, write_table
from daifugo_sim.game.pickling import Data, data_of, table_from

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


_TABLE = "seat top owner waiting revolution jack_back lock alive titles defender turn revolutions"


def _pairs(word: int) -> list[int]:
    """That release had two bits for each seat."""
    return [int(word) >> 2 * seat & 3 for seat in range(4)]


class Course:
    """What stands for a course of that release while its pickle is read."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        old, setup = np.frombuffer(state["memory"], _MATCH)[0], state["setup"]
        setup, plain = setup._replace(rules=first_rules(setup.rules)), blank(MATCH)
        vars(self).update(state, setup=setup, plain=plain, finishes={})
        for name in ("hands", "dealt", "gave", "received", "scratch"):
            plain[name][:4] = old[name]
        seen, was = plain["seen"], old["seen"]
        seen["hand_number"], seen["to_give"] = was["hand_number"], was["to_give"]
        seen["points"][:4], seen["turns"][: len(was["turns"])] = was["points"], was["turns"]
        has_titles = was["last_titles"] != NO_TITLES
        seen["last_titles"] = (
            packed_by_seat(_pairs(was["last_titles"])) if has_titles else NO_TITLES
        )
        table = dict(zip([*_TABLE.split(), "eight_stops"], was["table"].tolist(), strict=True))
        table |= {name: _pairs(table[name]) for name in ("waiting", "alive", "titles", "defender")}
        write_table(seen["table"], table_from(table))


def migrated(state: dict[str, Any]) -> Data:
    """A game's state in format 1, in the present format."""
    names = ("course", "players", "is_seeded", "moves", "scratches", "asked")
    history = SimpleNamespace(start=state.pop("_origin"), **{n: state.pop(f"_{n}") for n in names})
    return state | {"_history": data_of(history)}
