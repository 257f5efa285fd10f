"""Playing the same deals at each table, for all of `balance`'s measures."""

import dataclasses
from typing import NamedTuple

import numpy as np

from daifugo_sim.analysis.balancing.acting import hands_that_part
from daifugo_sim.analysis.balancing.leads import leaders_places
from daifugo_sim.analysis.balancing.measures import Amounts, amounts_of
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.jit.records import Records
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan

LOGGED_HANDS = 1000
"""The most hands in a chunk: a log is 17 kB."""


class Row(NamedTuple):
    """One table's line-ups. Match k of the `equals` has the deals of block k of the `unequals`."""

    equals: Plan
    unequals: Plan
    is_on: bool  # whether it has the varied rule, which otherwise the first table has
    deals_alike: bool  # as the first table does


def _play(row: Row, first: int, stop: int) -> tuple[Amounts, Records]:
    """A table's amounts for these matches, and the logs of its equal players."""
    count, block = stop - first, row.unequals.setup.block_size
    logs = row.equals.blank_logs(count + 1)  # with room for only one, it would not use the lanes
    equals = play_chunk(row.equals, first, count, logs)
    unequals = play_chunk(row.unequals, first * block, count * block)
    return amounts_of(equals, unequals, leaders_places(row.equals, first, stop)), logs[:count]


@dataclasses.dataclass(frozen=True)
class Job:
    """By row: sums of the measures, of their changes, and of the hands in which the rule acts.

    Those hands are counted twice: in play with the rule, and in play without it.
    """

    rows: tuple[Row, ...]

    def __call__(self, first: int, stop: int) -> list[list[Moments]]:
        given = self.rows[0].equals.setup
        base, base_logs = _play(self.rows[0], first, stop)
        by_row = [(base, base - base, np.zeros((len(base), 2), np.int64))]
        for row in self.rows[1:]:
            amounts, logs = _play(row, first, stop)
            acts = np.full((len(base), 2), given.hands)
            if row.deals_alike:
                with_and_without = (logs, base_logs) if row.is_on else (base_logs, logs)
                for column, played in enumerate(with_and_without):
                    acts[:, column] = hands_that_part(given, row.equals.setup, first, played)
            by_row.append((amounts, amounts - base, acts))
        return [[Moments.in_blocks(each, 1) for each in arrays] for arrays in by_row]
