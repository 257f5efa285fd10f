"""The memory of `parallel`'s games, and the types in which compiled code takes it."""

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import PLAYER
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records, record_type

Numbers = NDArray[np.int64]

GAME = record_type(
    *("seed", "number"),
    "chosen",  # the cards so far of a gift of several
    match=MATCH,
)

NUMBERS_TYPE = numba.int64[::1]
GAMES_TYPE = numba.from_dtype(GAME)[::1]
LINEUPS_TYPE = numba.from_dtype(PLAYER)[:, ::1]


@jitable
def lineup_of(lineups: Records, index: int) -> Record:
    """The players of a game. `lineups` has a row for each block, round and round."""
    blocks, players = lineups.shape
    return lineups[index // players % blocks if blocks > 1 else 0]
