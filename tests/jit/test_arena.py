"""The tricks that rewrite numba's LLVM code. These fail if a new numba leaves them no grip."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.jit.backend import arena, machine
from daifugo_sim.jit.backend.inlining import linked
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
        total += (scores[:8] + kept) @ kept
        rows = [[turn], [place for place in range(length)]]
        rows[0] += rows[1][:40]
        total += rows[0][-1]
    return moves[int(total) % len(moves)]

game = ds.Game(1)
game.ask(hungry)
for length in (50, 5000):
    before = rtsys.get_allocation_stats()
    game.ask(hungry.with_parameters(length=length))
    after = rtsys.get_allocation_stats()
    print(after.alloc - before.alloc, after.free - before.free)
"""


def test_small_arrays_and_lists_never_reach_the_heap_and_large_ones_are_freed():
    environment = os.environ | {"NUMBA_NRT_STATS": "1"}
    output = subprocess.check_output([sys.executable, "-c", COUNTING], env=environment, text=True)
    small, large = ([*map(int, line.split())] for line in output.splitlines())
    assert small[0] == small[1] < 10  # the arrays that Python hands over
    assert large[0] == large[1] >= small[0] + 2 * 2000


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


def list_juggler(view, moves):
    """The same with lists, which grow and shrink through other names while the block fills."""
    kept, total = [[1], [2], [3]], 0
    for turn in range(100):
        fresh = [turn + place for place in range((view.hand % 997 + turn * 37) % 300)]
        other = kept[total % len(kept)]
        if turn % 5 == 0:
            kept.append(fresh[::2])
        elif turn % 5 == 1:
            kept[total % len(kept)] = fresh
        elif turn % 5 == 2:
            other += fresh
        elif turn % 5 == 3:
            while len(other) > 2:
                other.pop()
        else:
            other.extend(fresh)
        for each in kept:
            total = (3 * total + sum(each)) % 1009
    return moves[total % len(moves)]


@numba.njit
def _distinct(count):
    found = {0}
    for number in [place // 2 for place in range(count)]:
        found.add(number)
    return len(found)


def with_numbas_set(view, moves):
    """Its helper's set grows, which numba would end the process over if it were on the stack."""
    return moves[_distinct(100 + view.hand % 97) % len(moves)]


@pytest.mark.parametrize("function", [juggler, list_juggler, with_numbas_set])
@pytest.mark.parametrize("seed", [1, 2])
def test_values_are_kept_however_long_they_live(function, seed):
    game = ds.Game(seed, hands=1)
    compiled, plain = (ds.strategy(jit=jit)(function) for jit in (True, False))
    while not game.over:
        move = game.ask(compiled)
        assert move == game.ask(plain)
        game.play(move)


def test_only_a_list_that_holds_references_is_made_with_a_destructor():
    def nested(count):
        rows = [[count], [count, count]]
        return len(rows[count % 2])

    compiled = numba.njit("int64(int64)", **LINKED)(nested).overloads[numba.int64,]
    module = linked(compiled.library)
    module.get_function(compiled.fndesc.llvm_func_name).name = machine.ENTRY
    entry = str(arena.with_arena(module).get_function(machine.ENTRY))
    cuts = [line for line in entry.splitlines() if "@cut(" in line]
    assert sorted("dtor" in line for line in cuts) == [False, False, True]
    assert "tail call" not in entry  # which would tell LLVM that no callee uses the block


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
