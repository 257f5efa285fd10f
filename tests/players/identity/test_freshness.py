"""The code that plays is the code that was named, as it stands now."""

import collections
import importlib
import os
import pickle
import sys
import types
from pathlib import Path

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim import env, inputs
from daifugo_sim.players.identity import pickling

CARDS = ["3c", "4d", "5h", "6s"]
PLACE, PLACES = 0, np.zeros(200_000, np.int64)  # numba copies no array as large as this

IMPORTS = {
    "from": "from helper import PLACE\ndef play(view, moves):\n    return moves[PLACE]",
    "module": "import helper\ndef play(view, moves):\n    return moves[helper.PLACE]",
    "through another": "import via\ndef play(view, moves):\n    return moves[via.PLACE]",
    "package": "from box import inner\ndef play(view, moves):\n    return moves[inner.PLACE]",
    "bare folder": "from lib import deep\ndef play(view, moves):\n    return moves[deep.PLACE]",
    "importlib": "import importlib\nPLACE = importlib.import_module('helper').PLACE\n"
    "def play(view, moves):\n    return moves[PLACE]",
    "path": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\nimport deep\n"
    "def play(view, moves):\n    return moves[deep.PLACE]",
    "end of path": "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\n"
    "import deep\ndef play(view, moves):\n    return moves[deep.PLACE]",
    "on a thread": "import concurrent.futures as c\ndef load():\n    import helper\n"
    "    return helper.PLACE\nPLACE = c.ThreadPoolExecutor().submit(load).result(20)\n"
    "def play(view, moves):\n    return moves[PLACE]",
    "another strategy": "import daifugo_sim as ds\n"
    "base = ds.get_strategy(__file__.replace('mine.py', 'base.py:play'))\n"
    "def play(view, moves):\n    return base(view, moves)",
    "in play": "import daifugo_sim as ds\n@ds.strategy(jit=False)\ndef play(view, moves):\n"
    "    import helper\n    return moves[helper.PLACE]",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in (
        "helper",
        "via",
        "box",
        "box.inner",
        "box.leaf",
        "lib",
        "lib.deep",
        "deep",
        "mine",
    ):
        sys.modules.pop(name, None)


def position():
    return ds.Game.from_position([" ".join(CARDS), "7c", "", ""])


def project(folder, way, place):
    files = dict.fromkeys(["helper.py", "box/leaf.py", "lib/deep.py"], f"PLACE = {place:2}")
    files |= {"via.py": "from helper import PLACE", "mine.py": IMPORTS[way]}
    files |= {"box/__init__.py": "", "box/inner.py": "from .leaf import PLACE"}
    files["base.py"] = f"def play(view, moves):\n    return moves[{place:2}]"
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return f"{folder}/mine.py:play"


@pytest.mark.parametrize("way", IMPORTS)
def test_each_folder_has_its_own_helper_as_it_now_stands(way):
    game, names = position(), [project("v1", way, 1), project("v2", way, 2)]
    loaded = [ds.get_strategy(name) for name in names]
    assert [game.ask(each) for each in loaded * 2 + names] == ["4d", "5h"] * 3
    project("v1", way, 3)  # within the second, and to the same size
    assert [game.ask(each) for each in [*names, loaded[0]]] == ["6s", "5h", "4d"]


@pytest.mark.parametrize("way", ["from", "module", "package"])
def test_and_takes_it_along_to_a_worker(way):
    loaded = [ds.get_strategy(project(f"v{place}", way, place)) for place in (1, 2)]
    sent = pickle.loads(pickling.dumps(loaded, loaded))
    assert [position().ask(each) for each in sent] == ["4d", "5h"]


def test_compare_tells_two_versions_apart(daifugo):
    for version, choice in [("v1", "moves[0]"), ("v2", "ds.greedy(view, moves)")]:
        Path(version).mkdir()
        helper = f"import daifugo_sim as ds\ndef choose(view, moves):\n    return {choice}"
        Path(version, "helper.py").write_text(helper)
        mine = "from helper import choose\ndef play(view, moves):\n    return choose(view, moves)"
        Path(version, "mine.py").write_text(mine)
    named = ds.compare("v2/mine.py:play", "v1/mine.py:play", matches=400, seed=1)
    direct = ds.compare("greedy", lambda view, moves: moves[0], matches=400, seed=1)
    assert named.select_dtypes("number").equals(direct.select_dtypes("number"))
    assert named["difference"].iloc[0] > 0.24


def test_a_missing_helper_is_not_taken_from_another_folder():
    ds.get_strategy(project("v1", "from", 1))
    name = project("v2", "from", 2)
    os.remove("v2/helper.py")
    with pytest.raises(ds.InputError, match=r"No module named 'helper' .*v1.helper\.py"):
        ds.get_strategy(name)
    sys.path.insert(0, os.path.abspath("v1"))
    Path("v2/mine.py").write_text(IMPORTS["module"])
    assert position().ask(name) == "4d"


def test_a_neighbour_hides_the_users_module_only_for_itself_and_never_a_library():
    project("own", "from", 0)
    sys.path.insert(0, os.path.abspath("own"))
    helper, name = importlib.import_module("helper"), project("v1", "from", 1)
    for library in ("numpy", "colorsys"):
        Path(f"v1/{library}.py").write_text("raise SystemExit")
    Path("v1/mine.py").write_text("import colorsys, numpy\n" + IMPORTS["from"])
    assert (position().ask(name), sys.modules["helper"]) == ("4d", helper)


def test_nor_does_it_stand_in_for_one_that_the_user_imports_later():
    project("own", "from", 0)
    sys.path.insert(0, os.path.abspath("own"))
    assert position().ask(project("v1", "in play", 1)) == "4d"
    assert position().ask(importlib.import_module("mine").play) == "3c"


def test_a_helper_that_the_user_imported_is_shared_until_it_is_edited():
    name = project("v1", "module", 1)
    sys.path.insert(0, os.path.abspath("v1"))
    importlib.import_module("helper").PLACE = 2
    assert position().ask(name) == "5h"
    project("v1", "module", 3)
    assert position().ask(name) == "6s"
    importlib.reload(sys.modules["helper"]).PLACE = 0
    assert position().ask(name) == "3c"


@pytest.mark.parametrize("name", ["mine:play", "v1/mine.py:play"])
def test_and_so_is_what_that_imported_in_its_turn(name):
    project("v1", "through another", 1)
    sys.path.insert(0, os.path.abspath("v1"))
    importlib.import_module("mine")
    assert position().ask(name) == "4d"
    project("v1", "through another", 2)
    assert position().ask(name) == "5h"


@pytest.mark.parametrize("has_bytecode", [False, True])
@pytest.mark.parametrize("is_older", [False, True], ids=["", "imported before the package"])
def test_nor_is_one_shared_that_was_edited_before_we_saw_it(monkeypatch, has_bytecode, is_older):
    monkeypatch.setattr(sys, "dont_write_bytecode", not has_bytecode)
    name = project("v1", "module", 1)
    sys.path.insert(0, os.path.abspath("v1"))
    helper = importlib.import_module("helper")
    if is_older:
        del inputs.IMPORTED[helper.__file__]
    Path("v1/helper.py").write_text("PLACE = 2  # edited")
    assert position().ask(name) == "5h"


def test_a_module_named_by_its_dotted_name_is_read_again_too():
    for place in (1, 2):
        project(".", "through another", place)
        assert position().ask("mine:play") == CARDS[place]


def test_an_unedited_file_is_run_once():
    name = project("v1", "through another", 1)
    assert ds.get_strategy(name).definition.plays is ds.get_strategy(name).definition.plays


def test_closures_over_different_slices_share_no_code():
    def last_of(part):
        return lambda view, moves: moves[part][-1]

    assert [position().ask(last_of(slice(0, stop))) for stop in (1, 9)] == ["3c", "6s"]
    assert position().ask(lambda view, moves: moves[0:1][-1]) == "3c"
    assert position().ask(lambda view, moves: moves[0:9][-1]) == "6s"


@ds.strategy
def placed(view, moves, more=0):
    return moves[(PLACE + PLACES[-1] + more) % len(moves)]


@ds.strategy(jit=False)
def plain_caller(view, moves):
    return placed(view, moves)


def set_constant(monkeypatch, place):
    monkeypatch.setitem(globals(), "PLACE", place)


def set_array(monkeypatch, place):
    if not PLACES.any():
        monkeypatch.setitem(globals(), "PLACES", PLACES.copy())
    PLACES[-1] = place


@pytest.mark.parametrize("change", [set_constant, set_array])
def test_every_way_to_play_reads_the_values_of_now(monkeypatch, change):
    game, moves = position(), [ds.parse_move(card) for card in CARDS]
    compiled_caller = ds.strategy(lambda view, moves: placed(view, moves))

    def points(strategy):
        return ds.simulate([strategy, *["greedy"] * 3], 4, seed=1).matches["points"].tolist()

    for place in (1, 2, 1):
        change(monkeypatch, place)
        for strategy in (placed, plain_caller, compiled_caller):
            assert game.ask(strategy) == CARDS[place]
            assert strategy(game.view(), moves) == moves[place]
            same = ds.strategy(jit=False)(lambda view, moves, n=place: moves[n % len(moves)])
            assert points(strategy) == points(same)
        assert placed(game.view(), moves, more=1) == moves[place + 1]


def test_compiled_code_keeps_no_hold_on_an_array(monkeypatch):
    first = np.full(200_000, 3)
    monkeypatch.setitem(globals(), "PLACES", first)
    assert position().ask(placed) == "6s"
    monkeypatch.setitem(globals(), "PLACES", first.copy())
    first[:] = 0
    assert position().ask(placed) == "6s"


@pytest.mark.parametrize("by_name", [False, True])
def test_a_reset_environment_meets_its_opponents_as_they_now_stand(monkeypatch, by_name):
    def opponent(place):
        set_constant(monkeypatch, place)
        return project("v1", "from", place) if by_name else placed

    def start(vector):
        return vector.reset(seed=1)[0].tolist()

    vector = env.vector_env(8, opponents=opponent(0))
    before, changed = start(vector), opponent(-1)
    expected = start(env.vector_env(8, opponents=changed))
    monkeypatch.chdir("..")
    assert before != start(vector) == expected


def test_plain_python_may_read_a_path():
    (file := Path("place.txt")).write_text("2")
    assert position().ask(ds.strategy(jit=False)(lambda v, m: m[int(file.read_text())])) == "5h"


@numba.njit
def at(array, index):
    return array[index]


HELPERS, NAMED = (at, at), collections.namedtuple("Named", "at far")(at, 999)
BOX = types.ModuleType("box")
BOX.at = at


def by_default(moves, pick=at):
    return pick(moves, 999)


def by_keyword(moves, *, pick=at):
    return pick(moves, 999)


def from_module(box, moves):
    return box.at(moves, 999)


@pytest.mark.filterwarnings("ignore:First-class function type")
@pytest.mark.parametrize(
    "strategy",
    [
        lambda view, moves: HELPERS[0](moves, 999),
        lambda view, moves: NAMED.at(moves, NAMED.far),
        lambda view, moves: by_default(moves),
        lambda view, moves: by_keyword(moves),
        lambda view, moves: from_module(BOX, moves),
    ],
    ids=["tuple", "named tuple", "default", "keyword", "module"],
)
def test_a_compiled_helper_has_its_indices_checked_wherever_it_is_kept(strategy):
    with pytest.raises(ds.StrategyError, match="IndexError"):
        position().ask(strategy)
