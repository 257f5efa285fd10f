"""Small programs, run compiled and as Python on the same decisions, with no net under them."""

import importlib.util
import itertools
import textwrap
import warnings

import numpy as np

import daifugo_sim as ds
from daifugo_sim.core.match.memory import SCRATCH
from daifugo_sim.jit.records import blank
from daifugo_sim.players import rng
from daifugo_sim.players.compile.agreement import sample
from daifugo_sim.players.compile.obstacles import NeedsPython
from daifugo_sim.players.player import Player

HEAD = """\
import bisect, collections, enum, functools, heapq, itertools, math, operator, random, statistics
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple
import numpy as np
import daifugo_sim as ds

STOPS, HIGH, WEIGHTS, NAMES = [5], [11, 12], [1, 0.5, 2], ["low", "mid", "high"]
GRID, RAGGED, ARRAY = [[1, 2], [3, 4]], [[1], [2, 3], []], np.array([3.0, 1.0, 2.0])
WORTH, BY_NAME, RANKS = {0: 3, 5: 8, 12: 20}, {"low": 1, "mid": 2.5}, {12, 3, 9}

def note(view, place, values):
    for value in values:
        view.float_memory[place] = (view.float_memory[place] * 31 + float(value % 9973) + 1) % 1e6
"""
START = """\
ranks, sizes = [ds.rank(m) for m in moves], [ds.size(m) for m in moves]
n, k = len(moves), ds.size(view.hand)
"""

_NUMBERS = itertools.count()


def function_of(folder, body, head="", parameters=""):
    """A strategy with this body. It is in a file, unless there is no folder."""
    source = f"{HEAD}{textwrap.dedent(head)}\ndef play(view, moves{parameters}):\n"
    source += textwrap.indent(f"{START}{textwrap.dedent(body)}\nreturn moves[0]\n", "    ")
    if folder is None:
        exec(source, scope := {"__name__": "typed_in"})
        return scope["play"]
    (file := folder / f"program{next(_NUMBERS)}.py").write_text(source)
    spec = importlib.util.spec_from_file_location(file.stem, file)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.play


def noting(expressions):
    """A body that leaves a digest of each expression's items in a place of the memory."""
    return "\n".join(f"note(view, {place}, {each})" for place, each in enumerate(expressions))


def outcomes(function, count=40, **values):
    """For each of some real decisions, what Python and what compiled code left or raised."""
    strategies = [ds.strategy(jit=jit)(function).with_parameters(**values) for jit in (False, True)]
    players = [Player(strategy, ds.Rules()) for strategy in strategies]
    players[1].check()
    decisions = sample(ds.Rules())
    for decision in decisions[:: len(decisions) // count]:
        pair = []
        for player in players:
            scratch = blank(SCRATCH)
            scratch["stream"], scratch["decisions"] = decision.stream, 1
            try:
                with warnings.catch_warnings(action="ignore"), rng.borrowed_generators():
                    move = player.choose(ds.View(decision.seen, scratch), decision.moves.copy())
                pair.append(np.append(scratch["float_memory"], [scratch["draws"], move % 9973]))
            except Exception as error:
                pair.append(error)
        yield pair


def assert_alike(function, names=(), may_give_up=False, **values):
    """Compiled code gives Python's results. Gives how often it raised `NeedsPython` instead."""
    gave_up = 0
    for python, compiled in outcomes(function, **values):
        if may_give_up and isinstance(compiled, NeedsPython | ZeroDivisionError):
            gave_up += 1
        elif isinstance(python, Exception) or isinstance(compiled, Exception):
            assert may_give_up, (python, compiled)
            assert isinstance(python, type(compiled)), (python, compiled)
        else:
            wrong = np.flatnonzero(~np.isclose(python, compiled, rtol=1e-7))
            assert not wrong.size, [names[each] if each < len(names) else each for each in wrong]
    return gave_up
