"""What users stored with 0.2.0 opens whole. That release wrote tests/data/1382d71: leave it be."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds
from tests.release import stored

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(DATA / "1382d71" / "stored", tmp_path, dirs_exist_ok=True)
    shutil.copy(DATA / "aca86c0" / "mine.py", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_each_file_reads_as_it_did_in_the_release():
    assert stored.read() == json.loads((DATA / "1382d71" / "stored.json").read_bytes())


def test_a_run_with_trained_weights_resumes():
    ds.simulate(stored.TRAINED, 16, hands=2, out="run")
    assert ds.load("run").hands.equals(ds.simulate(stored.TRAINED, 16, seed=26, hands=2).hands)


@pytest.mark.parametrize("table", stored.TABLES)
def test_an_export_resumes_with_the_columns_that_it_had(table):
    before = pd.read_parquet(table)
    ds.export(stored.LINEUP, 6, table=table, out=table, **stored.TERMS)
    after = pd.read_parquet(table)
    assert after["match"].max() == 5
    assert after[: len(before)].equals(before)
