"""A resume plays some of the saved matches again, and so sees what no hash can."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.core.match.deciding import GREEDY
from daifugo_sim.players.definition import IN_THE_ENGINE
from daifugo_sim.run.pools import Pool
from daifugo_sim.storage.runs import sample, writer
from daifugo_sim.storage.runs.folder import SavedRun

SAVE = "simulate mine.py:mine greedy greedy greedy --seed 1 --hands 1 --out run"
MINE = """
import functools, os, time
import daifugo_sim as ds
{}
@ds.strategy(jit=False)
def mine(view, moves):
    return moves[int(place()) % len(moves)]
"""
UNSEEN = {
    "a file": "@functools.cache\ndef place():\n    return open('place.txt').read()",
    "a variable": "def get(name):\n    return os.environ[name]\nplace = lambda: get('PLACE')",
}


def contents():
    return {file.name: file.read_bytes() for file in Path("run").iterdir()}


@pytest.mark.parametrize("way", UNSEEN)
def test_a_change_that_no_hash_sees_is_refused(daifugo, monkeypatch, way):
    def save(place, flags):
        Path("place.txt").write_text(str(place))
        monkeypatch.setenv("PLACE", str(place))
        return daifugo(f"{SAVE} {flags}")

    Path("mine.py").write_text(MINE.format(UNSEEN[way]))
    assert save(0, "-n 40").status == 0
    before = contents()
    for flags in ("-n 40", "-n 80", "-n 80 --trust-code"):
        ran = save(-1, flags)
        assert (ran.status, ran.out, contents()) == (2, "", before)
        assert "ends otherwise now than it did in run" in ran.err
    assert save(0, "-n 80").out == daifugo(f"{SAVE}-anew -n 80").out


@pytest.mark.parametrize("place", ["os.urandom(1)[0]", "time.perf_counter_ns() // 7"])
@pytest.mark.filterwarnings("ignore:.*generator of its own")
def test_the_users_word_resumes_a_player_that_no_seed_fixes(daifugo, place):
    Path("mine.py").write_text(MINE.format(f"place = lambda: {place}"))
    daifugo(f"{SAVE} -n 40")
    assert "if no seed fixes its play, add --trust-code" in daifugo(f"{SAVE} -n 80").err
    assert daifugo(f"{SAVE} -n 80 --trust-code").status == 0
    assert len(ds.load("run")) == 80


@ds.strategy(batch=True)
def by_its_company(batch):
    """As a network's rounding may, but in every batch."""
    return batch.actions[np.arange(len(batch)), len(batch) % (batch.actions >= 0).sum(axis=1)]


@pytest.mark.parametrize(
    "terms",
    [{}, {"precision": 1e-3}, {"hands": 9, "record": os.devnull}],
    ids=["plain", "cut at looks", "logged"],
)
def test_batches_are_played_again_as_they_were(tmp_path, terms):
    lineup, hands = [by_its_company, "greedy", "greedy", "greedy"], terms.get("hands", 1)
    ds.simulate(lineup, 1002, seed=1, out=tmp_path, **{"hands": hands} | terms)
    for matches in (1030, 1100):
        assert len(ds.simulate(lineup, matches, out=tmp_path, hands=hands)) == matches


def test_a_built_in_is_known_by_its_play(daifugo, monkeypatch):
    line = "simulate tips greedy greedy greedy --seed 1 --out run"
    daifugo(f"{line} -n 40")
    assert json.loads(Path("run/_manifest.json").read_text())["players"][0]["code"] == "tips"
    assert daifugo(f"{line} -n 80").status == 0
    monkeypatch.setitem(IN_THE_ENGINE, "tips", GREEDY)  # as if an upgrade had changed it
    assert "ends otherwise now" in daifugo(f"{line} -n 120").err


@pytest.mark.parametrize(("matches", "part", "wanted"), [(40, 8, 40), (10_000, 100, 800)])
def test_the_sample_grows_with_the_root_and_reaches_both_ends(
    tmp_path, monkeypatch, matches, part, wanted
):
    monkeypatch.setattr(Pool, "chunk_hands", part)
    monkeypatch.setattr(writer, "_PART_HANDS", part)
    ds.simulate(["greedy"] * 4, matches, seed=1, hands=1, out=tmp_path)
    spans = list(sample._spans(SavedRun(tmp_path), 1))
    assert wanted <= sum(len(each.seatings) for each in spans) <= 1.1 * wanted
    assert spans[0].first < 0.1 * matches < 0.7 * matches < spans[-1].stop
