"""What fixes a match apart from its players, and the limits on it."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.masks import Masks, masks_of, points_for
from daifugo_sim.core.match.dealing import BALANCED, FIXED, SHUFFLED
from daifugo_sim.core.rules import Rules

MAX_SEED = 2**63 - 1
MAX_MATCHES = 10**15
MAX_HANDS = 1000
SEATINGS = {"balanced": BALANCED, "fixed": FIXED, "shuffled": SHUFFLED}


@functools.lru_cache(maxsize=64)
def _points_by_hand(rules: Masks, hands: int) -> NDArray[np.signedinteger]:
    usual, final = (
        [points_for(place, is_final, rules) for place in range(rules.players)]
        for is_final in (False, True)
    )
    points = np.array([*[usual] * (hands - 1), final])
    points = points.astype(np.int8 if np.abs(points).max() < 64 else np.int16)  # for gaps too
    points.flags.writeable = False
    return points


class Start(NamedTuple):
    """What is chosen of player 0's first hand. In a match it is a record with these fields."""

    cards: Cards = 0  # that it is dealt
    is_whole: int = 0  # whether it is dealt no others
    places: int = 0  # a set, of which it took one in the hand before. If none, there was no hand


class Setup(NamedTuple):
    """A seed and the terms of play. With a match's number, they give its seating and deals."""

    seed: int
    rules: Rules
    hands: int
    seats: str
    start: Start = Start()
    weights: int = 0  # the shipped weights that `expert` has by default, or 0 for the usual

    @property
    def seat_mode(self) -> int:
        """`seats`, as the engine takes it."""
        return SEATINGS[self.seats]

    @property
    def block_size(self) -> int:
        """How many consecutive matches share their deals, and so count as one observation."""
        return self.players if self.seat_mode == BALANCED else 1

    @property
    def players(self) -> int:
        """How many sit at the table."""
        return int(self.rules.players)

    @property
    def masks(self) -> Masks:
        """The rules, as the engine takes them."""
        return masks_of(self.rules)

    @property
    def points(self) -> NDArray[np.signedinteger]:
        """What each place is worth in each hand, in the narrowest type that has room."""
        return _points_by_hand(self.masks, self.hands)

    @property
    def most_points(self) -> int:
        """The points of a player who is first in every hand."""
        return int(self.points[:, 0].sum())

    @property
    def widest_gap(self) -> int:
        """The most by which the first place's points exceed the last's, in any one hand."""
        return int((self.points[:, 0].astype(int) - self.points[:, -1]).max())

    @property
    def least_points(self) -> int:
        """The points of a player who is last in every hand."""
        return int(self.points[:, -1].sum())
