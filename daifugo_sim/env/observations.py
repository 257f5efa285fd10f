"""A view as a flat array of numbers."""

from itertools import accumulate
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import MAX_HAND, RANKS, Cards
from daifugo_sim.core.moves import Move, cards, is_sequence, rank, size
from daifugo_sim.core.setup import MAX_HANDS
from daifugo_sim.core.table import BEGGAR, SEATS
from daifugo_sim.errors import InputError
from daifugo_sim.jit.compiling import jitable, kernel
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


@jitable
def _put_numbers(out: Observation, at: int, numbers: tuple[int, ...]) -> int:
    for index in range(len(numbers)):
        out[at + index] = numbers[index]
    return at + len(numbers)


@jitable
def _put_by_seat(out: Observation, at: int, values: tuple[int, ...], own_seat: int) -> int:
    for place in range(SEATS):
        out[at + place] = values[(own_seat + place) % SEATS]
    return at + SEATS


@kernel
def write(view: View, chosen: Cards, out: Observation) -> None:
    """Fill `out`. The `chosen` first card of a gift counts as given already."""
    at, top, seat, maker = 0, view.table, view.seat, view.table_seat
    for held in (view.hand ^ chosen, cards(top), view.unseen, view.gave | chosen, view.received):
        at = _put_bits(out, at, held, _CARDS)
    at = _put_bits(out, at, view.locked_suits, 4)
    at = _put_numbers(out, at, view.rules)
    at = _put_numbers(out, at, (rank(top), size(top)))
    at = _put_numbers(out, at, (is_sequence(top), view.revolution, view.jack_back, view.inverted))
    at = _put_numbers(out, at, (view.to_give - size(chosen), view.hand_number, view.hand_count))
    at = _put_by_seat(out, at, view.counts, seat)
    at = _put_by_seat(out, at, (maker == 0, maker == 1, maker == 2, maker == 3), seat)
    at = _put_by_seat(out, at, view.passed, seat)
    for values in (view.titles, view.finished, view.points):
        at = _put_by_seat(out, at, values, seat)


@jitable
def observe(view: View, chosen: Move = 0) -> Observation:
    """What an environment would show for this view. It works in compiled code too.

    For the second card of a gift of two, `chosen` is the first.
    """
    card = cards(chosen)
    if card and (view.to_give != 2 or size(card) != 1 or not card & view.hand):
        raise InputError("chosen must be one card of the hand, when two are to be given back.")
    out = np.empty(LENGTH, np.int16)
    write(view, card, out)
    return out
