"""All that a run keeps of a hand, in one word. Seats are seats, not players.

    bit   58 … 53       52 … 47       46 … 41   40 … 35       34 … 24   23 … 0
          hold a joker  dealt a joker   stops   revolutions   turns     titles

The first two are sets of seats. A joker is held by the seat that has it after the exchange.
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

    def of(self, outcomes: NDArray[np.int64]) -> NDArray[Any]:
        """This fact, from each of an array of outcomes."""
        return outcomes >> self.shift & self.mask


TITLES = Field(0, 0xFFFFFF)
TURNS = Field(24, 2047)
REVOLUTIONS = Field(35, 63)
STOPS = Field(41, 63)
JOKER_DEALT = Field(47, 63)
JOKER_HELD = Field(53, 63)


@jitable
def outcome(table: Table, titles: int, joker_dealt: int, joker_held: int) -> int:
    """Pack a finished hand."""
    return (
        titles << TITLES.shift
        | table.turn << TURNS.shift
        | table.revolutions << REVOLUTIONS.shift
        | table.stops << STOPS.shift
        | joker_dealt << JOKER_DEALT.shift
        | joker_held << JOKER_HELD.shift
    )
