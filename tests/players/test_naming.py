"""A name, in a report or in a suggested call, stands for the strategy that played."""

import importlib
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.bots.evaluator import shipped
from daifugo_sim.players import naming

CELL = "import daifugo_sim as ds\n@ds.strategy(jit=False)\ndef s(view, moves):\n    return {}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("imported", None)


@pytest.fixture
def notebook():
    names = {"__name__": "notebook"}
    exec(CELL.format("moves[0]") + "old = s", names)
    exec(CELL.format("ds.greedy(view, moves)"), names)
    return lambda line: eval(line, names)


def test_two_versions_of_a_strategy_have_two_names(notebook):
    assert notebook("ds.compare(s, old, seed=1)").notes[-1] == "s is better than s (old)."
    names = notebook("ds.simulate([old, s, s, old], 4)").summary()["strategy"]
    assert names.tolist() == ["s (old)", "s", "s", "s (old)"]
    assert {*notebook("ds.tournament([s, old], 8)")["strategy"]} == {"s", "s (old)"}


def test_only_namesakes_that_differ_are_told_apart():
    def make(place):
        return ds.strategy(jit=False)(lambda view, moves: moves[place])

    names = ds.simulate([make(0), make(-1), make(0)], 3).summary()["strategy"]
    assert names.tolist() == ["<lambda>", "<lambda> (2)", "<lambda>"]


def test_the_call_that_explain_prints_opens_its_position(notebook):
    words, call = notebook("ds.explain(old, 'greedy', matches=40, seed=1)").notes[-2:]
    held = notebook(call.strip().removesuffix(")") + ", playouts=20)").notes[1]
    assert call.startswith("  ds.advise([old, 'greedy'")
    assert f"with {held.partition('holding ')[2].partition('.')[0]}" in words


def test_a_strategy_that_nothing_holds_is_not_given_anothers_name(notebook):
    notes = notebook("ds.explain(globals().pop('old'), 'greedy', matches=40, seed=1)").notes
    assert notes[-1].startswith("  ds.advise([<the s that played>, 'greedy'")


def test_a_file_that_has_changed_no_longer_names_it():
    Path("mine.py").write_text(CELL.format("moves[0]"))
    Path("x.npz").write_bytes(shipped.content_of("general"))
    first, trained = map(ds.get_strategy, names := ["mine.py:s", "expert,weights=x.npz"])
    assert [naming.typed_name(first), naming.typed_name(trained)] == names
    Path("mine.py").write_text(CELL.format("moves[1]"))
    Path("x.npz").write_bytes(shipped.content_of("uecda"))
    assert [naming.expression(first), naming.expression(trained)] == ["first", "trained"]
    assert naming.typed_name(ds.get_strategy("mine.py:s")) == "mine.py:s"
    assert naming.typed_name(first) is None


def test_nor_does_that_of_a_module_in_which_the_user_has_set_a_value():
    Path("imported.py").write_text("PLACE = 0\n" + CELL.format("moves[PLACE]"))
    module = importlib.import_module("imported")
    assert naming.typed_name(module.s).endswith("imported.py:s")
    module.PLACE = 1
    assert naming.typed_name(module.s) is None
