"""What fixes a match apart from its players, and the limits on it."""

from typing import NamedTuple

MAX_SEED = 2**63 - 1
MAX_MATCHES = 10**15
MAX_HANDS = 1000
SEATINGS = ("balanced", "fixed")


class Setup(NamedTuple):
    """A seed and the terms of play. With a match's number, they give its seating and deals."""

    seed: int
    rules: int
    hands: int
    seats: str

    @property
    def balanced(self) -> int:
        """Whether blocks of four matches share their deals, as the engine takes it."""
        return int(self.seats == "balanced")
