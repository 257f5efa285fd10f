import sys
import types
from pathlib import Path

import numba
import pytest

import daifugo_sim as ds

SOURCE = """\
import random
import numpy as np
import daifugo_sim as ds
TABLE, NAMES, count = np.arange(14), {{1: 2}}, 0
def helper(moves):
    return NAMES[len(moves)]
def loop(n):
    return loop(n - 1) if n else 0
@ds.strategy
def f(view, moves):
    {}
    return moves[0]
"""
HEAD, BODY = 9, 11  # the lines of the decorator and of the statement tried


@pytest.mark.parametrize(
    ("statement", "line", "message"),
    [
        ("helper(moves)", 6, "compiled code cannot use NAMES, a dict"),
        ("view.tabel", BODY, "Did you mean table"),
        ("view.hand = 0", BODY, "the view is read-only"),
        ("view.turns[0, 0] = 1", BODY, "it writes to constant data"),
        ("TABLE[0] = 1", BODY, "it writes to constant data"),
        ("undefined()", BODY, "name 'undefined' is not defined"),
        ("moves[0].size", BODY, "an integer has no .size"),
        ("ds.size(1.5)", BODY, "numba has no size(float64)"),
        ("ds.strength(moves[0])", BODY, "missing a required argument: 'inverted'"),
        ("ds.parse_move('3c 4d')", BODY, "3c 4d is neither a group"),
        ("max(moves, key=ds.size)", BODY, "no max or min with a key"),
        ("random.choice(moves)", BODY, "use moves[view.random_below(len(moves))]"),
        ("import math", BODY, "do that at the top of the file"),
        ("global count; count += 1", BODY, "it changes a global"),
        ("return 0.5", HEAD, "it returns float64"),
        ("return", HEAD, "it returns nothing"),
        ("loop(3)", 7, "it calls itself"),
        ("f(view, moves)", HEAD, "it calls itself"),
        ("TABLE.flat[moves[0]]", BODY, "does not check the indices of flat"),
        ("np.take_along_axis(TABLE, moves, 0)", BODY, "use np.take"),
    ],
)
def test_a_compile_error_is_short_and_has_the_line_and_the_way_out(
    daifugo, statement, line, message
):
    Path("mine.py").write_text(source := SOURCE.format(statement))
    status, out, err = daifugo("replay mine.py:f greedy greedy greedy --seed 1")
    cause, place, quoted, way_out = err.splitlines()[-4:]
    assert (status, out, message in cause) == (2, "", True), err
    assert place == f'  File "mine.py", line {line}'
    assert quoted.strip() == source.splitlines()[line - 1].strip()
    assert "@ds.strategy(jit=False)" in way_out


def test_even_a_librarys_compiled_helper_has_bounds_checks(monkeypatch):
    library = types.ModuleType("library")
    library.__file__ = "site-packages/library.py"
    monkeypatch.setitem(sys.modules, "library", library)
    exec("def at(array, index):\n    return array[index]", vars(library))
    library.at = numba.njit(boundscheck=False)(library.at)
    with pytest.raises(ds.StrategyError, match=r"(?s)IndexError.*test_compiler.py"):
        ds.Game(1).ask(lambda view, moves: library.at(moves, 1 << 50))
