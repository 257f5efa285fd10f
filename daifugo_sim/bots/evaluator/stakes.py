"""What a hand's result is worth to a seat: its points, and what they do for winning the match."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots import api as ds
from daifugo_sim.jit.compiling import jitable

AMBITION = 0.5
"""The share of the stake that `expert` is taught to put on the match."""

_LEVEL = np.zeros(6, np.int64)
_PERSISTENCE = 0.45  # of a title's points, the share that its exchange brings in the next hand


@jitable
def win_chance(view: ds.View, seat: int, gained: NDArray[Any]) -> float:
    """Roughly, a seat's chance to win the match after a hand with these points."""
    hands_left, players = view.hand_count - view.hand_number, view.rules.players
    kept = 0.0 if view.rules.no_exchange else _PERSISTENCE
    carry = (1 - kept ** (hands_left + 1)) / (1 - kept)
    spread, total = max(0.1, 0.32 * (players - 1) * hands_left**0.65), 0.0
    for other in range(players):
        lead = view.points[other] - view.points[seat] + carry * (gained[other] - gained[seat])
        total += np.exp(min(50.0, lead / spread))
    return 1 / total


@jitable
def stake(view: ds.View, seat: int, gained: NDArray[Any], ambition: float) -> float:
    """About points above par. In a typical hand, the chance to win can move by a half."""
    most = view.rules.players - 1
    rise = win_chance(view, seat, gained) - win_chance(view, seat, _LEVEL) if ambition else 0.0
    points = gained[seat] - view.rules.uecda - most / 2
    return float((1 - ambition) * points + ambition * 2 * most * rise)
