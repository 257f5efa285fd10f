"""Runs that start from chosen cards or a chosen title."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import daifugo_sim as ds
from tests.external.common import mock

HAND = "3c 3d 4h 5s 6s 7s 8d 9c Tc Jd Qh Ks 2h"
ELEVEN = " ".join(HAND.split()[:11])
SAMPLE = Path(__file__).parents[1] / "data" / "run-2-started"
PLAIN = ds.strategy(jit=False)(lambda view, moves: moves[-1])
BATCHED = ds.strategy(batch=True)(lambda batch: batch.actions.max(axis=1))


def firsts(lineup, matches, **terms):
    deals = ds.simulate(lineup, matches, seed=1, **terms).deals
    return deals[deals["hand"] == 1]


@pytest.mark.parametrize(
    ("lineup", "rules", "dealt", "title"),
    [
        (["greedy", "random"] * 2, None, HAND, None),
        (["tips", *["greedy"] * 3], None, f"{HAND} JK", "rich"),
        ([PLAIN, "greedy", "random"], "jokers=2", "JK JK ...", "Beggar"),
        ([BATCHED, *["greedy"] * 5], "tycoon", "2s JK …", "commoner"),
        (["greedy"] * 5, "uecda", ELEVEN, 0),
        (["greedy"] * 5, "uecda", ELEVEN[3:], "4"),
        (["greedy"] * 4, "no-exchange+fallen-millionaire", None, "millionaire"),
    ],
)
def test_every_way_to_see_a_match_has_the_start(tmp_path, lineup, rules, dealt, title):
    terms = {"seed": 1, "rules": rules, "hands": 2, "dealt": dealt, "title": title}
    results = ds.simulate(lineup, 30, record=tmp_path / "r", **terms)
    assert ds.verify(tmp_path / "r").checked == 30
    assert ds.verify(tmp_path / "r")
    own = results.deals.query("hand == 1 and player == 0")
    cards = ds.parse_cards((dealt or "").strip(".…"))
    assert (own["dealt"] & cards == cards).all()
    assert (own["dealt"].nunique() == 1) == bool(dealt and dealt[-1] not in ".…")
    names = {None: None, 0: "Millionaire", "4": "Beggar"}
    due = names[title] if title in names else title.capitalize()
    assert own["last_title"].isna().all() if due is None else (own["last_title"] == due).all()
    records = list(ds.read_records(tmp_path / "r"))
    for match in (0, 17):
        assert ds.replay(lineup, match=match, **terms).to_record() == records[match]
        moves = results.turns.query(f"match == {match}")["move"]
        turns = [move for hand in records[match]["hands"] for _, move in hand["turns"]]
        assert list(ds.format_move(moves)) == turns


def test_the_rest_is_as_in_any_deal_that_has_those_cards():
    """Ordinary deals in which player 0 happens to hold both are the measure."""
    lineup, both = ["greedy"] * 4, ds.parse_cards("2s JK")
    usual = firsts(lineup, 200_000, hands=1, seats="fixed")["dealt"].to_numpy().reshape(-1, 4)
    chosen = firsts(lineup, 30_000, hands=1, seats="fixed", dealt="2s JK ...")["dealt"]
    shares, sizes = [], []
    for hands in (usual[usual[:, 0] & both == both], chosen.to_numpy().reshape(-1, 4)):
        shares.append((hands[..., None] >> np.arange(53) & 1).mean(axis=0))
        sizes.append(shares[-1].sum(axis=1))
    assert shares[1] == pytest.approx(shares[0], abs=0.02)
    assert sizes[1] == pytest.approx(sizes[0], abs=0.013)
    assert sizes[1][0] - 13 == pytest.approx(91 / (91 + 3 * 78), abs=0.008)  # pairs of 14, of 13


def test_the_others_titles_are_drawn():
    rows = firsts(["greedy"] * 6, 6000, hands=1, title="commoner", seats="fixed")
    shares = pd.crosstab(rows["player"], rows["last_title"], normalize="index").to_numpy()
    assert shares[1:] == pytest.approx(np.full((5, 5), 0.2), abs=0.02)


def test_later_hands_have_the_seeds_deals():
    usual, chosen = (
        ds.simulate(["greedy"] * 4, 8, seed=1, dealt=each).deals.query("hand > 1")["dealt"]
        for each in (None, HAND)
    )
    assert usual.equals(chosen)


def test_a_program_gets_the_start_too(tmp_path):
    terms = {"rules": "uecda", "hands": 2, "dealt": ELEVEN, "title": "rich", "seed": 1}
    results = ds.simulate([mock(), *["greedy"] * 4], 2, record=tmp_path / "r", **terms)
    assert results.programs[["illegal_plays", "illegal_gifts"]].to_numpy().tolist() == [[0, 0]]
    for record in ds.read_records(tmp_path / "r"):
        seat = record["players"].index(mock())
        assert (record["hands"][0]["deal"][seat], record["titles"][seat]) == (ELEVEN, 1)


def test_the_sample_opens_whole_and_resumes_only_with_its_start(tmp_path):
    """Never write tests/data/run-2-started again."""
    folder, lineup = shutil.copytree(SAMPLE, tmp_path / "run"), ["greedy", "random"] * 2
    terms = {"hands": 2, "dealt": "2s JK ...", "title": "poor"}
    assert ds.load(folder).deals.equals(ds.simulate(lineup, 10, seed=7, **terms).deals)
    assert "player 0 is Poor and is dealt 2s JK and others" in repr(ds.load(folder))
    with pytest.raises(ds.InputError, match=r"JK \.\.\., not any cards; title poor, not none"):
        ds.simulate(lineup, 20, hands=2, out=folder)
    ds.simulate(lineup, 20, out=folder, **terms)
    assert ds.load(folder).hands.equals(ds.simulate(lineup, 20, seed=7, **terms).hands)
    assert json.loads((folder / "_manifest.json").read_text())["format"] == 2


def test_a_failure_is_seen_again_with_the_start(daifugo, tmp_path):
    (tmp_path / "bad.py").write_text(
        "import daifugo_sim as ds\nf = ds.strategy(jit=False)(lambda view, moves: 1 / 0)"
    )
    ran = daifugo("simulate bad.py:f greedy greedy --dealt 'JK ...' --title 2 --seed 1")
    again = daifugo(ran.err.rpartition("daifugo ")[2])
    assert (again.status, again.err) == (1, ran.err)
    assert '--dealt "JK ..." --title beggar' in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--dealt '2s JK'", '13 or 14 cards, not 2. End them with "..."'),
        ("--dealt ''", "not 0"),
        (f"--dealt '{HAND} 2s JK ...'", "not 15"),
        ("--dealt '2s 2s ...'", "twice"),
        ("--dealt 'JK JK ...'", "jokers=2"),
        ("--title commoner", "Unknown title for 4 players"),
        ("--title 4", "from 0 to 3"),
        (f"greedy --rule uecda --title 0 --dealt '{ELEVEN[3:]}'", "11 cards, not 10"),
    ],
)
def test_bad_input(daifugo, arguments, words):
    ran = daifugo(f"simulate greedy greedy greedy greedy {arguments}")
    assert (ran.status, ran.out, words in ran.err) == (2, "", True)


def test_the_jokers_worth_is_not_reported_where_the_start_would_skew_it():
    results = ds.simulate(["greedy"] * 4, 40, seed=1, dealt="JK ...", title="B")
    assert "player 0 is Beggar" in repr(results)
    assert not ds.report(results, "game")["measure"].str.contains("joker").any()


def test_one_chosen_joker_of_two_means_at_least_one():
    rows = firsts(["greedy"] * 4, 40_000, hands=1, seats="fixed", rules="jokers=2", dealt="JK ...")
    own, sizes = rows.query("player == 0")["dealt"], np.array([13, 14])
    both = sizes * (sizes - 1) / (54 * 53)
    some = 2 * sizes / 54 - both
    assert (ds.count_rank(own, 13) == 2).mean() == pytest.approx(both.sum() / some.sum(), abs=0.005)
    assert (ds.size(own) == 14).mean() == pytest.approx(some[1] / some.sum(), abs=0.008)
