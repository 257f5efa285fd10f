"""What a match is waiting for.

A match is a series of decisions. Exactly one is pending at any time, until the hand is over. Its
kind is the match's *phase*, and says how the choices are listed, checked and applied.

Today's gifts all come before turn 1. A rule that gives or discards cards in mid-hand would add a
phase: docs/architecture.md lists what else it would touch.
"""

from enum import IntEnum
from typing import NamedTuple

from daifugo_sim.core.table import read_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record


class Phase(IntEnum):
    """The kinds of decision, which are also the kinds of action in a log."""

    OVER = 0  # nothing, until the next hand is dealt. A blank match starts so
    TRIBUTE = 1  # pay the strongest cards (M3). It is never pending, since the engine pays it
    GIFT = 2  # give cards back in the exchange (M4)
    PLAY = 3  # lead, cover or pass


class Decision(NamedTuple):
    """The pending decision."""

    kind: int  # a `Phase`
    seat: int
    count: int  # type: ignore[assignment]  # the cards to choose, or 0 where that is open


@jitable
def pending(seen: Record) -> Decision:
    """The decision that is due, from the `SEEN` record of a match."""
    return Decision(int(seen.phase), read_table(seen.table).seat, int(seen.count))
