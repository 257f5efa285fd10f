"""A row for each turn, in the order played."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import has_choices
from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.seats import of_seat
from daifugo_sim.jit.addresses import borrowed
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.jit.records import Records, blank
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.storage.tables.following import FACTS, SKIPS_SHIFT, WORKSPACE, Turns, follow
from daifugo_sim.storage.tables.frames import Columns

Numbers = NDArray[np.int64]
Bytes = NDArray[np.int8]

ROW_BYTES = 59


def count_rows(chunk: Chunk) -> Numbers:
    """How many each match has."""
    return np.asarray(outcome.TURNS.of(chunk.outcomes).sum(axis=1))


def _blank_columns(plan: Plan, rows: int) -> Columns:
    types = {
        **dict.fromkeys(("match", "block"), "int64"),
        **dict.fromkeys(("hand", "turn"), "int16"),
        **dict.fromkeys(("player", "strategy", "seat"), "int8"),
        **({"task": "int8"} if has_choices(plan.setup.masks) else {}),
        **dict.fromkeys(("held", "table", "move"), "int64"),
        **dict.fromkeys(FACTS, "bool"),
        "skips": "int8",
    }
    return {name: np.empty(rows, each) for name, each in types.items()}


@kernel
def _repeat(values: Numbers, counts: Numbers, out: NDArray[Any]) -> None:
    """As `np.repeat`, into an array that is there."""
    row = 0
    for index, count in enumerate(counts):
        borrowed(out)[row : row + count] = values[index]
        row += count


@kernel
def _pick_players(seatings: NDArray[np.int32], counts: Numbers, seats: Bytes, out: Bytes) -> None:
    """Write the player in each row's seat, where each seating has so many rows."""
    row = 0
    for index, count in enumerate(counts):
        seating, theirs, players = seatings[index], seats[row:], out[row:]
        for at in range(count):
            players[at] = of_seat(seating, theirs[at])
        row += count


@kernel
def _pick_bits(words: NDArray[np.int16], shift: int, mask: int, out: Bytes) -> None:
    """Write some bits of each word."""
    for row in range(len(words)):
        out[row] = (words[row] >> shift) & mask


def columns_of(plan: Plan, chunk: Chunk, logs: Records, out: Columns | None = None) -> Columns:
    """The cards held, the play to cover, the move, and what it caused. It fills any `out`."""
    setup, by_hand = plan.setup, outcome.TURNS.of(chunk.outcomes)
    by_match, rows = by_hand.sum(axis=1), by_hand.sum()
    out = out or _blank_columns(plan, rows)
    work, facts = blank(WORKSPACE), np.empty(rows, np.int16)
    set_terms(work["match"], setup)
    found = out["held"], out["table"], out["move"], out["turn"], facts, out["seat"]
    task = out.get("task", np.empty(0, np.int8))
    follow(work, logs.reshape(-1), Turns(*found, task))

    numbers = np.arange(chunk.first, chunk.stop)
    _repeat(numbers, by_match, out["match"])
    _repeat(numbers // setup.block_size, by_match, out["block"])
    _repeat(np.arange(by_hand.size) % setup.hands + 1, by_hand.ravel(), out["hand"])
    _pick_players(chunk.seatings, by_match, out["seat"], out["player"])
    for bit, name in enumerate(FACTS):
        _pick_bits(facts, bit, 1, out[name].view(np.int8))
    _pick_bits(facts, SKIPS_SHIFT, 7, out["skips"])
    return out | {"strategy": out["player"]}
