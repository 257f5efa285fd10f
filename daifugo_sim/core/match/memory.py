"""A match in memory, as the NumPy records that compiled code works on."""

import functools
from typing import Any

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.match.setup import Setup, Start
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.rules import OPTIONS, Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import MAX_CHOICES, MAX_PLAYS, Table
from daifugo_sim.jit.records import Record, record_type

MEMORY = 128


_BY_SEAT = (np.int64, MAX_SEATS)
_TURNS = (np.int64, (MAX_PLAYS, 2))  # the seat and the move of each play and pass

# A tuple is kept as its length, and then its items.
_KINDS: dict[type, DTypeLike] = {str: "U16", bool: bool, tuple: (np.int64, 1 + MAX_SEATS)}
_FIELDS = {
    name.replace("-", "_"): np.dtype(_KINDS.get(type(option.default), np.int64))
    for name, option in OPTIONS.items()
}
CHOSEN = record_type(
    **dict(sorted(_FIELDS.items(), key=lambda field: field[1].itemsize)),  # the switches together
    own=np.int64,  # as in `Masks`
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
    discarded=_BY_SEAT,  # put out of play by a discard or a bomb (V15)
    handed_on=_BY_SEAT,  # what the seat that is looking gave in mid-hand, where it may now be
    handed_in=np.int64,  # and what it was given
    givers=np.int64,  # the seats that have given a card in mid-hand
    takers=np.int64,  # and those that have been given one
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
    "lots",  # the seats in a drawn order (U17, V13), or 0 to have the seed draw it
    "blind",  # the cards that were set aside (V20)
    hands=_BY_SEAT,  # a fallen Millionaire's cards stay here, out of play
    dealt=_BY_SEAT,
    gave=_BY_SEAT,
    received=_BY_SEAT,
    start=record_type(*Start._fields),
    seen=SEEN,
    scratch=(SCRATCH, MAX_SEATS),
    handed_on=(np.int64, (MAX_SEATS, MAX_SEATS)),  # as in `SEEN`, for each seat that may look
    handed_in=_BY_SEAT,
    chosen=(np.int32, MAX_CHOICES),  # each choice in mid-hand, as `choosing` packs it
)

OFFER = record_type("count", moves=(np.int64, MAX_MOVES), spare=(np.int64, MAX_MOVES))
"""The choices of the decision that is due, and room for a strategy's copy of them.

Matches that take turns can share one."""


def _chosen_values(rules: Rules) -> tuple[Any, ...]:
    """The values for a `CHOSEN` record."""
    values = (rules[name] for name in (CHOSEN.names or ())[:-1])
    padded = (
        [len(each), *each, *[0] * (MAX_SEATS - len(each))] if isinstance(each, tuple) else each
        for each in values
    )
    return *padded, masks_of(rules).own


@functools.lru_cache(maxsize=256)
def _as_bytes(rules: Rules) -> dict[str, NDArray[np.void]]:
    """Raw bytes are copied many times faster than records."""
    seen = np.zeros((), SEEN)  # so that the padding is always the same
    seen["rules"], seen["options"] = masks_of(rules), _chosen_values(rules)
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
