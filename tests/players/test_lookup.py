import sys
from pathlib import Path

import pytest

import daifugo_sim as ds

MINE = """\
import daifugo_sim as ds
from {neighbour} import PLACE

@ds.strategy(jit=False)
def mine(view, moves, step=0):
    return moves[PLACE + step + {more}]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def ask(name):
    return ds.Game.from_position(["3c 4d 5h 6s", "7c", "", ""]).ask(name)


def test_a_file_may_lie_anywhere_import_its_neighbours_and_be_edited():
    (folder := Path("my, odd: folder")).mkdir()
    (folder / "lookup_neighbour.py").write_text("PLACE = 0")
    for more, expected in [(0, "4d"), (1, "5h")]:
        (folder / "a b.py").write_text(MINE.format(neighbour="lookup_neighbour", more=more))
        assert ask(f"{folder}/a b.py:mine,step=1") == expected


def test_a_module_is_found_by_its_dotted_name():
    (package := Path("lookup_package")).mkdir()
    (package / "__init__.py").write_text("PLACE = 2")
    (package / "inner.py").write_text(MINE.format(neighbour=".", more=0))
    name = "lookup_package.inner:mine,step=1"
    assert (ask(name), ds.get_strategy(name).name) == ("6s", name)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("gredy", "", "Did you mean greedy"),
        ("greedy,x=1", "", "greedy has no parameters"),
        ("greedy,random", "", "list strategies one by one"),
        ("absent.py:f", "", "There is no file absent.py"),
        ("absent.module:f", "", "There is no module absent.module"),
        ("m.py", "", "Name the function too"),
        ("m.py:f", "", "defines no strategy"),
        ("m.py:dumb", "def dump(view, moves): pass", "Did you mean dump"),
        ("m.py:f,x=1,x=2", "def f(view, moves, x=0): pass", "Set each parameter once"),
        ("m.py:f", "\ndef f(:", 'SyntaxError.*\n  File "m.py", line 2\n    def f'),
        ("m.py:f", "\n\nimport absent", 'No module named .absent.\n  File "m.py", line 3'),
        ("m.py:f", "f = len", "takes the view and the legal moves"),
        ("m.py:f", "raise SystemExit(0)", "Cannot load m.py: SystemExit"),
    ],
)
def test_a_bad_name_says_what_is_wrong(name, text, message):
    Path("m.py").write_text(text)
    with pytest.raises(ds.InputError, match=message):
        ds.get_strategy(name)


def test_none_is_no_strategy():
    for use in (ask, ds.get_strategy, lambda name: ds.simulate([name] * 4)):
        with pytest.raises(TypeError, match="A strategy is a name or a function"):
            use(None)
