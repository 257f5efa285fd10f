import linecache
import re
import sys
import types
from pathlib import Path
from unittest.mock import Mock

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.players.compile import snapshot
from tests.players.compile.programs import function_of

HEAD = """\
import logging, random, statistics
import numpy as np
import daifugo_sim as ds
TABLE, LOG, SEEN, count = np.arange(14), logging.getLogger(), [], 0
def loop(n):
    return loop(n - 1) if n else 0
@ds.strategy(jit=True)
def f(view, moves):
    global count
"""
SOURCE = HEAD + "    {}\n    return moves[0]\n"

IN_THE_WAY = {
    "view.tabel": "Did you mean table",
    "view.hand = 0": "The view is read-only",
    "view.rules.players = 3": "The view is read-only",
    "view.turns[0, 0] = 1": "outlives the decision",
    "TABLE[0] = 1": "outlives the decision",
    "SEEN.append(1)": "outlives the decision",
    "count += 1": "outlives the decision",
    "undefined()": "Name 'undefined' is not defined",
    "moves[0].size": "An integer has no .size",
    "ds.size(1.5 * view.seat)": "Numba has no size(float64)",
    "ds.strength(moves[0])": "Missing a required argument: 'inverted'",
    "ds.parse_move('3c 4d')": "3c 4d is neither a group",
    "ds.sise(moves[0])": "has no sise",
    "for card in view.hand: pass": "one integer, not a list",
    "len(view.hand)": "one integer, not a list",
    "ds.JOKER in view.hand": "one integer, not a list",
    "view.hand[0]": "one integer, not a list",
    "moves.remove(ds.PASS)": "make a list of it first",
    "moves[len(moves) / 2]": "An index must be a whole number",
    "view.random < 0.5": "call it, as in view.random()",
    "ds.greedy(moves)": "both the view and the moves",
    "random.gauss(0, 1)": "would draw other numbers",
    "import random as chance": "do that at the top of the file",
    "LOG.info('hello')": "cannot use this RootLogger",
    "view.hand & 2**70": "over 64 bits",
    "[set(moves) for _ in moves]": "A set cannot be kept in a list",
    "np.argpartition(moves, 1)": "as the processor likes",
    "TABLE.flat[moves[0]]": "does not check the indices of flat",
    "np.take_along_axis(TABLE, moves, 0)": "use np.take",
}
UNLIKE_PYTHON = {
    "~ds.has_joker(moves[0])": "use not",
    "view.counts is view.titles": "use ==",
    "range(view.random())": "cut a float down",
    "held = [1]; more = [0.5]; held += more": "cut a float down",
    "str(view.random())": "text only of integers",
    "statistics.mean(ds.rank_counts(view.hand))": "rounds down",
}


def errors_of(daifugo, source):
    """By line, what is said after the line itself."""
    Path("mine.py").write_text(source)
    status, out, err = daifugo("replay mine.py:f greedy greedy greedy --seed 1")
    assert (status, out) == (2, "")
    assert err.endswith("Change that, or leave out jit=True to let it play as Python.\n")
    assert max(map(len, err.splitlines())) <= 80
    found = {}
    for part in err.split('  File "mine.py", line ')[1:]:
        line, quoted, *reason = part.splitlines()
        assert quoted.strip() == source.splitlines()[int(line) - 1].strip()
        reason = " ".join(" ".join(reason).split())
        others = re.findall(r"\d+", reason.partition("(also on line")[2])
        found |= dict.fromkeys(map(int, [line, *others]), reason)
    return found


@pytest.mark.parametrize("cases", [IN_THE_WAY, UNLIKE_PYTHON], ids=["in the way", "unlike"])
def test_every_obstacle_is_listed_with_its_line_and_a_replacement(daifugo, cases):
    found = errors_of(daifugo, SOURCE.format("\n    ".join(cases)))
    lines = dict(enumerate(cases.values(), HEAD.count("\n") + 1))
    assert {line: found.get(line) for line in lines if lines[line] not in found.get(line, "")} == {}
    assert found.keys() == lines.keys()


@pytest.mark.parametrize(
    ("statement", "line", "reason"),
    [
        ("return 0.5", 7, "It returns float64"),
        ("return", 7, "It returns nothing"),
        ("loop(view.seat)", 6, "It calls itself"),
        ("loop(99)", 6, "It calls itself"),
        ("f(view, moves)", 10, "It calls itself"),
    ],
)
def test_so_are_wrong_results_and_recursion(daifugo, statement, line, reason):
    assert reason in errors_of(daifugo, SOURCE.format(statement))[line]


@pytest.mark.parametrize(
    ("head", "reason"),
    [
        ("class C:\n y = 1\n def __setattr__(self, name, value): pass", "__setattr__"),
        ("class C:\n y = 1\n def __getattribute__(self, name): return 2", "__getattribute__"),
        ("class M(type):\n def __call__(c): pass\nclass C(metaclass=M): y = 1", "its metaclass"),
    ],
)
def test_a_class_that_changes_how_objects_work_is_an_obstacle(tmp_path, head, reason):
    function = function_of(tmp_path, "made = C()\nmade.x = k\nnote(view, 0, [made.y])", head)
    with pytest.raises(ds.InputError, match=reason):
        ds.Game(1).ask(ds.strategy(jit=True)(function))


@ds.strategy(jit=True)
def ping(view, moves):
    return pong(view, moves)


@ds.strategy(jit=True)
def pong(view, moves):
    return ping(view, moves)


def test_strategies_that_call_each_other_are_refused_before_the_stack_runs_out(monkeypatch):
    """An overflow could leave LLVM's lock held, and the next thread to compile would hang."""
    monkeypatch.setattr(snapshot, "Snapshot", made := Mock(wraps=snapshot.Snapshot))
    with pytest.raises(ds.InputError, match="It calls itself"):
        ds.Game(1).ask(ping)
    assert 0 < made.call_count < 12


def test_the_line_quoted_is_not_from_another_folders_file_of_the_same_name(
    daifugo, tmp_path, monkeypatch
):
    (other := tmp_path / "other").mkdir()
    (other / "mine.py").write_text(SOURCE.format("pass"))
    monkeypatch.syspath_prepend(other)
    monkeypatch.setattr(linecache, "cache", {})
    assert linecache.getline("mine.py", 10).strip() == "pass"  # as any traceback may have asked
    Path("mine.py").write_text(SOURCE.format("undefined()"))
    assert "\n    undefined()\n" in daifugo("replay mine.py:f greedy greedy greedy --seed 1").err


def test_even_a_librarys_compiled_helper_has_bounds_checks(monkeypatch):
    library = types.ModuleType("library")
    library.__file__ = "site-packages/library.py"
    monkeypatch.setitem(sys.modules, "library", library)
    exec("def at(array, index):\n    return array[index]", vars(library))
    library.at = numba.njit(boundscheck=False)(library.at)
    with pytest.raises(ds.StrategyError, match=r"(?s)IndexError.*test_obstacles.py"):
        ds.Game(1).ask(lambda view, moves: library.at(moves, 1 << 50))


KIND = np.dtype([("hand", np.int64), ("seat", np.int64)])
RECORDS = np.zeros(2, KIND)


def test_a_field_of_ones_own_record_may_be_set_whatever_its_name(caplog):
    def noting(view, moves):
        notes = np.zeros(2, KIND)
        notes[1].seat = len(moves) - 1
        return moves[notes[1].seat]

    game = ds.Game.from_position(["3c 9d", "4c", "5c"])
    assert game.ask(ds.strategy(jit=True)(noting)) == game.ask(noting) == "9d"
    assert not caplog.records


def test_but_not_one_of_a_record_that_outlives_the_decision():
    def by_name(view, moves):
        RECORDS[0].hand = view.hand
        return moves[0]

    def by_key(view, moves):
        RECORDS[0]["hand"] = view.hand
        return moves[0]

    for function in (by_name, by_key):
        with pytest.raises(ds.InputError, match="outlives the decision"):
            ds.Game(1).ask(ds.strategy(jit=True)(function))
