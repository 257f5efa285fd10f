"""Format 1. Never write tests/data/run-1 again: it stands for the runs that users have kept."""

import functools
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds

DATA = Path(__file__).parents[2] / "data"
SAMPLE = DATA / "run-1"
TABLES = json.loads((DATA / "run-1-tables.json").read_text())


@pytest.fixture
def manifest(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "run") / "_manifest.json"


@pytest.mark.parametrize("by", ["player", "seat", "hand", "title", "game"])
def test_the_sample_opens_whole_with_the_same_tables(by):
    table, expected = ds.report(SAMPLE, by), pd.DataFrame(**TABLES[by])
    assert table.notes == ["42 matches, seed 7, jack-back rules, 3 hands."]
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False)


def test_new_runs_have_the_samples_columns_and_keys(tmp_path):
    ds.simulate(["greedy"] * 4, 4, seed=1, hands=3, out=tmp_path)
    rows = pd.read_parquet(tmp_path)
    assert rows.pop("block").tolist() == [0] * 4
    assert rows.dtypes.equals(pd.read_parquet(SAMPLE).dtypes)
    new, old = (json.loads((each / "_manifest.json").read_text()) for each in (tmp_path, SAMPLE))
    assert (new["format"], new.keys()) == (4, old.keys())


def test_the_wide_rows_say_what_the_long_ones_do():
    wide, results = pd.read_parquet(SAMPLE).to_dict("records"), ds.load(SAMPLE)
    for row in results.matches.to_dict("records"):
        for name in ("seat", "win", "points"):
            assert wide[row["match"]][f"p{row['player']}_{name}"] == row[name]
    for row in results.hands.to_dict("records"):
        match, hand = wide[row["match"]], f"h{row['hand']}"
        assert match[f"{hand}_p{row['player']}_title"] == 3 - row["points"]
        for name in ("turns", "revolutions", "eight_stops"):
            assert match[f"{hand}_{name}"] == row[name]
        for name in ("dealt_joker", "held_joker"):
            assert (match[f"{hand}_{name}"] == row["player"]) == row[name]


def test_a_match_takes_under_40_bytes(tmp_path):
    ds.simulate(["greedy", "random"] * 2, 30_000, seed=1, out=tmp_path, keep=False)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 40 * 30_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_an_editor_has_saved_again(manifest, encoding):
    text = json.dumps(json.loads(manifest.read_text()), indent="\t", sort_keys=True)
    manifest.write_text(text, encoding, newline="\r\n")
    assert repr(ds.load(manifest.parent)) == repr(ds.load(SAMPLE))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"finished": 42\n}', '"fini', "it is cut off"),
        ("daifugo-sim run", "iceberg", "not a daifugo-sim manifest"),
        ('"format": 1', '"format": 5', "format 5, and this version reads up to 4. Upgrade"),
        ('"seed": 7', '"seed": null', "seed must be a whole number"),
        ('"seed": 7', '"seed": 8', "If _manifest.json was edited, undo that"),
        ('"hands": 3,', "", "it lacks 'hands'"),
        ('"name": "greedy"', '"name": null', "a player's name cannot be null"),
    ],
)
def test_a_bad_manifest(daifugo, manifest, old, new, words):
    manifest.write_text(manifest.read_text().replace(old, new))
    ran = daifugo("report run")
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err


def test_paths_that_are_no_saved_run(daifugo, manifest):
    assert "nowhere does not exist" in daifugo("report nowhere").err
    assert "it has no _manifest.json" in daifugo("report .").err
    assert "it is not a folder" in daifugo("report run/_manifest.json").err


def test_format_2_opens_whole_and_resumes(tmp_path):
    """Never write tests/data/run-2 again either."""
    folder = shutil.copytree(DATA / "run-2", tmp_path / "run")
    terms = {"players": ["greedy", "random"] * 2 + ["greedy"], "rules": "japanese", "hands": 2}
    assert ds.load(folder).hands.equals(ds.simulate(matches=12, seed=7, **terms).hands)
    ds.simulate(matches=33, out=folder, **terms)
    results, wide = ds.simulate(matches=33, seed=7, **terms), pd.read_parquet(folder)
    assert ds.load(folder).hands.equals(results.hands)
    assert json.loads((folder / "_manifest.json").read_text())["format"] == 2
    for row in results.hands.to_dict("records"):
        place, prefix = 4 - row["points"], f"h{row['hand']}_p{row['player']}"
        saved = [wide[f"{prefix}_{name}"][row["match"]] for name in ("title", "held_joker")]
        assert saved == [place, row["held_joker"]]
    with pytest.raises(ds.InputError, match=r"rules japanese\+players=5, not japanese\b"):
        ds.simulate(["greedy", "random"] * 2, rules="japanese", hands=2, out=folder)


@pytest.mark.parametrize("name", ["run-4", "run-4-turns"])
def test_format_4_opens_whole_and_resumes(tmp_path, name):
    """Nor these."""
    folder, lineup = shutil.copytree(DATA / name, tmp_path / "run"), ["greedy", "random"] * 2
    terms = {"hands": 2, "seats": "shuffled"}
    assert ds.load(folder).turns.equals(ds.simulate(lineup, 4, seed=1, **terms).turns)
    resume = ds.simulate if name == "run-4" else functools.partial(ds.export, table="turns")
    resume(lineup, 8, out=folder, **terms)
    assert pd.read_parquet(folder)["block"].unique().tolist() == [*range(8)]
