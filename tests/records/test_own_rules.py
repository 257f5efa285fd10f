"""A rule of one's own in files. Never write tests/data/games-3.pickle.gz or run-4-own again."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import pytest

import daifugo_sim as ds
from tests.game.test_other_tables import all_about, stepped

DATA = Path(__file__).parents[1] / "data"
HOUSE = """
from pathlib import Path
Path("ran").touch()

def ambulance(play, effect):
    effect.stop |= play.count("9") >= {}
"""
RUN = "simulate greedy random greedy random --rule give=7 --seed 1"
OWN = "--rule house.py:ambulance"


def sandstorm(play, effect):
    effect.trump = play.count("3") >= 2
    effect.discard = play.cards == ("4c",)


def samples():
    return [
        stepped(ds.Game(1, rules=["give=7+bomb=Q+blind=3+opener=drawn", sandstorm], hands=2), 90),
        stepped(ds.Game(2, rules="players=3+points=5,1,-2+exchange=3+partial-lock", hands=2), 120),
    ]


def sample_run(matches, **more):
    rules = [sandstorm, "give=7", "points=6,4,2,-1"]
    return ds.simulate(["greedy", "random"] * 2, matches, seed=1, rules=rules, hands=2, **more)


def test_a_pickle_opens_whole_without_the_function():
    stored = gzip.decompress((DATA / "games-3.pickle.gz").read_bytes())
    expected = [(repr(game), all_about(game)) for game in samples()]
    for content in (stored, pickle.dumps(samples())):
        assert __name__.encode() not in content
        assert [(repr(game), all_about(game)) for game in pickle.loads(content)] == expected


def test_so_does_a_saved_run_which_then_resumes(tmp_path):
    run = shutil.copytree(DATA / "run-4-own", tmp_path / "run")
    assert ds.load(run).turns.equals(sample_run(4).turns)
    assert sample_run(12, out=run).hands.equals(sample_run(12).hands)


def test_a_run_resumes_with_the_same_table_from_any_source(daifugo):
    Path("house.py").write_text(HOUSE.format(2))
    assert daifugo(f"{RUN} {OWN} -n 8 --out run").status == 0
    Path("house.py").write_text(HOUSE.format("1 + len('x')"))
    assert daifugo(f"{RUN} {OWN} -n 16 --out run").status == 0
    Path("house.py").write_text(HOUSE.format(3))
    ran = daifugo(f"{RUN} {OWN} -n 24 --out run --trust-code")
    assert (ran.status, "before an edit" in ran.err, len(ds.load("run"))) == (2, True, 16)


@pytest.mark.parametrize("command", ["verify", "replay", "review --seat 0 --playouts 100"])
def test_a_record_needs_the_rule_again_and_as_it_was(daifugo, command):
    Path("house.py").write_text(HOUSE.format(2))
    assert daifugo(f"{RUN} {OWN} -n 1 --hands 1 --record a.jsonl").status == 0
    assert daifugo(f"{command} a.jsonl {OWN}").status == 0
    ran = daifugo(f"{command} a.jsonl")
    assert (ran.status, "Name it again" in ran.err) == (2, True)
    Path("house.py").write_text(HOUSE.format("1 "))
    ran = daifugo(f"{command} a.jsonl {OWN}")
    assert (ran.status, "has been edited" in ran.err) == (2, True)


def test_a_name_in_a_file_runs_nothing(daifugo):
    Path("house.py").write_text(HOUSE.format(2))
    record = ds.replay(["greedy"] * 4, seed=1).to_record() | {"rules": ["house.py:ambulance"]}
    Path("a.jsonl").write_text(json.dumps(record))
    manifest = shutil.copytree(DATA / "run-4-own", Path("run")) / "_manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"rules": record["rules"]}))
    for line in ("verify a.jsonl", "replay a.jsonl", "play --record a.jsonl", "report run"):
        assert daifugo(line).status == 2, line
    assert not Path("ran").exists()
