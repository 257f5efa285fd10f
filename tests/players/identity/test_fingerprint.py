"""Every edit changes a strategy's fingerprint, and nothing else does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.players.identity.fingerprint import fingerprint_of

HEAD = """\
import abc, array, collections, contextlib, dataclasses, decimal, enum, fractions, functools
import logging, operator, pathlib, random, re, sys, threading, types, typing
import numba, numpy as np, pandas as pd
import daifugo_sim as ds
"""
TAIL = """
@ds.strategy(jit=False)
def mine(view, moves):
    return moves[0] if V is not None else moves[1]
"""
PARENT = "class Base:\n    def f(self):\n        return {}\n"

VALUES = {
    "number": "V = {}.5",
    "huge": "V = 10**5000 + {}",
    "slice": "V = slice(0, {})",
    "constant slice": "V = lambda moves: moves[0:{}]",
    "namespace": "V = types.SimpleNamespace(place={})",
    "series": "V = pd.Series([1.0, {}], index=['a', 'b'])",
    "frame": "V = pd.DataFrame(dict(name=['a', 'b{}'], worth=[1, 2]))",
    "fraction": "V = fractions.Fraction({}, 7)",
    "decimal": "V = decimal.Decimal('0.{}')",
    "deque": "V = collections.deque([{}])",
    "deque's length": "V = collections.deque(maxlen={})",
    "default": "V = collections.defaultdict(lambda: {})",
    "bytes": "V = bytearray([{}]), array.array('i')",
    "objects": "V = np.array([None, [{}]], object)",
    "strided": "V = np.arange(20)[{}::5][:2]",
    "masked": "V = np.ma.array(np.arange(5), mask=np.arange(5) == {})",
    "set": "V = frozenset(['a', 'b', 'c', ('d', {})])",
    "nesting": "V = [[0] * {0}, [0] * (5 - {0})]",
    "cycle": "V = [{}]\nV.append(V)",
    "pattern": "V = re.compile('a{}'), logging.getLogger('mine'), sys.stderr, random.choice",
    "getter": "V = operator.itemgetter({})",
    "partial": "V = functools.partial(max, default={})",
    "library function": "V = [None, np.argmin, np.argmax][{}]",
    "library closure": "V = contextlib.contextmanager(lambda: (yield {}))",
    "wraps": "V = functools.wraps(np.sum)(lambda x: {})",
    "cached": "@functools.cache\ndef V():\n    return {}",
    "attribute": "def V():\n    return V.place\nV.place = {}",
    "argument names": "def V(a{}):\n    pass",
    "njit": "N = {}\nV = numba.njit(lambda: N)",
    "njit's options": "V = numba.njit(fastmath={} == 1)(lambda: 0)",
    "vectorize": "V = numba.vectorize(lambda x: x + {})",
    "cfunc": "V = numba.cfunc('int64(int64)')(lambda x: x + {})",
    "set of its own members": "class C:\n    pass\nV = set(C() for _ in range(9))\n"
    "for n, each in enumerate(V):\n    each.n, each.all = n * {}, V",
    "logger": "V = logging.getLogger(__name__), {}",
    "folder": "V = pathlib.Path(__file__).resolve().parent / 'models{}'",
    "jitclass": "@numba.experimental.jitclass([])\nclass V:\n"
    "    def __init__(self):\n        pass\n    def f(self):\n        return {}",
    "slots": "@dataclasses.dataclass(slots=True)\nclass C:\n    x: int = 0\nV = C({})",
    "factory": "@dataclasses.dataclass\nclass V:\n    x: list = dataclasses.field(default_factory=lambda: [{}])",  # noqa: E501
    "named tuple": "class C(typing.NamedTuple):\n    x: int\nV = C({})",
    "enum": "class V(enum.Enum):\n    A = {}",
    "property": "class C:\n    @property\n    def f(self):\n        return {}\nV = C()",
    "cached property": "class V:\n    f = functools.cached_property(lambda self: {})",
    "base": PARENT + "class C(Base, abc.ABC):\n    pass\nV = C().f",
    "short pickle": "class C:\n    def __getstate__(self):\n        pass\nV = C()\nV.x = {}",
    "module": "V = types.ModuleType('own')\nV.place = {}",
    "strategy": "V = ds.tips.with_parameters(eights={} == 1)",
    "file": "V = pathlib.Path(__file__).with_name('weights')\nV.write_text('{}')",
}


def write(folder, kind, number, comment=""):
    folder.mkdir(exist_ok=True)
    file = folder / f"{kind}.py"
    file.write_text(HEAD + comment + VALUES[kind].format(number) + TAIL)
    return f"{file}:mine"


@pytest.mark.parametrize("kind", VALUES)
def test_an_edit_shows_but_a_comment_or_a_move_does_not(tmp_path, kind):
    first, edited, moved = (
        fingerprint_of(ds.get_strategy(write(tmp_path / folder, kind, *text)))
        for folder, text in [("a", [1]), ("a", [2]), ("b", [1, "# a comment\n\n"])]
    )
    assert first.whole != edited.whole
    assert (first, first.unknown) == (moved, ())


def test_it_is_the_same_in_another_process(tmp_path):
    names = [write(tmp_path, kind, 1) for kind in VALUES]
    code = (
        "import sys, daifugo_sim as ds\n"
        "from daifugo_sim.players.identity.fingerprint import fingerprint_of\n"
        "for name in sys.argv[1:]: print(fingerprint_of(ds.get_strategy(name)).whole)"
    )
    terms = {"PYTHONPATH": str(Path(ds.__file__).parents[1]), "PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", code, *names], env=os.environ | terms)
    here = [fingerprint_of(ds.get_strategy(name)).whole for name in names]
    assert dict(zip(VALUES, there.decode().split(), strict=True)) == dict(
        zip(VALUES, here, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "V = threading.Lock()",
        "V = [(n for n in range(3))]",
        "def V():\n    import a_neighbour",
        "def V():\n    return globals()['N']",
        "def V():\n    class C:\n        n = N",
    ],
)
def test_what_cannot_be_hashed_is_unknown(tmp_path, text):
    (file := tmp_path / "mine.py").write_text(HEAD + text + TAIL)
    assert len(fingerprint_of(ds.get_strategy(f"{file}:mine")).unknown) == 1


def test_only_the_variables_of_the_environment_that_it_names_count(monkeypatch):
    strategy = ds.strategy(jit=False)(lambda view, moves: moves[int(os.environ.get("PLACE", 0))])
    before = fingerprint_of(strategy)
    monkeypatch.setenv("UNRELATED", "1")
    assert fingerprint_of(strategy) == before
    monkeypatch.setenv("PLACE", "1")
    assert fingerprint_of(strategy) != before
