"""A chunk as Parquet, with one wide row for each match, and back."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.scores import POINTS, WHOLE_WIN, WIN, scores_of, seats_of
from daifugo_sim.core import outcome
from daifugo_sim.core.table import SEATS

_COUNTS = {
    "turns": (outcome.TURNS, np.int16),
    "revolutions": (outcome.REVOLUTIONS, np.int8),
    "eight_stops": (outcome.EIGHT_STOPS, np.int8),
}
_JOKERS = {"dealt_joker": outcome.JOKER_DEALT, "held_joker": outcome.JOKER_HELD}


def _pick(packed: NDArray[Any], places: NDArray[Any]) -> NDArray[np.int8]:
    """From each byte of four two-bit numbers, the one in the place given."""
    picked = packed.astype(np.uint8) >> 2 * places.astype(np.uint8) & 3
    return picked.view(np.int8)


def _columns(chunk: Chunk) -> dict[str, NDArray[Any]]:
    seats = seats_of(chunk).T.copy()
    scores = scores_of(chunk)[..., : POINTS + 1].astype(np.int16).T.copy()
    columns: dict[str, Any] = {"match": np.arange(chunk.first, chunk.stop, dtype=np.int64)}
    for player in range(SEATS):
        columns[f"p{player}_seat"] = seats[player]
        columns[f"p{player}_win"] = scores[WIN, player] / np.float32(WHOLE_WIN)
        columns[f"p{player}_points"] = scores[POINTS, player]
    for hand, packed in enumerate(chunk.outcomes.T.copy(), 1):
        titles = outcome.TITLES.of(packed)
        for player in range(SEATS):
            columns[f"h{hand}_p{player}_title"] = _pick(titles, seats[player])
        for name, (field, dtype) in _COUNTS.items():
            columns[f"h{hand}_{name}"] = field.of(packed).astype(dtype)
        for name, field in _JOKERS.items():
            columns[f"h{hand}_{name}"] = _pick(chunk.seatings, field.of(packed))
    return columns


def encode(chunk: Chunk) -> bytes:
    """The content of a part."""
    columns = _columns(chunk)
    types = {name: pa.from_numpy_dtype(values.dtype) for name, values in columns.items()}
    schema = pa.schema(pa.field(name, type_, nullable=False) for name, type_ in types.items())
    wins = [name for name in columns if name.endswith("_win")]
    content = pa.BufferOutputStream()
    pq.write_table(
        pa.table(columns, schema),
        content,
        compression="none",  # the packed bits are as good as random
        use_dictionary=wins,
        write_batch_size=1 << 14,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in columns if name not in wins},
        write_statistics=["match"],
        store_schema=False,
    )
    return bytes(content.getvalue())


def decode(content: bytes, hands: int) -> Chunk:
    """The chunk in a part."""
    table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)

    def column(name: str) -> Any:
        return table[name].to_numpy().astype(np.uint8)

    seats = [column(f"p{player}_seat") for player in range(SEATS)]
    seatings, seats_by_player = np.zeros((2, len(table)), np.uint8)
    for player, seat in enumerate(seats):
        seatings |= np.uint8(player) << 2 * seat
        seats_by_player |= seat << 2 * player

    outcomes = np.zeros((hands, len(table)), np.uint32)
    for hand, packed in enumerate(outcomes, 1):
        for player, seat in enumerate(seats):
            packed |= column(f"h{hand}_p{player}_title") << 2 * seat
        for name, (field, _) in _COUNTS.items():
            packed |= column(f"h{hand}_{name}").astype(np.uint32) << field.shift
        for name, field in _JOKERS.items():
            holder = _pick(seats_by_player, column(f"h{hand}_{name}"))
            packed |= holder.astype(np.uint32) << field.shift
    return Chunk(table["match"][0].as_py(), seatings, outcomes.T.copy())
