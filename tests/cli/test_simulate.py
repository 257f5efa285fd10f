import csv
import io
import json
import os
from pathlib import Path

import pytest

import daifugo_sim as ds

FOUR = "greedy random greedy random"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate greedy gredy greedy greedy", "Did you mean greedy?"),
        ("simulate greedy greedy", "3 to 6 strategies, not 2"),
        (f"simulate {FOUR} --rule jackback", "Did you mean jack-back?"),
        (f"simulate {FOUR} --seats any", "balanced, fixed"),
        (f"simulate {FOUR} -n 0", "matches must be from 1 to"),
        (f"simulate {FOUR} -n 1e16", "matches must be from 1 to 1,000,000,000,000,000"),
        (f"simulate {FOUR} --hands 1001", "hands must be from 1 to 1,000"),
        (f"simulate {FOUR} --threads 0", "threads must be from 1 to 1,024"),
        (f"simulate {FOUR} --seed -1", "seed must be from 0"),
        (f"simulate {FOUR} --seed {2**63}", "seed must be from 0"),
        (f"simulate {FOUR} --precision 0", "precision must be above 0"),
        (f"simulate {FOUR} --precision nan", "precision must be above 0"),
        (f"simulate {FOUR} --precision 1e-8", "years"),
        (f"simulate {FOUR} --record nowhere/r.jsonl --out run", "Cannot write to nowhere/r.jsonl"),
        (f"simulate {FOUR} --record .", "Cannot write records"),
        (f"simulate {FOUR} --record run/r.jsonl --out run", "outside run"),
        (f"simulate {FOUR} --plot a.jpg --out run", ".png, .svg or .pdf"),
        (f"simulate {FOUR} --plot nowhere/a.png", "Cannot write a plot"),
        ("compare greedy random --metric point", "Did you mean points?"),
        ("compare greedy random --margin 0", "margin must be above 0"),
        ("compare greedy random --precision 1e-8", "years"),
        ("tournament greedy", "2 to 32 strategies, not 1"),
        ("tournament" + " greedy" * 33, "2 to 32 strategies, not 33"),
        ("sweep greedy random", "3 to 6 strategies, not 2"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(daifugo, line, words):
    ran = daifugo(line)
    assert (ran.status, ran.out, os.listdir()) == (2, "", [])
    assert words in ran.err
    assert ran.err.count("\n") == 1


def test_csv_json_and_python_give_the_same_rows(daifugo):
    rows = ds.simulate(FOUR.split(), 1000, seed=1).summary().to_dict("records")
    line = f"simulate {FOUR} -n 1k --seed 1 --format"
    as_json, as_csv = daifugo(f"{line} json --threads=1"), daifugo(f"{line} csv --threads 2")
    terms = {"seed": 1, "rules": "standard", "version": ds.__version__}
    saved = [row | terms | {"command": f"daifugo {line} json"} for row in rows]
    assert (json.loads(as_json.out), as_json.err) == (saved, "")
    saved = [row | {"command": f"daifugo {line} csv"} for row in saved]
    as_text = [{name: str(value) for name, value in row.items()} for row in saved]
    assert list(csv.DictReader(io.StringIO(as_csv.out))) == as_text


def test_json_has_null_for_what_is_unknown(daifugo):
    ran = daifugo(f"sweep {FOUR} -n 4 --hands 1 --format json")
    assert {row["millionaire_stays"] for row in json.loads(ran.out)} == {None}


@pytest.fixture
def name():
    """A name that is a formula to a spreadsheet and markup to rich."""
    source = "import daifugo_sim as ds\nf = ds.strategy(lambda view, moves: moves[-1], jit=False)"
    Path("=[red]a+1.py").write_text(source)
    return "=[red]a+1.py:f"


def test_a_name_stays_text_in_a_table_and_a_spreadsheet(daifugo, name):
    line = f"simulate {name} greedy greedy greedy -n 1"
    assert name in daifugo(line).out
    assert f",'{name}," in daifugo(f"{line} --format csv").out
    assert json.loads(daifugo(f"{line} --format json").out)[0]["strategy"] == name


def test_tables_fit_80_columns(daifugo):
    long = "tips,weak_first=on,shape=on,eights=off,revolution=on,urgency=off"
    for line in [
        f"simulate {long} greedy greedy random -n 4k --out run",
        *(f"report run --by {by}" for by in ("player", "seat", "hand", "title")),
        f"compare {long} random",
        f"tournament {long} {FOUR} -n 2k",
        f"sweep {long} greedy greedy random -n 400",
    ]:
        ran = daifugo(f"{line}{' --seed 1' * (not line.startswith('report'))}")
        assert ran.status == 0
        assert max(map(len, ran.out.splitlines())) <= 80, ran.out


def test_a_narrow_terminal_cuts_no_number(daifugo, monkeypatch):
    line = f"simulate {FOUR} -n 100 --seed 1"
    wide = daifugo(line).out
    monkeypatch.setenv("COLUMNS", "30")
    assert daifugo(line).out.split() == wide.split()
