"""All that a run keeps of a hand, in 32 bits. Seats are seats, not players.

    bit   27 26        25 24         23 … 20       19 … 16       15 … 8   7 … 0
          holds joker  dealt joker   eight stops   revolutions   turns    titles

The joker is held by the seat that has it after the exchange.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.table import Table
from daifugo_sim.jit.compiling import jitable


class Field(NamedTuple):
    """Where one fact lies in an outcome."""

    shift: int
    mask: int

    def of(self, outcomes: NDArray[np.uint32]) -> NDArray[Any]:
        """This fact, from each of an array of outcomes."""
        return outcomes >> self.shift & self.mask


TITLES = Field(0, 255)
TURNS = Field(8, 255)
REVOLUTIONS = Field(16, 15)
EIGHT_STOPS = Field(20, 15)
JOKER_DEALT = Field(24, 3)
JOKER_HELD = Field(26, 3)


@jitable
def outcome(table: Table, joker_dealt: int, joker_held: int) -> int:
    """Pack a finished hand."""
    return (
        table.titles << TITLES.shift
        | table.turn << TURNS.shift
        | table.revolutions << REVOLUTIONS.shift
        | table.eight_stops << EIGHT_STOPS.shift
        | joker_dealt << JOKER_DEALT.shift
        | joker_held << JOKER_HELD.shift
    )
