"""A chunk as Parquet, with one wide row for each match, and back."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.scores import POINTS, WHOLE_WIN, WIN, scores_of, seats_of
from daifugo_sim.core import outcome
from daifugo_sim.core.table import SEATS

_COUNTS = {
    "turns": outcome.TURNS,
    "revolutions": outcome.REVOLUTIONS,
    "eight_stops": outcome.EIGHT_STOPS,
}
_JOKERS = {"dealt_joker": outcome.JOKER_DEALT, "held_joker": outcome.JOKER_HELD}


def encode(chunk: Chunk) -> bytes:
    """The content of a part."""
    seats = seats_of(chunk).T.copy().view(np.uint8)
    scores = scores_of(chunk)[..., : POINTS + 1].astype(np.int16).T.copy()
    columns: dict[str, Any] = {"match": np.arange(chunk.first, chunk.stop, dtype=np.int64)}
    for player in range(SEATS):
        columns[f"p{player}_seat"] = seats[player].view(np.int8)
        columns[f"p{player}_win"] = scores[WIN, player] / np.float32(WHOLE_WIN)
        columns[f"p{player}_points"] = scores[POINTS, player]
    for hand, packed in enumerate(chunk.outcomes.T.copy(), 1):
        titles = outcome.TITLES.of(packed).astype(np.uint8)
        for player in range(SEATS):
            columns[f"h{hand}_p{player}_title"] = (titles >> 2 * seats[player] & 3).view(np.int8)
        for name, field in _COUNTS.items():
            columns[f"h{hand}_{name}"] = field.of(packed).astype(
                np.int16 if name == "turns" else np.int8
            )
        for name, field in _JOKERS.items():
            columns[f"h{hand}_{name}"] = (
                chunk.seatings >> 2 * field.of(packed).astype(np.uint8) & 3
            ).view(np.int8)
    schema = pa.schema(
        pa.field(name, pa.from_numpy_dtype(a.dtype), nullable=False) for name, a in columns.items()
    )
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
    )
    return bytes(content.getvalue())


def decode(content: bytes, hands: int) -> Chunk:
    """The chunk in a part."""
    table = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)

    def column(name: str) -> Any:
        return table[name].to_numpy().astype(np.uint8)

    shifts = [2 * column(f"p{player}_seat") for player in range(SEATS)]
    seatings = sum(np.uint8(player) << shift for player, shift in enumerate(shifts))
    seats = sum(shift // 2 << 2 * player for player, shift in enumerate(shifts))
    outcomes = np.zeros((hands, len(table)), np.uint32)
    for hand, packed in enumerate(outcomes, 1):
        packed |= sum(
            column(f"h{hand}_p{player}_title") << shift for player, shift in enumerate(shifts)
        )
        for name, field in (_COUNTS | _JOKERS).items():
            value = column(f"h{hand}_{name}")
            packed |= (seats >> 2 * value & 3 if name in _JOKERS else value).astype(
                np.uint32
            ) << field.shift
    return Chunk(table["match"][0].as_py(), np.asarray(seatings, np.uint8), outcomes.T.copy())
