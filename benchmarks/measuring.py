"""Timing on a noisy machine: alternate the contenders, and keep the median of their ratios."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import daifugo_sim as ds

ROUNDS = 7
COMMAND = [sys.executable, "-m", "daifugo_sim"]


class Row(NamedTuple):
    """One line of the table."""

    what: str
    measured: str
    target: str = ""


class Ratio(NamedTuple):
    """The median ratio of two figures, its range over the rounds, and each figure's median."""

    median: float
    least: float
    most: float
    ours: float
    theirs: float

    def __str__(self) -> str:
        return f"{self.median:.2f}× ({self.least:.2f} to {self.most:.2f})"


def alternate(
    ours: Callable[[], float], theirs: Callable[[], float], rounds: int = ROUNDS
) -> Ratio:
    """Measure two figures in turn, after one round to warm up."""
    pairs = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    ratios = [a / b for a, b in pairs]
    medians = [statistics.median(each) for each in zip(*pairs, strict=True)]
    return Ratio(statistics.median(ratios), min(ratios), max(ratios), *medians)


def geometric_mean(ratios: Sequence[Ratio]) -> Ratio:
    """The geometric mean of each of some ratios' figures."""
    return Ratio(*map(statistics.geometric_mean, zip(*ratios, strict=True)))


def seconds(work: Callable[[], object]) -> float:
    """How long some work takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def match_rate(players: list[Any], matches: int, **arguments: Any) -> float:
    """Matches a second through the public `simulate`, on fresh deals and by default one thread."""
    usual: dict[str, Any] = {
        "seed": 1,
        "seats": "fixed",
        "threads": 1,
        "keep": False,
        "progress": False,
    }
    return matches / seconds(lambda: ds.simulate(players, matches, **(usual | arguments)))


def turn_rate(players: list[Any], rules: ds.Rules) -> float:
    """The same in turns, forced passes included. A shorter run says how many a match has."""
    sample = ds.simulate(players, 20_000, seed=1, seats="fixed", rules=rules, progress=False)
    turns_a_match = 5 * float(sample.hands["turns"].mean())
    return turns_a_match * match_rate(players, 200_000, rules=rules)


def run(command: list[str], environment: Mapping[str, str] = {}) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory in MB (on Linux)."""
    # A child's peak starts at its parent's size, so a small parent stands between us.
    parent = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", parent, *command], env={**os.environ, **environment}
    )
    elapsed, kilobytes = map(float, output.split())
    return elapsed, kilobytes / 1024
