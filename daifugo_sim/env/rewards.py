"""What an agent is paid."""

from collections.abc import Sequence

from daifugo_sim.errors import one_of
from daifugo_sim.jit.compiling import jitable


def pays_for_wins(reward: str) -> bool:
    """Read a user's choice: `points` as each hand ends, or the share of the `win` at the end."""
    return one_of("reward", reward, ("points", "win")) == "win"


@jitable
def earned(points: Sequence[int], seat: int, for_wins: int, over: bool) -> float:
    """All that a seat has been paid so far in the episode. Spare seats have no points."""
    if not for_wins:
        return float(points[seat])
    ahead = level = 0
    for other in range(len(points)):
        ahead += points[other] > points[seat]
        level += points[other] == points[seat]
    return 1 / level if over and not ahead else 0.0
