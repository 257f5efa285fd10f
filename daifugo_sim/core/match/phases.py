"""What a match is waiting for.

A match is a series of decisions. Exactly one is pending at any time, until the hand is over. Its
kind is the match's *phase*, and says how the choices are listed, checked and applied.

The exchange comes before turn 1. All the phases from `PLAY` on are turns, and which of them is due
follows from the table.
"""

from enum import IntEnum
from typing import NamedTuple

from daifugo_sim.core import choices
from daifugo_sim.core.table import Table, read_table
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record


class Phase(IntEnum):
    """The kinds of decision, which are also the kinds of action in a log."""

    OVER = 0  # nothing, until the next hand is dealt. A blank match starts so
    TRIBUTE = 1  # pay the strongest cards (M3). It is never pending, since the engine pays it
    GIFT = 2  # give cards back in the exchange (M4)
    PLAY = 3  # lead, cover or pass
    BOMB = choices.BOMB  # name a rank for all to put out of play (V15)
    GIVE = choices.GIVE  # hand a card to the next player
    DISCARD = choices.DISCARD  # put a card out of play


CHOICES = Phase.BOMB, Phase.GIVE, Phase.DISCARD
TURNS = Phase.PLAY, *CHOICES


class Decision(NamedTuple):
    """The pending decision."""

    kind: int  # a `Phase`
    seat: int
    count: int  # type: ignore[assignment]  # the cards to choose, or 0 for a play


@jitable
def pending(seen: Record) -> Decision:
    """The decision that is due, from the `SEEN` record of a match."""
    return Decision(int(seen.phase), read_table(seen.table).seat, int(seen.count))


@jitable
def expect(seen: Record, phase: int, count: int) -> None:
    """Set the kind and the count of the pending decision."""
    seen.phase, seen.count = phase, count


@jitable
def expect_turn(seen: Record, table: Table) -> None:
    """Make the pending decision the turn that a table calls for: a choice, or else a play."""
    phase = where(table.owed, choices.kind_due(table.owed), Phase.PLAY.value)
    expect(seen, phase, where(table.owed, 1, 0))
