"""What spares the wait for the compiler: plain Python at first, a second core, and the disk."""

import json
import os
import pickle
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.helpers import plans
from daifugo_sim.jit import background, cache, call_graph, object_code
from daifugo_sim.loops.lanes import loop
from daifugo_sim.loops.lanes.deals import deal_ahead
from daifugo_sim.players.compile.snapshot import Snapshot
from daifugo_sim.players.identity import cache_key

MATCHES = """
import daifugo_sim as ds

def told():
    stories = []
    for seed, rules in enumerate([None, "japanese+jack-back+skip=5", "president", "uecda"]):
        lineup = ["tips", "random", "greedy", "tips,shape=false", "random"][: 4 + (seed == 3)]
        game = ds.replay(lineup, seed=seed, match=5, rules=rules, hands=2)
        stories.append(ds.Game.from_record(game.to_record()).story())
        game = ds.Game(seed, rules=rules, hands=2)
        while not game.over:
            game.play(game.ask(lineup[game.view().seat]))
        stories.append(game.story())
    return stories
"""


@pytest.fixture
def python(tmp_path):
    """Run a program in a folder of its own, where the cache starts empty."""

    def run(program):
        environment = os.environ | {"DAIFUGO_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-W", "error", "-c", program]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    return run


def kept(folder):
    return sorted(each.name.rpartition("-")[0] for each in folder.glob("cache/*"))


def test_a_few_matches_need_no_compiler_and_are_the_same_without_it(python, tmp_path):
    patient = "from daifugo_sim.jit import tiers; tiers.seconds_left = 1e9"
    plain = python(f"{MATCHES}\n{patient}\nimport json; print(json.dumps(told()))")
    assert kept(tmp_path) == []
    exec(MATCHES, compiled := {})
    assert json.loads(plain) == compiled["told"]()


def test_the_compiler_takes_over_in_mid_match(python, tmp_path):
    program = """
import daifugo_sim as ds
from daifugo_sim.jit import tiers
tiers.seconds_left, state = 1e9, ds.Game(1)._state
state.apply(int(state.legal()[0]))
tiers.seconds_left = 0
print(state.legal().tolist())
"""
    game = ds.Game(1)
    game.play(game.legal_moves()[0])
    assert json.loads(python(program)) == [*map(ds.parse_move, game.legal_moves())]
    assert kept(tmp_path) == ["_list_choices"]


HELPED = """
import sys, time, daifugo_sim as ds
from daifugo_sim.jit import background, object_code
from daifugo_sim.helpers import plans
built, build = [], object_code._build
object_code._build = lambda *given: built.append(1) or build(*given)
background.usable_cores = lambda: 2
unit = object_code.SEPARATELY_COMPILED[plans.__name__, "_fewest_of_any"]
{}
print(unit.address > 0, len(built))
"""
START = "background.compile_in_background([unit])"
PROMISE = "background.PROMISED[unit.cache_entry.name]"
TAKEN = f"while {PROMISE}.args[1].exists(): time.sleep(0.01)"


@pytest.mark.parametrize(
    ("steps", "built_here"),
    [
        ([START, TAKEN], 0),
        ([START, TAKEN, f"{PROMISE}.args[0].kill()"], 1),
        (["sys.executable = '/nowhere/python'", START], 1),
    ],
    ids=["the helper does it", "it is killed", "it cannot start"],
)
def test_a_helper_compiles_and_is_not_relied_on(python, tmp_path, steps, built_here):
    assert python(HELPED.format("\n".join(steps))) == f"True {built_here}"
    assert kept(tmp_path) == ["_fewest_of_any"]


def test_one_core_gets_no_helper(monkeypatch):
    monkeypatch.setattr(background, "usable_cores", lambda: 1)
    monkeypatch.setattr(background, "_start", pytest.fail)
    monkeypatch.setattr(cache.CacheEntry, "is_filled", lambda entry: False)
    unit = background.SeparatelyCompiled(lambda: 0, ())
    background.compile_in_background([unit])
    monkeypatch.setattr(background, "usable_cores", lambda: 2)
    monkeypatch.setattr(background, "_start", (started := []).append)
    background.compile_in_background([background.SEPARATELY_COMPILED.pop(unit.key)])
    assert len(started) == 1


def test_the_helper_is_given_callees_too_and_the_largest_first(monkeypatch):
    monkeypatch.setattr(background, "usable_cores", lambda: 2)
    monkeypatch.setattr(background, "_is_missing", lambda function: True)
    monkeypatch.setattr(background, "_start", (started := []).extend)
    background.compile_in_background([background.SEPARATELY_COMPILED[plans.__name__, "_fill"]])
    assert started[0][0].key[1] == "_list"
    assert {each.key[1] for job in started for each in job} >= {"_fill", "_fewest_of_any"}


def test_functions_that_are_mostly_alike_are_one_job():
    both = [loop.for_standard_rules, loop.for_any_rules]
    assert call_graph.in_jobs([deal_ahead, *both]) == [both, [deal_ahead]]


def test_waiting_for_the_helper_is_spent_on_what_it_has_not_begun(tmp_path):
    units = [mock.Mock() for _ in range(3)]
    tickets = {tmp_path / str(number): [unit] for number, unit in enumerate(units)}
    begun, *others = tickets
    for ticket in others:
        ticket.touch()
    cache_entry = mock.Mock(is_filled=lambda: units[1].compile_for_disk.called)
    background._wait(mock.Mock(poll=lambda: None), begun, tickets, cache_entry)
    assert [unit.compile_for_disk.call_count for unit in units] == [0, 1, 0]
    assert [ticket.exists() for ticket in tickets] == [False, False, True]


@pytest.mark.parametrize("name", ["tips", "expert", "search"])
def test_the_calls_told_from_the_bytecode_are_those_of_the_compiled_code(name):
    def called_by(cache_entry):
        return set(object_code._Built(*pickle.loads(cache_entry.read())).callees)

    snapshot = Snapshot(ds.get_strategy(name))
    snapshot.entry(False, 4)
    told = snapshot.separate_callees_of(False)
    assert {each.symbol for each in told} == called_by(snapshot.cache_entry(False))
    for caller in told:  # it grows as we go
        told += (callees := call_graph.separate_callees(caller.function))
        assert {each.symbol for each in callees} == called_by(caller.cache_entry)


MINE = """
import numpy as np, daifugo_sim as ds
from helper import shift

WEIGHTS = np.load("weights.npy")

def mine(view, moves):
    return moves[(WEIGHTS[0] + shift()) * ds.fewest_plays(view, ds.JOKER)]
"""
ASK = """
import daifugo_sim as ds
from daifugo_sim.jit import object_code
built, build = [], object_code._build
object_code._build = lambda code, types: built.append(code.py_func.__name__) or build(code, types)
move = ds.Game.from_position(["3c 5c 9c Ks", "4d", "7h", "6s"]).ask("mine.py:mine")
print(move, built.count("entry"))
"""


def test_a_users_strategy_is_kept_until_anything_that_it_reads_changes(python, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "helper.py").write_text("def shift():\n    return 0\n")
    np.save(tmp_path / "weights.npy", [0])
    assert [python(ASK), python(ASK)] == ["3c 1", "3c 0"]
    np.save(tmp_path / "weights.npy", [1])
    assert python(ASK) == "5c 1"
    (tmp_path / "helper.py").write_text("def shift():\n    return 2\n")
    assert python(ASK) == "Ks 1"


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        ("def pick(n): return n", True),
        ("pick = numba.njit(lambda n: n)", True),
        ("pick = numba.vectorize(lambda n: n)", False),
        ("pick = numba.cfunc('int64(int64)')(lambda n: n)", False),
        ("pick = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(lambda n: n)", False),
        ("from click import unstyle as pick", False),
    ],
)
def test_code_that_was_not_hashed_whole_is_never_kept(tmp_path, monkeypatch, lines, is_kept):
    source = f"import ctypes, numba\n{lines}\ndef mine(view, moves):\n    return moves[pick(0)]\n"
    (file := tmp_path / "mine.py").write_text(source)
    strategy = ds.get_strategy(f"{file}:mine")
    assert (cache_key.key_for(strategy, Snapshot(strategy).fingerprint) is not None) == is_kept


def test_nor_is_any_once_numba_has_been_extended(python):
    program = """
import numba.extending, daifugo_sim as ds
from daifugo_sim.players.compile.snapshot import Snapshot
mine = ds.strategy(lambda view, moves: moves[0])
print(Snapshot(mine).cache_entry(False) is None)
numba.extending.overload(abs)(lambda x: None)
print(Snapshot(mine).cache_entry(False) is None)
"""
    assert python(program).split() == ["False", "True"]
