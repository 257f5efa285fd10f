"""The utility of a hand's result to a seat: its points, and what they do for winning the match."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.helpers.consequences import points_per_place
from daifugo_sim.jit.compiling import jitable

AMBITION = 0.5
"""The share of the utility that `expert` is taught to put on the match."""

_NO_POINTS = np.zeros(6, np.int64)
_PERSISTENCE = 0.45  # of a title's points, the share that its exchange brings in the next hand


@jitable
def win_chance(view: ds.View, seat: int, gained: NDArray[Any]) -> float:
    """Roughly, a seat's chance to win the match after a hand in which the seats `gained` these.

    It is a softmax of the points that the seats can expect, whose temperature grows with the hands
    that are left.
    """
    hands_left, players = view.hand_count - view.hand_number, view.rules.players
    kept = 0.0 if view.rules.no_exchange else _PERSISTENCE
    carry = (1 - kept ** (hands_left + 1)) / (1 - kept)  # 1 + kept + kept² + …, one for each hand
    temperature = max(0.1, 0.32 * (players - 1) * hands_left**0.65) * points_per_place(view)
    total = 0.0
    for other in range(players):
        lead = view.points[other] - view.points[seat] + carry * (gained[other] - gained[seat])
        total += np.exp(min(50.0, lead / temperature))
    return 1 / total


@jitable
def points_at_stake(view: ds.View) -> int:
    """What all the places of this hand are worth together."""
    total = 0
    for place in range(view.rules.players):
        total += ds.points_for(view, place)
    return total


@jitable
def utility(view: ds.View, seat: int, gained: NDArray[Any], ambition: float) -> float:
    """A blend of a seat's points above par and, by `ambition`, the rise in its chance to win.

    It is in places, whatever a place is worth. A typical hand can move that chance by a half, which
    counts as much as first place over last.
    """
    most = view.rules.players - 1
    rise = win_chance(view, seat, gained) - win_chance(view, seat, _NO_POINTS) if ambition else 0.0
    points = (gained[seat] - points_at_stake(view) / (most + 1)) / points_per_place(view)
    return float((1 - ambition) * points + ambition * 2 * most * rise)
