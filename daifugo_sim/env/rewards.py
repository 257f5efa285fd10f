"""What an agent is paid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.errors import one_of


def pays_for_wins(reward: str) -> bool:
    """Read a user's choice: `points` as each hand ends, or the share of the `win` at the end."""
    return one_of("reward", reward, ("points", "win")) == "win"


def earned(points: NDArray[Any], over: NDArray[np.bool_], for_wins: bool) -> NDArray[np.float64]:
    """By game and seat, all that has been paid so far in the episode."""
    if not for_wins:
        return points.astype(np.float64)
    wins = points == points.max(axis=1, keepdims=True)
    return np.asarray(wins * over[:, None] / wins.sum(axis=1, keepdims=True))
