"""What saved runs and exports of earlier formats need, so that they open and resume."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match import outcome

Words = NDArray[np.int64]

# The format that added each column, and the exported table that has it, or None for a plain run.
_ADDED = [
    (4, None, "block"),
    (4, "deals", "held"),
    (4, "turns", "block"),
    (4, "decisions", "block"),
]


def columns_lacked(version: int, table: str | None) -> list[str]:
    """The columns that a folder of this format must go on without, so that its parts stay alike."""
    return [column for since, own, column in _ADDED if own == table and version < since]


def damaged_parts_in_sight(folder: Path) -> list[Path]:
    """The parts that 0.1.0 set aside as `.parquet` files, which DuckDB and polars would read."""
    return [*folder.glob("_damaged-*.parquet")]


def _two_bits_each(nibbles: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(sum(((nibbles >> 4 * seat) & 3) << 2 * seat for seat in range(4)))


def as_packed_by_0_1(seatings: NDArray[np.int32], outcomes: Words) -> bytes:
    """Some matches of four players as 0.1.0 kept them. Every run's signature is over such bytes."""
    words = _two_bits_each(outcomes)
    for field, shift in ((outcome.TURNS, 8), (outcome.REVOLUTIONS, 16), (outcome.STOPS, 20)):
        words |= field.of(outcomes) << shift
    for field, shift in ((outcome.JOKER_DEALT, 24), (outcome.JOKER_HELD, 26)):
        words |= np.log2(field.of(outcomes)).astype(np.int64) << shift  # the holder's seat
    return _two_bits_each(seatings).astype("u1").tobytes() + bytes(words.astype("<u4"))


def as_packed_by_0_2(seatings: NDArray[np.int32], outcomes: Words) -> bytes:
    """Some matches under any rules, in the layout over which 0.2.0 extended the signature."""
    shifts = {outcome.TITLES: 0, outcome.TURNS: 24, outcome.REVOLUTIONS: 33, outcome.STOPS: 38}
    shifts |= {outcome.JOKER_DEALT: 44, outcome.JOKER_HELD: 50}
    words = sum(field.of(outcomes) << shift for field, shift in shifts.items())
    return np.append(seatings, words).astype("<i8").tobytes()
