"""The bytes of a message, in each version of the protocol."""

import functools
import struct
from collections.abc import Sequence
from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.external.uecda.cells import CARD_IN, COLUMNS, NO_CELL, Cells

PLAYERS = 5
USUAL, OLDEST, SHORT = 20070, 20060, 20140
ACCEPTED, REFUSED = 9, 8
NEXT_TURN, NEXT_GAME, MATCH_OVER = range(3)
NOBODY = 6  # the player to move, in an opening table
LONGEST_NAME = 13

_CARD_CELLS, _CELLS = 5 * COLUMNS, 8 * COLUMNS


class Status(NamedTuple):
    """Rows 5 and 6 of a table: where the game stands. Players go by id, which is not their seat."""

    opens: int = 0
    to_give: int = 0  # less than 0 for those who pay a tribute
    is_turn: int = 0
    player: int = 0  # who is to move, or has just moved
    is_empty: int = 0
    jack_back: int = 0
    revolution: int = 0
    lock: int = 0
    counts: tuple[int, ...] = (0,) * PLAYERS  # by id
    titles: tuple[int, ...] = (0,) * PLAYERS  # by id
    ids: tuple[int, ...] = (0,) * PLAYERS  # by seat


class Dialect:
    """A version of the protocol whose cells are 32-bit integers.

    `order` is the byte order, as `struct` writes it, and `least` the lowest `to_give` that is sent.
    Version 20070 is big-endian and has no negative numbers. Version 20060 has them, and the
    machine's own order.
    """

    size = 4 * _CELLS

    def __init__(self, order: str, least: int) -> None:
        self._least, self._number = least, struct.Struct(f"{order}i")
        self._cells = struct.Struct(f"{order}{_CARD_CELLS}i")
        self._status = struct.Struct(f"{order}8i28x15i60x")
        # A turn's ten tables have few different halves, and most were in the last turn's too.
        self.cells_bytes = functools.lru_cache(1024)(self._cells_bytes)
        self.status_bytes = functools.lru_cache(64)(self._status_bytes)
        self.cells_in = functools.lru_cache(1024)(self._cells_in)

    def number(self, value: int) -> bytes:
        """The bytes of an integer message."""
        return self._number.pack(value)

    def table(self, cells: Cells, status: Status = Status()) -> bytes:  # noqa: B008
        """The bytes of a table with these cards and this status."""
        return self.cells_bytes(cells) + self.status_bytes(status)

    def _cells_bytes(self, cells: Cells) -> bytes:
        """The five rows of cards, with 1 for a real card and 2 for the joker."""
        values = [int((cells.real & CARD_IN.get(cell, 0)) != 0) for cell in range(_CARD_CELLS)]
        if cells.joker != NO_CELL:
            values[cells.joker] = 2
        return self._cells.pack(*values)

    def _status_bytes(self, status: Status) -> bytes:
        flags = status.opens, max(self._least, status.to_give), *status[2:8]
        return self._status.pack(*flags, *status.counts, *status.titles, *status.ids)

    def _cells_in(self, content: bytes) -> Cells:
        """The cards in a table. A value that has no place there becomes the `flaw`."""
        real, joker, flaw = 0, NO_CELL, ""
        for cell, value in enumerate(self._cells.unpack_from(content)):
            if value == 1 and cell in CARD_IN:
                real |= CARD_IN[cell]
            elif value == 2 and joker == NO_CELL:
                joker = cell
            elif value:
                what = "a second joker" if value == 2 else f"a {value}"
                flaw = "{} at [{}][{}]".format(what, *divmod(cell, COLUMNS))
        return Cells(real, joker, flaw)

    def read(self, content: bytes) -> tuple[Cells, Status]:
        """A table's cards and status. Only a client reads a status, and ours speaks 20070."""
        row = self._status.unpack_from(content, self._cells.size)
        status = Status._make([*row[:8], row[8:13], row[13:18], row[18:]])
        return self.cells_in(content[: self._cells.size]), status


class _Hex(Dialect):
    """Version 20140, whose tables are hex digits."""

    size = 33

    def _cells_bytes(self, cells: Cells) -> bytes:
        """A digit for each rank, with its suits' bits in reverse, and two for the joker's cell."""
        suits = (f"{(cells.real >> (4 * rank)) & 15:04b}" for rank in range(RANKS))
        return _digits([int(each[::-1], 2) for each in suits]) + b"%02X" % cells.joker

    def _status_bytes(self, status: Status) -> bytes:
        flags = status.is_empty + 2 * status.jack_back + 4 * status.revolution + 8 * status.lock
        first = 8 * status.opens + status.to_give + 2, 8 * status.is_turn + status.player, flags
        return _digits([*first, *status.counts, *status.titles, *status.ids])

    def _cells_in(self, content: bytes) -> Cells:
        text = content[: RANKS + 2].decode("latin-1")
        if not {*text} <= {*"0123456789ABCDEF"}:
            return Cells(flaw=f"{text!a} for its cards, which is not upper-case hex")
        real = int("".join(f"{int(digit, 16):04b}" for digit in text[:RANKS])[::-1], 2)
        joker = int(text[RANKS:], 16)
        is_sound = joker < _CARD_CELLS or joker == NO_CELL
        return Cells(real, joker) if is_sound else Cells(real, flaw=f"its joker in cell {joker}")


def _digits(values: Sequence[int]) -> bytes:
    return b"%X" * len(values) % tuple(values)


DIALECTS = {USUAL: Dialect(">", 0), OLDEST: Dialect("=", -2), SHORT: _Hex(">", -2)}


def profile_of(name: str) -> bytes:
    """A client's first message. It is the same table in every version."""
    values = [USUAL, *[0] * (COLUMNS - 1), *name.encode("ascii")]
    return struct.pack(f">{_CELLS}i", *values, *[0] * (_CELLS - len(values)))


def number_in(content: bytes) -> int:
    """An integer of version 20070, or the version that a profile names."""
    return int.from_bytes(content[:4], "big", signed=True)
