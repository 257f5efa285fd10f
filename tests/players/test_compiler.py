import linecache
import sys
import types
from pathlib import Path
from unittest.mock import Mock

import numba
import pytest

import daifugo_sim as ds
from daifugo_sim.players import player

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
        ("min(\n        moves, key=lambda move: ds.size(move))", BODY, "no max or min with a key"),
        ("sorted(moves, key=ds.size)", BODY, "a key must be a lambda"),
        ("if n := view.counts[0]: return moves[n]", BODY, "assign on a line of its own"),
        ("ds.sise(moves[0])", BODY, "has no attribute 'sise'."),
        ("for card in view.hand: pass", BODY, "one integer, not a list"),
        ("len(view.hand)", BODY, "one integer, not a list"),
        ("ds.JOKER in view.hand", BODY, "one integer, not a list"),
        ("view.hand[0]", BODY, "one integer, not a list"),
        ("moves.remove(ds.PASS)", BODY, "make a list of it first"),
        ("moves[len(moves) / 2]", BODY, "an index must be a whole number"),
        ("view.random < 0.5", BODY, "view.random is a method"),
        ("any(move > 0 for move in moves)", BODY, "no generator expressions"),
        ("ds.greedy(moves)", BODY, "both the view and the moves"),
        ("first, *rest = moves", BODY, "(UNPACK_EX) found."),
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


@ds.strategy
def ping(view, moves):
    return pong(view, moves)


@ds.strategy
def pong(view, moves):
    return ping(view, moves)


def test_strategies_that_call_each_other_are_refused_before_the_stack_runs_out(monkeypatch):
    """An overflow could leave LLVM's lock held, and the next thread to compile would hang."""
    monkeypatch.setattr(player, "Player", made := Mock(wraps=player.Player))
    with pytest.raises(ds.InputError, match="it calls itself"):
        ds.Game(1).ask(ping)
    assert 0 < made.call_count < 5


def test_the_line_quoted_is_not_from_another_folders_file_of_the_same_name(
    daifugo, tmp_path, monkeypatch
):
    (other := tmp_path / "other").mkdir()
    (other / "mine.py").write_text(SOURCE.format("pass"))
    monkeypatch.syspath_prepend(other)
    monkeypatch.setattr(linecache, "cache", {})
    assert linecache.getline("mine.py", BODY).strip() == "pass"  # as any traceback may have asked
    Path("mine.py").write_text(SOURCE.format("undefined()"))
    assert "\n    undefined()\n" in daifugo("replay mine.py:f greedy greedy greedy --seed 1").err


def test_even_a_librarys_compiled_helper_has_bounds_checks(monkeypatch):
    library = types.ModuleType("library")
    library.__file__ = "site-packages/library.py"
    monkeypatch.setitem(sys.modules, "library", library)
    exec("def at(array, index):\n    return array[index]", vars(library))
    library.at = numba.njit(boundscheck=False)(library.at)
    with pytest.raises(ds.StrategyError, match=r"(?s)IndexError.*test_compiler.py"):
        ds.Game(1).ask(lambda view, moves: library.at(moves, 1 << 50))
