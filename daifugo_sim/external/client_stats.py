"""How a program has behaved: its time for an answer, and what it did that was illegal."""

import dataclasses
from typing import Any


@dataclasses.dataclass
class ClientStats:
    """Sums over some matches. A `first` is a position and what was wrong there, in words."""

    decisions: int = 0
    seconds: float = 0.0
    longest_seconds: float = 0.0
    illegal_plays: int = 0
    illegal_gifts: int = 0
    first_illegal_play: str = ""
    first_illegal_gift: str = ""
    bad_exits: int = 0  # after a match's last message
    first_bad_exit: str = ""

    def add_decision(self, seconds: float) -> None:
        """Count a decision that took so long."""
        self.decisions += 1
        self.seconds += seconds
        self.longest_seconds = max(self.longest_seconds, seconds)

    def add(self, later: "ClientStats") -> None:
        """Add the statistics of later matches. Each `first` stays the earliest."""
        longest = max(self.longest_seconds, later.longest_seconds)
        for name, value in vars(later).items():
            own = getattr(self, name)
            setattr(self, name, (own or value) if isinstance(value, str) else own + value)
        self.longest_seconds = longest


def stats_from(rows: Any) -> dict[str, ClientStats]:
    """Each program's statistics, from its fields by name in a file."""
    usual = vars(ClientStats())
    return {
        name: ClientStats(
            **{key: type(value)(dict(row).get(key, value)) for key, value in usual.items()}
        )
        for name, row in dict(rows).items()
    }
