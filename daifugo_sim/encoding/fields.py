"""The fields of each rule set's observation: where they lie, and their bounds.

Each format is the one before with more fields after it. Saved policies depend on them, so none may
change: what a later option needs goes at the end, and only under the rules that have that option.
"""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.masks import (
    PAIRS,
    Masks,
    has_choices,
    masks_of,
    most_held,
    option_bits,
)
from daifugo_sim.core.match.setup import MAX_HANDS, Setup
from daifugo_sim.core.rules import HOUSE_RULES, OPTIONS, Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.compiling import jitable

Observation = NDArray[np.int16]

REAL_CARDS = 4 * RANKS

SHOWN_IN_FORMAT_1 = (*HOUSE_RULES, "no-exchange")
"""The options for which the `rules` field has a place. Any other needs format 2 to be seen."""


_SHOWN_IN_FORMAT_2 = (*list(OPTIONS)[: list(OPTIONS).index("give")], "uecda")
_NEED_FORMAT_2, _NEED_FORMAT_3 = ~option_bits(SHOWN_IN_FORMAT_1), ~option_bits(_SHOWN_IN_FORMAT_2)
MOST = 2**15 - 1
"""The largest number in an observation. Points beyond it, either way, are shown as that."""


@jitable
def format_for(rules: Masks) -> int:
    """`observation_format`, from the masks."""
    if rules.changed & _NEED_FORMAT_3 or not rules.opener or rules.beyond_ends > rules.declares:
        return 3
    return 2 if rules.changed & _NEED_FORMAT_2 else 1


def observation_format(rules: Rules) -> int:
    """The shortest format of observation that can show these rules."""
    return format_for(masks_of(rules))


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
    worth = Setup(0, rules, MAX_HANDS, "fixed")
    least, most = min(0, worth.points.min()), max(0, worth.points.max())
    cards = REAL_CARDS + 1, 0, [1] * REAL_CARDS + [max(rules.jokers, 1)]  # scalers need a range
    first: dict[str, tuple[int, int, int | list[int]]] = {
        **dict.fromkeys(("hand", "table", "unseen", "gave", "received"), cards),
        "locked_suits": (4, 0, 1),
        "rules": (5, 0, 1),
        "table_rank": (1, -masks.beyond_ends, RANKS),
        "table_size": (1, 0, RANKS),
        **dict.fromkeys(("table_is_sequence", "revolution", "jack_back", "inverted"), (1, 0, 1)),
        "to_give": (1, 0, max(2, *rules.exchange)),
        **dict.fromkeys(("hand_number", "hand_count"), (1, 0, MAX_HANDS)),
        "counts": (seats, 0, most_held(masks)),
        **dict.fromkeys(("table_seat", "passed"), (seats, 0, 1)),
        **dict.fromkeys(("titles", "finished"), (seats, -1, last)),
        "points": (seats, max(-MOST, int(least) * MAX_HANDS), min(MOST, int(most) * MAX_HANDS)),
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
    if observation_format(rules) == 2:
        return second | contest if rules.uecda else second
    third = second | {
        **dict.fromkeys(("give", "discard", "bomb"), (RANKS, 0, 1)),
        "more_switches": (5, 0, 1),
        **dict.fromkeys(("place_points", "final_points"), (seats, int(least), int(most))),
        "exchange": (PAIRS, 0, 3),
        "blind": (1, 0, 12),
        "rank_locked": (1, 0, 1),
        "pile": (4, 0, 1),
    }
    if not has_choices(masks):
        return third
    return third | {
        "handed_in": cards,
        **dict.fromkeys(("handed_on", "discarded"), (seats * cards[0], 0, seats * cards[2])),
        "task": (3, 0, 1),
        "owed": (3, 0, RANKS),
    }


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
