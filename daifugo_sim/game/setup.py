"""What fixes a match apart from its players, and the limits on it."""

import logging
import secrets
from typing import NamedTuple

from daifugo_sim.errors import one_of, whole_number
from daifugo_sim.notation.rules import RulesLike, rule_bits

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


def setup_from(seed: int | None, rules: RulesLike, hands: int, seats: str = "balanced") -> Setup:
    """A setup from a user's arguments. With no seed, one is drawn."""
    return Setup(
        secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, MAX_SEED),
        rule_bits(rules),
        whole_number("hands", hands, 1, MAX_HANDS),
        one_of("seating", seats, SEATINGS),
    )


def match_number(number: int) -> int:
    """A user's number for one match of a run."""
    return whole_number("match", number, 0, MAX_MATCHES - 1)


def announce(setup: Setup, asked: int | None) -> None:
    """Show a seed that was drawn, so that the run can be repeated."""
    if asked is None:
        logging.getLogger("daifugo_sim").warning("Seed: %d", setup.seed)
