"""A match in memory, as the NumPy records that compiled code works on."""

import dataclasses
import functools

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.match.setup import Setup, Start
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import MAX_TURNS, Table
from daifugo_sim.jit.records import Record, record_type

MEMORY = 128


_BY_SEAT = (np.int64, MAX_SEATS)
_TURNS = (np.int64, (MAX_TURNS, 2))  # seat and move

CHOSEN = record_type(
    **{
        name: "U16" if isinstance(value, str) else bool if isinstance(value, bool) else np.int64
        for name, value in dataclasses.asdict(Rules()).items()
    }
)
"""The fields of `Rules`, for strategies to read."""

SEEN = record_type(
    *("hand_number", "hand_count"),
    "last_titles",  # NO_TITLES in hand 1
    *("phase", "count"),  # of the pending decision, whose seat is the table's
    *("hand", "unseen", "gave", "received"),  # of the seat that is looking
    "seat",
    counts=_BY_SEAT,
    points=_BY_SEAT,
    table=(np.int64, len(Table._fields)),
    rules=record_type(*Masks._fields),
    turns=_TURNS,
    weights=np.int64,  # as in `Setup`
    options=CHOSEN,  # last, where Python slices it off
)
"""All that one seat may know. A strategy's view is a read-only pointer to this."""

RULES_TYPE = numba.from_dtype(SEEN["rules"])

SCRATCH = record_type(
    *("stream", "draws"),  # this decision's random numbers
    "decisions",  # asked of this seat so far in the match
    memory=(np.int64, MEMORY),
    float_memory=(np.float64, MEMORY),
)
"""What one seat's strategy may change. The game never reads it."""

MEMORIES = ("memory", "float_memory")  # its fields for notes, which the view has by the same names

MATCH = record_type(
    *("seating", "deals", "choices"),
    "titles",  # of the last hand that has ended
    "joker_holders",  # the seats that have one after the exchange
    "lots",  # the seats in the order for a draw (U17), or 0 to have the seed draw it
    hands=_BY_SEAT,  # a fallen Millionaire's cards stay here, out of play
    dealt=_BY_SEAT,
    gave=_BY_SEAT,
    received=_BY_SEAT,
    start=record_type(*Start._fields),
    seen=SEEN,
    scratch=(SCRATCH, MAX_SEATS),
)

OFFER = record_type("count", moves=(np.int64, MAX_MOVES), spare=(np.int64, MAX_MOVES))
"""The choices of the decision that is due, and room for a strategy's copy of them.

Matches that take turns can share one."""


@functools.lru_cache(maxsize=256)
def _as_bytes(rules: Rules) -> dict[str, NDArray[np.void]]:
    """Raw bytes are copied many times faster than records."""
    seen = np.zeros((), SEEN)  # so that the padding is always the same
    seen["rules"], seen["options"] = masks_of(rules), dataclasses.astuple(rules)
    return {name: seen[name].view(f"V{SEEN[name].itemsize}") for name in ("rules", "options")}


def rules_record(rules: Rules) -> Record:
    """The masks of these rules, as compiled code takes them."""
    return _as_bytes(rules)["rules"].reshape(1).view(SEEN["rules"])[0]


def set_terms(match: Record, setup: Setup) -> None:
    """Give a `MATCH` record, or an array of them, its rules, its length and its start."""
    seen, match["start"] = match["seen"], setup.start
    seen["hand_count"], seen["weights"] = setup.hands, setup.weights
    for name, content in _as_bytes(setup.rules).items():
        np.asarray(seen)[name].view(content.dtype)[...] = content
