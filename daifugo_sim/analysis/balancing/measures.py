"""What `balance` measures at a table, as a whole number for each match that is dealt.

Each is in a unit that suits any number of players, and none counts points. So any two tables can be
set side by side, deal for deal. docs/balance.md has the method.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.analysis.stats.fairness import fairness_of
from daifugo_sim.analysis.stats.moments import Estimate, Moments
from daifugo_sim.core.match import outcome
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.run.scores import POINTS, WHOLE_WIN, scores_of, titles_of

Amounts = NDArray[np.int64]

_WHOLE = 120
"""Shares and places are counted in 120ths, which every size of table divides as it needs."""


class Scale(NamedTuple):
    """How a measure's amounts become a figure."""

    unit: int  # the amount that stands for 1, or 0 if there is nothing to measure
    least: int  # of the figure
    most: int
    swing: float  # how far one unusual match would move it

    def estimate(self, sums: Moments, is_change: bool = False) -> Estimate:
        """The figure, from sums of its amounts or of changes in them."""
        unit, span = max(self.unit, 1), self.most - self.least
        least, most = (-span, span) if is_change else (self.least, self.most)
        estimate = sums.estimate(least * unit, most * unit, self.swing * unit)
        return estimate.scaled(1 / unit if self.unit else math.nan)


def scales(hands: int) -> dict[str, Scale]:
    """Each measure's scale, in the order of `amounts_of`."""
    return {
        "turns": Scale(hands, 0, outcome.TURNS.mask, swing=10 / hands**0.5),
        "lead": Scale(_WHOLE, -3, 3, swing=1),
        "skill": Scale(_WHOLE, 0, 1, swing=0.5),
        "catch_up": Scale(_WHOLE * (hands - 1), 0, 1, swing=0.5),
        "first_winner_wins": Scale(WHOLE_WIN * (hands > 1), 0, 1, swing=1),
    }


def _lead(leaders_places: Amounts) -> Amounts:
    """How many places higher a seat finishes if it leads than if another does, over all seats.

    Of n players, one in place p is n / 2 - p n / (n - 1) places ahead of the others' mean. As each
    seat leads once, the leaders' mean gain over the others is their gain over themselves.
    """
    players = leaders_places.shape[1]
    return np.asarray(_WHOLE // 2 * players - _WHOLE // (players - 1) * leaders_places.sum(axis=1))


def _skill(chunk: Chunk) -> Amounts:
    """By block: the share of player 0's rivals that it outscores in a match. A tie is a half."""
    points, players = scores_of(chunk)[..., POINTS], chunk.players
    halves = 1 + np.sign(points[:, :1] - points[:, 1:])
    meetings = players * (players - 1)
    return np.asarray(halves.reshape(-1, meetings).sum(axis=1) * (_WHOLE // (2 * meetings)))


def _catch_up(chunk: Chunk) -> Amounts:
    """The share of a hand's lower half who are in the next one's upper half, added over hands.

    At a table of three or five, to reach the middle place counts as a half.
    """
    height = np.sign(chunk.players - 1 - 2 * titles_of(chunk).astype(np.int64))  # -1, 0 or 1
    halves = (height[:, :-1] < 0) * (1 + height[:, 1:])
    return np.asarray(halves.sum(axis=(1, 2)) * (_WHOLE // (2 * (chunk.players // 2))))


def amounts_of(equals: Chunk, unequals: Chunk, leaders_places: Amounts) -> Amounts:
    """A row for each match of `equals`, whose deals are those of a block of `unequals`."""
    turns = outcome.TURNS.of(equals.outcomes).sum(axis=1)
    _, _, first_wins = fairness_of(equals, scores_of(equals)).T
    columns = turns, _lead(leaders_places), _skill(unequals), _catch_up(equals), first_wins
    return np.column_stack(columns)
