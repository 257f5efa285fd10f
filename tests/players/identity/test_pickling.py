import copy
import functools
import multiprocessing
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import cloudpickle
import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim import env
from daifugo_sim.players.identity import pickling

SCRIPT = """
import multiprocessing, sys, threading
import daifugo_sim as ds

LOCK = threading.Lock()

@ds.strategy(give_back=ds.random)
def dump(view, moves, back=1):
    return moves[-back]

@ds.strategy(jit=False)
def locked(view, moves):
    with LOCK:
        return moves[1]

def job(strategy):
    return strategy.name, ds.replay([strategy] * 4, seed=1).points

if __name__ == "__main__":
    strategies = [ds.greedy, dump, dump.with_parameters(back=2), locked]
    strategies += [ds.get_strategy("lib/mine.py:play"), ds.strategy(lambda view, moves: moves[0])]
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.map(job, strategies) == [job(each) for each in strategies])
"""


def ask(strategy):
    return ds.Game.from_position(["3c 4d 5h 6s", "7c", "", ""]).ask(strategy)


def pick(view, moves, place=0, names=None):
    return moves[names["place"] if names else place]


class Picker:
    """Picks by place."""

    def __init__(self, place):
        self.place = place

    def __call__(self, view, moves, more=0):
        return moves[self.place + more]


class Network(Picker):
    def __call__(self, *arguments, **named):
        return super().__call__(*arguments, **named)


@ds.strategy
def third(view, moves):
    return moves[2]


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods()[:2])
def test_a_pool_of_processes_takes_any_strategy(tmp_path, monkeypatch, start):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(ds.__file__).parents[1]))
    Path("lib").mkdir()
    Path("lib/pool_helper.py").write_text("def last(moves):\n    return moves[-1]")
    Path("lib/mine.py").write_text(
        "import pool_helper\ndef play(view, moves):\n    return pool_helper.last(moves)"
    )
    Path("script.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "script.py", start], text=True) == "True\n"


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        lambda value: pickle.loads(pickle.dumps(value)),
        lambda value: pickle.loads(pickle.dumps(value, 2)),
        lambda value: pickle.loads(cloudpickle.dumps(value)),
    ],
    ids=["copy", "deepcopy", "pickle", "protocol 2", "cloudpickle"],
)
def test_a_copy_has_the_same_name_and_choice(duplicate):
    plain = ds.strategy(jit=False, give_back=third)
    for strategy in [
        ds.tips.with_parameters(weak_first=False),
        third,
        plain(Picker(1)).with_parameters(more=2),
        plain(Picker(1).__call__),
        plain(functools.partial(pick, names={"place": 2})),
    ]:
        before, twin = ask(strategy), duplicate(strategy)
        assert (twin.name, ask(twin)) == (strategy.name, before)
    assert pickle.loads(pickle.dumps(ds.greedy)) is ds.greedy


def test_a_compiled_helper_travels_with_the_values_of_now():
    places = np.zeros(1, np.int64)
    helper = numba.njit(lambda: places[0])
    strategy = ds.strategy(lambda view, moves: moves[helper()])
    sent = pickling.dumps(strategy, [strategy])
    places[0] = 3
    assert [ask(pickle.loads(sent)), ask(strategy)] == ["3c", "6s"]


def test_a_vector_environment_goes_on_from_where_it_was_pickled():
    def step(vector):
        return vector.step(vector.action_masks().argmax(1))[0].tolist()

    vector = env.vector_env(3, opponents=["tips", ds.greedy, lambda view, moves: moves[-1]])
    vector.reset(seed=1)
    step(vector)
    twin = pickle.loads(pickle.dumps(vector))
    assert [step(twin) for _ in range(30)] == [step(vector) for _ in range(30)]
    assert (twin.reset()[0] == vector.reset()[0]).all()


@pytest.mark.parametrize(
    ("function", "name", "parameters", "choice"),
    [
        (Picker(1), "Picker", {"more": 0}, "4d"),
        (Network(3), "Network", {}, "6s"),
        (functools.partial(pick, place=2, names=None), "pick", {"place": 2}, "5h"),
        (
            functools.partial(pick, names={"place": 3, 0: threading.Lock()}),
            "pick",
            {"place": 0},
            "6s",
        ),
    ],
)
def test_any_callable_can_be_plain_python(tmp_path, function, name, parameters, choice):
    strategy = ds.strategy(jit=False)(function)
    assert (strategy.name, strategy.parameters, ask(strategy)) == (name, parameters, choice)
    assert ask(function) == choice


def test_and_it_fails_and_is_saved_as_any_other(tmp_path):
    with pytest.raises(
        ds.StrategyError, match=r"(?s)self.place \+ more.*replay\(\[<the Picker that"
    ):
        ds.simulate([ds.strategy(jit=False)(Picker(99))] * 4, 4, seed=1)
    ds.simulate([ds.strategy(jit=False)(Picker(0))] * 4, 4, seed=1, out=tmp_path)
    with pytest.raises(ds.InputError, match=r"Picker \(what it reads has been edited"):
        ds.simulate([ds.strategy(jit=False)(Picker(1))] * 4, 8, seed=1, out=tmp_path)
