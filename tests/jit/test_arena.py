"""The tricks that rewrite numba's LLVM code. These fail if a new numba leaves them no grip."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.jit.backend import machine
from daifugo_sim.jit.compiling import LINKED

COUNTING = """
import numpy as np, daifugo_sim as ds
from numba.core.runtime import rtsys

@ds.strategy(jit=True)
def hungry(view, moves, length=8):
    kept, total = np.ones(8), 0.0
    for turn in range(2000):
        scores = np.zeros(length)
        scores[len(moves) % 8] = turn
        total += (scores[:8] + kept).sum()
    return moves[int(total) % len(moves)]

game = ds.Game(1)
game.ask(hungry)
for length in (8, 10_000):
    before = rtsys.get_allocation_stats()
    game.ask(hungry.with_parameters(length=length))
    after = rtsys.get_allocation_stats()
    print(after.alloc - before.alloc, after.free - before.free)
"""


def test_small_arrays_never_reach_the_heap_and_large_ones_are_freed():
    environment = os.environ | {"NUMBA_NRT_STATS": "1"}
    output = subprocess.check_output([sys.executable, "-c", COUNTING], env=environment, text=True)
    small, large = ([*map(int, line.split())] for line in output.splitlines())
    assert small[0] == small[1] < 10  # the arrays that Python hands over
    assert large == [small[0] + 2000] * 2


def juggler(view, moves):
    """Keeps arrays of many sizes for many lifetimes, so that any overlap would change its move."""
    kept, total = [np.arange(3), np.arange(5), np.arange(7)], 0
    for turn in range(300):
        fresh = np.arange(1 + (view.hand % 997 + turn * 37) % 700) + turn
        if (total + turn) % 3 == 0:
            kept[(total + len(moves)) % 3] = fresh[1:] if turn % 2 else fresh
        for each in kept:
            total = (3 * total + int(each.sum())) % 1009
    return moves[total % len(moves)]


@pytest.mark.parametrize("seed", [1, 2])
def test_arrays_keep_their_values_however_long_they_live(seed):
    game, plain = ds.Game(seed, hands=1), ds.strategy(jit=False)(juggler)
    while not game.over:
        move = game.ask(juggler)
        assert move == game.ask(plain)
        game.play(move)


def test_numbas_branches_still_have_the_form_that_stops_unrolling(monkeypatch):
    """If not, the hint is silently lost, and short loops over moves get slower."""
    hinted, hint = [], machine.without_unrolling
    monkeypatch.setattr(
        machine, "without_unrolling", lambda text: hinted.append(hint(text)) or hinted[-1]
    )

    def total(moves):
        found = 0
        for move in moves:
            found += move & 15
        return found

    numba.njit("int64(int64[::1])", **LINKED)(total)
    branches = [line for text in hinted for line in text.splitlines() if " br " in line]
    assert branches
    assert all("!llvm.loop" in line for line in branches)
