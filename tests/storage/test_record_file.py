import json
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.players.strategy import redefined
from tests.env.tables import OTHERS

SIMULATE = "simulate greedy random greedy random --seed 1 --rule suit-lock --record r.jsonl"


def test_records_are_legal_and_tell_the_same_matches_as_the_table(daifugo):
    recorded = daifugo(f"{SIMULATE} -n 23")
    assert recorded.out == daifugo(f"{SIMULATE.removesuffix(' --record r.jsonl')} -n 23").out
    assert daifugo("verify r.jsonl").status == 0
    records = [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]
    rows = ds.simulate(["greedy", "random"] * 2, 23, seed=1, rules="suit-lock").matches
    by_seat = rows.sort_values(["match", "seat"]).groupby("match")
    assert [record["match"] for record in records] == list(range(23))
    assert [record["points"] for record in records] == by_seat["points"].agg(list).tolist()
    assert [record["players"] for record in records] == [list(s) for _, s in by_seat["strategy"]]


def test_the_same_run_mends_a_cut_off_file_and_never_shortens_one(daifugo):
    daifugo(f"{SIMULATE} -n 20")
    whole = Path("r.jsonl").read_bytes()
    Path("r.jsonl").write_bytes(whole[: len(whole) // 2 - 7])
    assert daifugo(f"{SIMULATE} -n 20").status == 0
    assert "already held more matches" in daifugo(f"{SIMULATE} -n 5").err
    assert Path("r.jsonl").read_bytes() == whole


@pytest.mark.parametrize("content", ["my notes\n", '{"format": 1, "seed": 2}\n'])
def test_other_results_are_never_replaced(daifugo, content):
    Path("r.jsonl").write_text(content)
    ran = daifugo(SIMULATE)
    assert (ran.status, ran.out) == (2, "")
    assert "r.jsonl holds other results" in ran.err
    assert Path("r.jsonl").read_text() == content


def test_a_saved_run_can_be_given_records_later(daifugo):
    daifugo(f"{SIMULATE} -n 30")
    expected = Path("r.jsonl").read_bytes()
    Path("r.jsonl").unlink()
    daifugo(f"{SIMULATE.removesuffix(' --record r.jsonl')} -n 10 --out run")
    daifugo(f"{SIMULATE} -n 30 --out run")
    assert Path("r.jsonl").read_bytes() == expected
    assert len(ds.load("run")) == 30


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk(daifugo):
    Path("r.jsonl").symlink_to("/dev/full")
    ran = daifugo(SIMULATE)
    assert ran.status == 1
    assert "Cannot write records to r.jsonl: No space left on device" in ran.err


@pytest.mark.parametrize("table", ["standard", "no-exchange", *OTHERS])
def test_each_line_is_the_record_of_its_game(table, tmp_path):
    odd = ds.strategy(jit=False)(lambda view, moves: moves[0])  # under uecda it passes to a draw
    odd = redefined(odd, typed_name='{0}"é')
    lineup = ["random", odd, "greedy", odd, odd, "random"][: ds.Game(rules=table).rules.players]
    ds.simulate(lineup, 4, seed=9, rules=table, hands=3, record=tmp_path / "r")
    games = [ds.replay(lineup, seed=9, match=n, rules=table, hands=3) for n in range(4)]
    assert (tmp_path / "r").read_text() == "".join(f"{json.dumps(g.to_record())}\n" for g in games)
