"""The built-ins at the contest's game, and beside a champion that is no part of this project.

CHAMPION is the command of a client, and POLICY that of the one which fills the other seats.
"""

import os
import time
from collections.abc import Iterator

import numpy as np

import daifugo_sim as ds
from benchmarks.ladder import SEED
from benchmarks.measuring import Row
from daifugo_sim.analysis.stats.moments import Moments

HANDS, DUEL_HANDS, SEATS = 20, 100, 5
DEEP = "search,playouts=240000,ambition=0"


def _played(lineup: list[str], matches: int, hands: int = HANDS) -> ds.Results:
    return ds.simulate(lineup, matches, seed=SEED, rules="uecda", hands=hands, seats="shuffled")


def _points(results: ds.Results, player: int, less: int | None = None, hands: int = HANDS) -> str:
    """A player's points a game, or its lead over another. Each match is one observation."""
    by_player = results.matches.pivot(index="match", columns="player", values="points")
    points = by_player[player] - (0 if less is None else by_player[less])
    least, most = (hands, SEATS * hands) if less is None else (-4 * hands, 4 * hands)
    sums = Moments.in_blocks(points.to_numpy()[:, None], 1)
    value, low, high = np.ravel(sums.estimate(least, most, swing=4).scaled(1 / hands))
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def rungs() -> Iterator[Row]:
    """Points a game against four copies of an opponent, where 3 is par."""
    for name, field, matches in [
        ("tips", "greedy", 5000),
        ("expert", "greedy", 5000),
        ("expert", "tips", 5000),
        ("search", "expert", 500),
    ]:
        yield Row(f"{name} against {field}", _points(_played([name, *[field] * 4], matches), 0))


def policy() -> Iterator[Row]:
    """The same against four of POLICY."""
    if not (command := os.environ.get("POLICY")):
        yield Row("skipped: set POLICY", "")
        return
    for name, matches, target in [("expert", 1500, "3.25"), ("search", 400, "")]:
        yield Row(name, _points(_played([name, *[f"program={command}"] * 4], matches), 0), target)


def duel() -> Iterator[Row]:
    """`search` and CHAMPION at one table with three of POLICY. DUEL may set the matches."""
    if not {"CHAMPION", "POLICY"} <= os.environ.keys():
        yield Row("skipped: set CHAMPION and POLICY", "")
        return
    ours, matches = DEEP, int(os.environ.get("DUEL", "60"))
    theirs, other = (f"program={os.environ[name]}" for name in ("CHAMPION", "POLICY"))
    _played([ours, *[other] * 4], 1, 2)  # so that no compiling is timed
    start = time.process_time()
    results = _played([ours, theirs, other, other, other], matches, DUEL_HANDS)
    own_time, games = time.process_time() - start, matches * DUEL_HANDS
    assert results.programs is not None
    their_time = results.programs.set_index("program")["seconds"][theirs]
    yield Row(
        f"{ours}, {own_time / games:.2f} s a game with the server",
        _points(results, 0, None, DUEL_HANDS),
    )
    yield Row(
        f"the champion, {their_time / games:.2f} s a game", _points(results, 1, None, DUEL_HANDS)
    )
    yield Row(f"the difference, in {games:,} games", _points(results, 0, 1, DUEL_HANDS), "above 0")
