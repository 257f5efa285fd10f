"""A view as a flat array of numbers."""

from itertools import accumulate
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import MAX_HAND, RANKS, Cards
from daifugo_sim.core.compiling import jitable, kernel
from daifugo_sim.core.moves import cards, is_sequence, rank, size
from daifugo_sim.core.table import BEGGAR, SEATS
from daifugo_sim.game.setup import MAX_HANDS
from daifugo_sim.players.view import View

Observation = NDArray[np.int16]

_CARDS = 53

# Length, least value and greatest value, in the order in which `write` fills them.
_FIELDS = {
    **dict.fromkeys(("hand", "table", "unseen", "gave", "received"), (_CARDS, 0, 1)),
    "locked_suits": (4, 0, 1),
    "rules": (5, 0, 1),
    "table_rank": (1, 0, RANKS),
    "table_size": (1, 0, RANKS),
    **dict.fromkeys(("table_is_sequence", "revolution", "jack_back", "inverted"), (1, 0, 1)),
    "to_give": (1, 0, 2),
    **dict.fromkeys(("hand_number", "hand_count"), (1, 0, MAX_HANDS)),
    "counts": (SEATS, 0, MAX_HAND + 2),
    **dict.fromkeys(("table_seat", "passed"), (SEATS, 0, 1)),
    **dict.fromkeys(("titles", "finished"), (SEATS, -1, BEGGAR)),
    "points": (SEATS, 0, BEGGAR * MAX_HANDS),
}
_LENGTHS, _LEAST, _MOST = zip(*_FIELDS.values(), strict=True)
LOW, HIGH = (np.repeat(bounds, _LENGTHS).astype(np.int16) for bounds in (_LEAST, _MOST))
LENGTH = len(LOW)

OBSERVATION = MappingProxyType(
    {
        name: slice(stop - length, stop)
        for name, length, stop in zip(_FIELDS, _LENGTHS, accumulate(_LENGTHS), strict=True)
    }
)
"""Where each field lies. Those by seat start with the observer's, and go round in turn order."""


@jitable
def _put_bits(out: Observation, at: int, bits: int, count: int) -> int:
    part = out[at : at + count]
    for bit in range(count):
        part[bit] = bits >> bit & 1
    return at + count


@kernel
def write(view: View, chosen: Cards, out: Observation) -> None:
    """Fill `out`. The `chosen` first card of a gift counts as given already."""
    at = 0
    for held in (
        view.hand ^ chosen,
        cards(view.table),
        view.unseen,
        view.gave | chosen,
        view.received,
    ):
        at = _put_bits(out, at, held, _CARDS)
    at = _put_bits(out, at, view.locked_suits, 4)
    for rule in view.rules:
        out[at] = rule
        at += 1
    out[at], out[at + 1], out[at + 2] = rank(view.table), size(view.table), is_sequence(view.table)
    out[at + 3], out[at + 4], out[at + 5] = view.revolution, view.jack_back, view.inverted
    out[at + 6], out[at + 7], out[at + 8] = (
        view.to_give - size(chosen),
        view.hand_number,
        view.hand_count,
    )
    for seat in range(SEATS):
        place = at + 9 + (seat - view.seat) % SEATS
        out[place], out[place + 4], out[place + 8] = (
            view.counts[seat],
            view.table_seat == seat,
            view.passed[seat],
        )
        out[place + 12], out[place + 16], out[place + 20] = (
            view.titles[seat],
            view.finished[seat],
            view.points[seat],
        )


@jitable
def observe(view: View) -> Observation:
    """What an environment would show for this view. It works in compiled code too."""
    out = np.empty(LENGTH, np.int16)
    write(view, 0, out)
    return out
