"""Evaluate each move against a configurable scorecard of named criteria."""

from dataclasses import dataclass, field
from typing import Any, Callable, List

import daifugo_sim as ds


@dataclass(frozen=True)
class Criterion:
    name: str
    weight: float
    measure: Callable[[Any, int], float]


@dataclass
class Scorecard:
    criteria: List[Criterion] = field(default_factory=list)

    def add(self, name: str, weight: float, measure: Callable[[Any, int], float]) -> "Scorecard":
        self.criteria.append(Criterion(name, weight, measure))
        return self

    def total(self, view: Any, move: int) -> float:
        return sum(c.weight * c.measure(view, move) for c in self.criteria)


SCORECARD = (
    Scorecard()
    .add("throughput", 3.0, lambda view, move: ds.size(move))
    .add("expense", -0.4, lambda view, move: ds.strength(move, view.inverted))
    .add("backlog", -2.0, lambda view, move: ds.fewest_plays(view, view.hand & ~ds.cards(move)))
    .add("wildcard usage", -2.5, lambda view, move: ds.has_joker(move))
)


def play(view, moves):
    return max(moves, key=lambda move: SCORECARD.total(view, move))
