"""A strategy is its code and what it reads."""

import os
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim import env, inputs
from daifugo_sim.bots.evaluator import shipped

HEAD = "import functools, glob, os\nimport numpy as np, pyarrow as pa, daifugo_sim as ds\n"
PLAY = "\n@ds.strategy(jit=False)\ndef play(view, moves):\n    return moves[int(place())]"
AT_THE_TOP = "\ndef place():\n    return PLACE"

READERS = {
    "at the top": "PLACE = np.load('w' + os.extsep + 'npy')" + AT_THE_TOP,
    "in a helper": "from loader import PLACE" + AT_THE_TOP,
    "on first use": "@functools.cache\ndef place():\n    return np.load('w' + os.extsep + 'npy')",
    "in C": "PLACE = pa.memory_map('w.npy').read()[-8]" + AT_THE_TOP,
    "if it is there": "PLACE = np.load('w.npy') if os.path.exists('w.npy') else 0" + AT_THE_TOP,
    "the latest of a folder": "PLACE = np.load(max(glob.glob('saves/*')))" + AT_THE_TOP,
    "a variable": "PLACE = os.environ['MY_PLACE']" + AT_THE_TOP,
    "a variable with a prefix": "def get(key):\n    return os.getenv(f'MY_{key}')\n"
    "PLACE = get('PLACE')" + AT_THE_TOP,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("loader", None)


def position():
    return ds.Game.from_position(["3c 4d 5h 6s", "7c", "", ""])


def points(player):
    return ds.simulate([player, *["greedy"] * 3], 8, seed=1).matches["points"].tolist()


@pytest.mark.parametrize("way", READERS)
def test_a_file_is_run_again_when_what_it_read_has_changed(monkeypatch, way):
    Path("pol.py").write_text(HEAD + READERS[way] + PLAY)
    Path("loader.py").write_text("import numpy as np\nPLACE = np.load('w.npy')")
    Path("saves").mkdir()
    game = position()
    if way == "if it is there":
        assert game.ask("pol.py:play") == "3c"
    for place, card in [(1, "4d"), (2, "5h"), (3, "6s")]:
        np.save("w.npy", place)
        np.save(f"saves/{place}.npy", place)
        monkeypatch.setenv("MY_PLACE", str(place))
        assert game.ask("pol.py:play") == card
        assert (
            ds.get_strategy("pol.py:play").definition.plays
            is ds.get_strategy("pol.py:play").definition.plays
        )


def test_a_training_loop_sees_each_of_its_compiled_policies():
    Path("pol.py").write_text(
        "import numpy as np\nW = np.load('w.npy')\ndef pol(view, moves):\n    return moves[W[0]]"
    )
    for place in (-1, 0):
        np.save("w.npy", [place])
        same = ds.strategy(jit=False)(lambda view, moves, n=place: moves[n])
        assert points("pol.py:pol") == points(same)


def test_a_second_write_is_seen_on_a_disk_whose_clock_has_not_moved(monkeypatch):
    Path("pol.py").write_text(HEAD + READERS["at the top"] + PLAY)
    np.save("w.npy", 1)
    status = inputs._status("w.npy")
    monkeypatch.setattr(inputs, "_status", lambda path: status)
    monkeypatch.setattr(inputs, "_SETTLING_SECONDS", 1000)
    assert position().ask("pol.py:play") == "4d"
    np.save("w.npy", 2)
    assert position().ask("pol.py:play") == "5h"


def test_what_it_writes_or_never_reads_does_not_run_it_again(monkeypatch):
    logs = "def place():\n    with open('log.txt', 'a') as log:\n        return log.write('.')"
    Path("pol.py").write_text(HEAD + logs + PLAY)
    first = ds.get_strategy("pol.py:play")
    assert position().ask(first) == "4d"
    np.save("other.npy", 1)
    monkeypatch.setenv("UNRELATED", "1")
    assert ds.get_strategy("pol.py:play").definition.plays is first.definition.plays


def test_another_working_folder_may_have_another_file_of_that_name(tmp_path):
    Path("pol.py").write_text(HEAD + READERS["at the top"] + PLAY)
    np.save("w.npy", 1)
    assert position().ask(name := f"{tmp_path}/pol.py:play") == "4d"
    os.mkdir("other")
    os.chdir("other")
    assert position().ask(name) == "4d"
    np.save("w.npy", 2)
    assert position().ask(name) == "5h"


def test_a_name_with_weights_means_the_file_as_it_now_stands():
    wraps = "inner = ds.get_strategy('expert,weights=x.npz')\n@ds.strategy(jit=False)\n"
    Path("pol.py").write_text(f"{HEAD}{wraps}def play(view, moves):\n    return inner(view, moves)")
    Path("x.npz").write_bytes(shipped.content_of("general"))
    games, name = [ds.Game(seed) for seed in range(30)], "expert,weights=x.npz"
    vector, answers = env.vector_env(32, opponents=name), []
    for weights in ("general", "uecda"):
        Path("x.npz").write_bytes(shipped.content_of(weights))
        answers.append([game.ask(f"expert,weights={weights}") for game in games])
        for player in (name, "pol.py:play"):
            assert [game.ask(player) for game in games] == answers[-1]
        due = env.vector_env(32, opponents=f"expert,weights={weights}").reset(seed=1)[0]
        assert (vector.reset(seed=1)[0] == due).all()
    assert answers[0] != answers[1]


PLACE = 1


@numba.njit
def inner():
    return PLACE


@numba.njit
def outer():
    return inner()


def test_an_njit_helper_of_plain_python_has_the_values_of_now(monkeypatch):
    strategy = ds.strategy(jit=False)(lambda view, moves: moves[max(inner(), outer())])
    game = position()
    assert outer() == 1  # compiled before we have met it
    for place, card in [(3, "6s"), (0, "3c")]:
        monkeypatch.setitem(globals(), "PLACE", place)
        assert game.ask(strategy) == card
    compiled = inner.overloads[()]
    assert game.ask(strategy) == "3c"
    assert inner.overloads[()] is compiled


def test_a_helper_that_cannot_be_compiled_again_is_refused_when_stale(monkeypatch):
    @numba.vectorize
    def shifted(place):
        return place + PLACE

    strategy = ds.strategy(jit=False)(lambda view, moves: moves[shifted(0)])
    assert position().ask(strategy) == position().ask(strategy) == "4d"
    monkeypatch.setitem(globals(), "PLACE", 2)
    with pytest.raises(ds.InputError, match="Define shifted again"):
        position().ask(strategy)
