"""A match in memory. NumPy records reach compiled code as bare pointers, with no refcounts."""

import dataclasses
import functools
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.setup import Setup, Start
from daifugo_sim.core.table import MAX_TURNS, Table
from daifugo_sim.jit.compiling import twin_of
from daifugo_sim.jit.lanes import LANES

Record = Any
"""One element of an array of one of the types below."""

MEMORY = 128


def record_type(*words: str, **others: Any) -> np.dtype[Any]:
    """A record of single `int64` words, and then of other fields."""
    if hidden := [name for name in (*words, *others) if hasattr(np.record, name)]:
        raise TypeError(f"Outside compiled code, NumPy's own attribute would hide {hidden}.")
    fields = np.dtype([*((name, np.int64) for name in words), *others.items()], align=True)
    return np.dtype((np.record, fields))


LINE = 64  # bytes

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
    "to_give",  # cards that the seat in turn must give back; 0 once the exchange is over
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

LOG = record_type(
    "players", "last_titles", dealt=_BY_SEAT, gave=_BY_SEAT, table=SEEN["table"], turns=_TURNS
)
"""All that has happened in one hand."""


def blank(dtype: np.dtype[Any]) -> Record:
    """A new record of zeros. It starts a cache line, so that no vector in it need span two."""
    memory = np.zeros(dtype.itemsize + LINE, np.uint8)
    return np.frombuffer(memory, dtype, 1, -memory.ctypes.data % LINE)[0]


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


def read_table(words: NDArray[Any]) -> Table:
    """The table that a record's `table` field holds. With a row for each word, it is in lanes."""
    return Table(*words.ravel().tolist())


def write_table(words: NDArray[Any], table: Table) -> None:
    """Put a table into a record's `table` field, or into one column of such rows."""
    words.flat[:] = table


def _table_type(words: Any) -> Any:
    word = LANES if words.ndim == 2 else types.int64
    return types.NamedUniTuple(word, len(Table._fields), Table)


def _fields(context: Any, builder: Any, kind: Any, words: Any) -> tuple[Any, list[Any]]:
    """The type in which each field is kept, and where."""
    array, word = context.make_array(kind)(context, builder, words), kind.dtype
    word, rest = (LANES, [cgutils.intp_t(0)]) if kind.ndim == 2 else (word, [])
    rows = ([cgutils.intp_t(field), *rest] for field in range(len(Table._fields)))
    places = (cgutils.get_item_pointer(context, builder, kind, array, row) for row in rows)
    return word, [builder.bitcast(at, context.get_value_type(word).as_pointer()) for at in places]


@twin_of(read_table, lambda words: _table_type(words)(words))
def _read_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (word, places), table = _fields(context, builder, *signature.args, *args), signature.return_type
    fields = [context.cast(builder, builder.load(at, align=2), word, table.dtype) for at in places]
    return context.make_tuple(builder, table, fields)


@twin_of(write_table, lambda words, table: types.none(words, _table_type(words)))
def _write_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    word, places = _fields(context, builder, signature.args[0], args[0])
    for field, at in zip(cgutils.unpack_tuple(builder, args[1]), places, strict=True):
        builder.store(context.cast(builder, field, signature.args[1].dtype, word), at, align=2)
    return context.get_dummy_value()
