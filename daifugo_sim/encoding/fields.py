"""The fields of each rule set's observation: where they lie, and their bounds.

Format 2 is format 1 with more fields after it. Saved policies depend on both, so neither may
change: what a later option needs goes at the end, and only under the rules that have that option.
"""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.masks import largest_hand, masks_of, points_for
from daifugo_sim.core.match.setup import MAX_HANDS
from daifugo_sim.core.rules import HOUSE_RULES, Rules, uses_only
from daifugo_sim.core.seats import MAX_SEATS

Observation = NDArray[np.int16]

REAL_CARDS = 4 * RANKS

SHOWN_IN_FORMAT_1 = (*HOUSE_RULES, "no-exchange")
"""The options for which the `rules` field has a place. Any other needs format 2 to be seen."""


def observation_format(rules: Rules) -> int:
    """The shortest format of observation that can show these rules."""
    return 1 if uses_only(rules, SHOWN_IN_FORMAT_1) else 2


class Layout(NamedTuple):
    """Each field's place, and each number's least and greatest value."""

    fields: Mapping[str, slice]
    low: Observation
    high: Observation


def _fields(rules: Rules) -> dict[str, tuple[int, int, int | list[int]]]:
    """Each field's length, least value and greatest value, in the order that `write` has."""
    seats = rules.players
    last = seats - 1
    masks = masks_of(rules)
    cards = REAL_CARDS + 1, 0, [1] * REAL_CARDS + [max(rules.jokers, 1)]  # scalers need a range
    first: dict[str, tuple[int, int, int | list[int]]] = {
        **dict.fromkeys(("hand", "table", "unseen", "gave", "received"), cards),
        "locked_suits": (4, 0, 1),
        "rules": (5, 0, 1),
        "table_rank": (1, -masks.beyond_ends, RANKS),
        "table_size": (1, 0, RANKS),
        **dict.fromkeys(("table_is_sequence", "revolution", "jack_back", "inverted"), (1, 0, 1)),
        "to_give": (1, 0, 2),
        **dict.fromkeys(("hand_number", "hand_count"), (1, 0, MAX_HANDS)),
        "counts": (seats, 0, largest_hand(masks) + 2),  # with a tribute
        **dict.fromkeys(("table_seat", "passed"), (seats, 0, 1)),
        **dict.fromkeys(("titles", "finished"), (seats, -1, last)),
        "points": (seats, 0, points_for(0, masks) * MAX_HANDS),
    }
    if observation_format(rules) == 1:
        return first
    second = first | {
        "waiting": (seats, 0, 1),
        "direction": (1, -1, 1),
        "players": (1, 0, MAX_SEATS),
        **dict.fromkeys(("jokers", "sequence_jokers", "leader"), (1, 0, 2)),
        "sequence_revolution": (1, 0, RANKS),
        "opener": (1, 0, REAL_CARDS - 1),
        **dict.fromkeys(("stop", "reverse", "skip"), (RANKS, 0, 1)),
        "switches": (7, 0, 1),
        "fouls": (4, 0, 1),
    }
    contest = {"declared_suit": (4, 0, 1), "passes_in_a_row": (1, 0, masks.draw_after)}
    return second | contest if rules.uecda else second


def layout_of(rules: Rules) -> Layout:
    """The layout of a rule set's observations."""
    fields = _fields(rules)
    lengths, least, most = zip(*fields.values(), strict=True)
    stops = list(accumulate(lengths))
    places = dict(zip(fields, map(slice, [0, *stops], stops), strict=True))
    low, high = (
        np.concatenate([*map(np.full, lengths, bounds)], dtype=np.int16) for bounds in (least, most)
    )
    low.flags.writeable = high.flags.writeable = False
    return Layout(MappingProxyType(places), low, high)


OBSERVATION = layout_of(Rules()).fields
"""Where each field lies under the standard rules."""
