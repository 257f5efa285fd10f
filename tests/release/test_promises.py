"""What 0.1.0 promised and gave must always be given. It wrote tests/data/aca86c0: leave that be."""

import gzip
import io
import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.game import pickling
from tests.release import pickled, program, surface

DATA = Path(__file__).parents[1] / "data" / "aca86c0"
RESULTS, SURFACE, GAMES = (
    json.loads((DATA / f"{name}.json").read_bytes()) for name in ("results", "surface", "games")
)
# The first release's `plain_python` drew from `random` in a property, which is now seeded by seat.
# This is the second release's result for the line-up without that strategy.
RESULTS |= json.loads((DATA.with_name("1382d71") / "results.json").read_bytes())
LINEUP = ["mine.py:careful,risk=0.5", "mine.py:plain", "greedy", "random"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "mine.py", tmp_path)


def assert_holds(now, then, place=""):
    """All that was there is there still. A table or a dictionary may have gained entries."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value, f"{place}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, value in enumerate(then):
            assert_holds(now[index], value, f"{place}/{index}")
    else:
        assert now == (pytest.approx(then, nan_ok=True) if type(then) is float else then), place


@pytest.mark.parametrize("part", program.PARTS, ids=lambda part: part.__name__)
def test_a_program_gets_the_same_results(part):
    assert_holds(part(), RESULTS[part.__name__])


def test_the_strong_players_answer_in_the_same_form():
    now, then = program.strong_players(), RESULTS["strong_players"]
    assert now["solved"] == then["solved"]
    assert (len(now["points"]), sum(now["points"])) == (len(then["points"]), sum(then["points"]))
    assert now["advice"].keys() >= then["advice"].keys()
    assert sorted(now["advice"]["move"]) == sorted(then["advice"]["move"])


def test_every_name_argument_and_flag_is_still_there():
    now = surface.surface()
    now["daifugo_sim.strategy"].append("* jit=True")  # which it still takes, but not by default
    assert [name for name, parts in SURFACE.items() if not {*parts} <= {*now[name]}] == []


@pytest.mark.parametrize("file", [DATA / "games.pickle.gz", DATA.with_name("games-2.pickle.gz")])
def test_pickled_games_of_each_format_open_whole(file):
    games = pickle.loads(gzip.decompress(file.read_bytes()))
    assert_holds({name: pickled.all_about(game) for name, game in games.items()}, GAMES)


def test_a_game_is_pickled_as_plain_data():
    class Strict(pickle.Unpickler):
        def find_class(self, module, name):
            assert (module, name) == ("daifugo_sim.game.game", "Game")
            return ds.Game

    for name, game in pickled.samples().items():
        content = pickle.dumps(game)
        assert_holds(pickled.all_about(Strict(io.BytesIO(content)).load()), GAMES[name])
        assert len(content) < 10_000  # the engine's memory for one match is twice that


def test_a_pickle_of_a_newer_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(pickling, "FORMAT", 4)
        content = pickle.dumps(ds.Game(1))
    with pytest.raises(ds.InputError, match=r"format 4, .* Upgrade"):
        pickle.loads(content)


def copy_run(name):
    python = "{}.{}".format(*sys.version_info)
    own = DATA / f"{name}-python{python}"
    shutil.copytree(own if own.exists() else DATA / f"{name}-python3.11", "run")


def test_an_unfinished_run_of_a_users_strategies_resumes():
    copy_run("run")
    assert (ds.load("run").partial, len(ds.load("run"))) == (True, 8)
    ds.simulate(LINEUP, 20, hands=2, out="run")
    assert ds.load("run").hands.equals(ds.simulate(LINEUP, 20, seed=21, hands=2).hands)


def test_but_not_after_an_edit_that_the_release_did_not_hash():
    copy_run("styled")
    lineup, text = ["mine.py:styled", "greedy", "greedy", "random"], Path("mine.py").read_text()
    Path("mine.py").write_text(text.replace("place=-1", "place=0"))
    with pytest.raises(ds.InputError, match="ends otherwise now"):
        ds.simulate(lineup, 20, hands=2, out="run")
    Path("mine.py").write_text(text)
    assert len(ds.simulate(lineup, 20, hands=2, out="run")) == 20


def test_a_run_of_the_second_release_passes_by_its_hashes_and_is_not_mixed_with_todays_expert():
    """The hashes are checked before the play. If they differed, users' runs would be stranded."""
    shutil.copytree(DATA.with_name("1382d71") / "run", "run")
    lineup = ["mine.py:careful", "mine.py:plain", "mine.py:styled", "tips", "expert"]
    with pytest.raises(ds.InputError, match="ends otherwise now"):
        ds.simulate(lineup, 15, hands=1, out="run")
    assert len(ds.load("run")) == 10


def test_one_whose_player_has_since_been_corrected_opens_and_is_not_mixed():
    copy_run("../run-fingerprinted")
    lineup = [f"mine.py:{name}" for name in ("careful", "plain", "styled", "dicer")]
    with pytest.raises(ds.InputError, match="ends otherwise now"):
        ds.simulate(lineup, 8, hands=1, out="run")
    assert len(ds.load("run")) == 4
