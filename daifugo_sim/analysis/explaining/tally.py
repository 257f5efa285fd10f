"""What a chunk of A's matches shows of its differences from B.

A fork is a decision at which B would not make A's move. The hand is played out after each of the
two moves, with B in that seat, and the gap between the two places is what the fork gained.
"""

import dataclasses
from typing import NamedTuple

import numpy as np

from daifugo_sim.analysis.explaining.splits import TRAITS, Numbers, Split, traits_of
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.external.host import Host
from daifugo_sim.jit.records import Records
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.driver import play_logged
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar.forks import forks_of
from daifugo_sim.run.scores import titles_of

_KEPT = 500  # of each row's losing forks, from which to pick a typical one


class Tally(NamedTuple):
    """Sums by row. They are the same however the run is cut into chunks."""

    points: Moments  # in a match, and last for all the rows together
    decisions: Numbers
    traits: Numbers  # each weighted by the points that its fork gained
    losers: list[Records]  # the first forks that lost, with `row` as the match's number
    slips: int  # playouts that went otherwise than the same play had before

    def plus(self, later: "Tally") -> "Tally":
        """The tally of these matches and of the `later` ones that follow them."""
        both = zip(self.losers, later.losers, strict=True)
        losers = [a if len(a) == _KEPT else np.concatenate([a, b])[:_KEPT] for a, b in both]
        sums = (self.points + later.points, self.decisions + later.decisions)
        return Tally(*sums, self.traits + later.traits, losers, self.slips + later.slips)


def _slips(forks: Records, chunk: Chunk) -> int:
    """How many playouts did not repeat the play that they should have.

    After A's move, B plays on. Up to the next fork that is the true match, so the playout should
    end in the place that B's move leads to there. After a hand's last fork, it should end as the
    hand did.
    """
    due = titles_of(chunk)[forks["row"], forks["hand"] - 1, 0]
    goes_on = np.flatnonzero((np.diff(forks["row"]) == 0) & (np.diff(forks["hand"]) == 0))
    due[goes_on] = forks["other_place"][goes_on + 1]
    return int((forks["place"] != due).sum())


@dataclasses.dataclass(frozen=True)
class Job:
    """Plays A's matches, and tallies their forks."""

    a: Plan
    b: Plan
    split: Split
    host: Host | None = None

    def __call__(self, first: int, stop: int) -> Tally:
        found, slips = [], 0
        for chunk, logs in play_logged(self.a, first, stop, self.host):
            forks = forks_of(self.b, chunk, logs, self.a.strategies[0].name)
            slips += _slips(forks, chunk)
            forks["row"] += chunk.first
            found.append(forks)
        forks = np.concatenate(found)
        width = len(self.split.names)
        traits = traits_of(forks)
        worth, hand = self.a.setup.points.astype(np.int64), forks["hand"] - 1
        gains = worth[hand, forks["place"]] - worth[hand, forks["other_place"]]
        rows = self.split.rows[traits[:, self.split.trait]]

        points = np.zeros((stop - first, width + 1), np.int64)
        np.add.at(points, (forks["row"] - first, rows), gains)
        points[:, -1] = points.sum(axis=1)
        weighted = np.zeros((width, len(TRAITS)), np.int64)
        np.add.at(weighted, rows, gains[:, None] * traits)
        losers = [forks[(rows == row) & (gains < 0)][:_KEPT] for row in range(width)]
        decisions = np.bincount(rows, minlength=width)
        return Tally(Moments.of(points, self.a.setup), decisions, weighted, losers, slips)
