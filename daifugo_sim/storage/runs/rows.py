"""A chunk as Parquet, with one wide row for each match, and back.

Every common reader must get the files right. So they have only the plain and dictionary encodings,
in pages of the first version, and statistics for each column, without which fastparquet makes
floats of integers.
"""

import base64
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import HOUSE_RULES, uses_only
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.migrations.runs import columns_lacked
from daifugo_sim.run.scores import POINTS, WHOLE_WIN, WIN, narrow_scores_of, pick, seats_of

PAGE_VERSION = "1.0"

_COUNTS = {
    "turns": (outcome.TURNS, np.int16),
    "revolutions": (outcome.REVOLUTIONS, np.int8),
    "eight_stops": (outcome.STOPS, np.int8),
}
_JOKERS = {"dealt_joker": outcome.JOKER_DEALT, "held_joker": outcome.JOKER_HELD}
_FOOTER_KEY = b"daifugo-sim.matches"
# By set of up to four seats: its one member.
_LONE_MEMBER = np.array([max(0, seats.bit_length() - 1) for seats in range(16)], np.int8)


def _names_the_holder(setup: Setup) -> bool:
    """Whether one column says which player has the joker, in place of a column for each player.

    That needs exactly one joker. Users' queries depend on it, so no further rules may be added.
    """
    return uses_only(setup.rules, (*HOUSE_RULES, "no-exchange")) and not any(setup.start)


def _columns(chunk: Chunk, setup: Setup) -> dict[str, NDArray[Any]]:
    """The columns of a part, by name."""
    seats = seats_of(chunk).T.copy()
    scores = narrow_scores_of(chunk)[..., : POINTS + 1].T.copy()
    numbers = np.arange(chunk.first, chunk.stop, dtype=np.int64)
    columns: dict[str, Any] = {"match": numbers, "block": numbers // setup.block_size}
    for player, seat in enumerate(seats):
        columns[f"p{player}_seat"] = seat
        columns[f"p{player}_win"] = scores[WIN, player].astype(np.float32) / np.float32(WHOLE_WIN)
        columns[f"p{player}_points"] = scores[POINTS, player]
    for hand, packed in enumerate(chunk.outcomes.T.copy(), 1):
        titles = outcome.TITLES.of(packed).astype(np.int32)
        for player, seat in enumerate(seats):
            columns[f"h{hand}_p{player}_title"] = pick(titles, seat)
        for name, (field, dtype) in _COUNTS.items():
            columns[f"h{hand}_{name}"] = field.of(packed).astype(dtype)
        for name, field in _JOKERS.items():
            holders = field.of(packed).astype(np.int8)
            if _names_the_holder(setup):
                columns[f"h{hand}_{name}"] = pick(chunk.seatings, _LONE_MEMBER.take(holders))
                continue
            for player, seat in enumerate(seats):
                columns[f"h{hand}_p{player}_{name}"] = ((holders >> seat) & 1).view(np.bool_)
    return columns


def as_table(columns: dict[str, Any]) -> Any:
    """An Arrow table, in which the plain arrays are known to have no missing values."""
    table = pa.table(columns)
    fields = [
        each.with_nullable(type(columns[each.name]) is not np.ndarray) for each in table.schema
    ]
    return pa.table(table.columns, schema=pa.schema(fields))


def encode(chunk: Chunk, setup: Setup, version: int) -> bytes:
    """A chunk as the Parquet content of a part, for a folder whose format is `version`."""
    columns, content = _columns(chunk, setup), pa.BufferOutputStream()
    for name in columns_lacked(version, None):
        del columns[name]
    few_valued = [name for name in columns if name not in ("match", "block")]
    pq.write_table(
        as_table(columns),
        content,
        use_dictionary=few_valued,
        data_page_version=PAGE_VERSION,
        store_schema=False,
    )
    return bytes(content.getvalue())


def footer_of(chunk: Chunk, setup: Setup, version: int) -> dict[bytes, bytes]:
    """An encoded chunk as Parquet metadata, which makes an exported part a part of a run too."""
    return {_FOOTER_KEY: base64.b64encode(encode(chunk, setup, version))}


def from_footer(content: bytes) -> bytes:
    """The encoded chunk that `footer_of` put in an exported part, from that part's content."""
    return base64.b64decode(pq.read_metadata(pa.BufferReader(content)).metadata[_FOOTER_KEY])


def decode(content: bytes, setup: Setup) -> Chunk:
    """The chunk in a part: the columns that `encode` wrote, packed into words again."""
    table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)

    def column(name: str) -> Any:
        return table[name].to_numpy()

    def has_joker(hand: int, player: int, name: str) -> Any:
        if _names_the_holder(setup):
            return column(f"h{hand}_{name}") == player
        return column(f"h{hand}_p{player}_{name}")

    seats = [column(f"p{player}_seat").astype(np.int32) for player in range(setup.players)]
    # A seating has a nibble for each seat, with its player. So has an outcome, with its title.
    seatings = sum((player << (4 * seat) for player, seat in enumerate(seats)), np.int32(0))
    outcomes = np.zeros((setup.hands, len(table)), np.int64)
    for hand, packed in enumerate(outcomes, 1):
        packed |= sum(column(f"h{hand}_p{n}_title") << (4 * seat) for n, seat in enumerate(seats))
        for name, (field, _) in _COUNTS.items():
            packed |= column(f"h{hand}_{name}").astype(np.int64) << field.shift
        for name, field in _JOKERS.items():
            holders = sum(has_joker(hand, n, name) << seat for n, seat in enumerate(seats))
            packed |= np.asarray(holders, np.int64) << field.shift
    first = table["match"][0].as_py()
    return Chunk(first, np.asarray(seatings), outcomes.T.copy(), setup.players, setup.points)
