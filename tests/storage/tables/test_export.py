"""An exported table is a saved run, with the same faults and refusals."""

import errno
import io
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

import daifugo_sim as ds
from daifugo_sim.storage.runs.writer import RunWriter

EXPORT = "export greedy random greedy random --seed 1 --hands 2 --out rows"
LINEUP = ["greedy", "random"] * 2
DATA = Path(__file__).parents[2] / "data"


def turns_of(matches):
    return ds.simulate(LINEUP, matches, seed=1, hands=2, seats="shuffled").turns


def files():
    return {file.name: file.read_bytes() for file in Path("rows").glob("[_p][ma]*")}


def cells(column):
    values = column.astype(object).where(column.notna(), None)
    return [each.tolist() if hasattr(each, "tolist") else each for each in values]


def assert_all_read_alike(with_fastparquet=True):
    rows = pd.read_parquet("rows")
    for other in (pl.read_parquet("rows/*.parquet"), duckdb.sql("from 'rows/*.parquet'").pl()):
        assert other.columns == list(rows.columns)
        assert [name for name in rows if other[name].to_list() != cells(rows[name])] == []
    if with_fastparquet:
        other = pytest.importorskip("fastparquet").ParquetFile("rows").to_pandas()
        assert [name for name in rows if cells(other[name]) != cells(rows[name])] == []
        numbers = rows.select_dtypes(["number", "bool"])
        assert other[numbers.columns].dtypes.equals(numbers.dtypes)


@pytest.mark.parametrize("table", ["deals", "turns", "decisions"])
def test_four_libraries_read_the_same_rows(daifugo, table):
    ran = daifugo(f"{EXPORT} --table {table} -n 50")
    assert ran.out.endswith(f"The {table} are in {Path('rows', '*.parquet')}\n")
    assert_all_read_alike()


def test_and_those_of_a_saved_run(daifugo):
    daifugo(f"{EXPORT.replace('export', 'simulate')} -n 3002")
    assert_all_read_alike()


def test_no_two_matches_share_a_deal_and_the_seats_vary(daifugo):
    daifugo(
        "export greedy greedy greedy greedy --table deals --seed 1 --hands 1 -n 2400 --out rows"
    )
    rows = pd.read_parquet("rows")
    assert (rows["dealt"].nunique(), rows["block"].nunique()) == (4 * 2400, 2400)
    orders = rows.pivot(index="match", columns="player", values="seat").value_counts()
    assert (len(orders), orders.min() > 50) == (24, True)


@pytest.mark.parametrize("table", ["deals", "turns", "decisions"])
def test_matches_that_share_their_deals_share_a_block(daifugo, table):
    daifugo(f"{EXPORT} --table {table} --seats balanced -n 6")
    daifugo(f"{EXPORT} --table {table} -n 10")
    assert pd.read_parquet("rows").eval("block == match // 4").all()
    assert (
        "seats balanced, not shuffled" in daifugo(f"{EXPORT} --table {table} --seats shuffled").err
    )


def test_it_resumes_extends_and_reports(daifugo):
    daifugo(f"{EXPORT} --table turns -n 30")
    ran = daifugo(f"{EXPORT} --table turns -n 201 --format csv")
    assert "Resuming rows" in ran.err
    assert pd.read_parquet("rows").equals(turns_of(201))
    simulate = f"simulate {' '.join(LINEUP)} --seed 1 --hands 2 --seats shuffled -n 201"
    for line in (simulate, "report rows"):
        texts = ran.out, daifugo(f"{line} --format csv").out
        exported, other = (pd.read_csv(io.StringIO(each), dtype=str) for each in texts)
        assert exported.drop(columns="command").equals(other.drop(columns="command"))


def test_a_damaged_part_is_named_and_played_again(daifugo):
    daifugo(f"{EXPORT} --table turns -n 100")
    part = sorted(Path("rows").glob("part-*"))[1]
    part.write_bytes(part.read_bytes()[:-9])
    assert "The export command that made it" in " ".join(daifugo("report rows").out.split())
    assert part.name in daifugo(f"{EXPORT} --table turns -n 100").err
    assert pd.read_parquet("rows").equals(turns_of(100))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            f"{EXPORT} --table deals",
            "the table of turns, where this would write the table of deals",
        ),
        (EXPORT.replace("export", "simulate"), "turns, where this would write no table"),
        (f"{EXPORT} --table turns --seed 2", "seed 1, not 2"),
        (f"{EXPORT} --table turn", "Did you mean turns?"),
        (f"{EXPORT} --table turns --record rows/r.jsonl", "Put the records outside"),
        (f"{EXPORT} --table turns --out .", "holds other files"),
        (EXPORT, "Missing option '--table'"),
    ],
)
def test_what_is_there_is_never_lost(daifugo, command, words):
    daifugo(f"{EXPORT} --table turns -n 8")
    before, ran = files(), daifugo(f"{command} -n 8")
    assert (ran.status, files()) == (2, before)
    assert words in ran.err


@pytest.mark.parametrize(
    ("fault", "status"), [(OSError(errno.ENOSPC, "No space left"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_run_that_is_stopped_leaves_whole_parts_and_carries_on(
    daifugo, monkeypatch, fault, status
):
    replace, add = Path.replace, RunWriter.add

    def fail_after_two(action):
        def act(*arguments):
            if len([*Path("rows").glob("part-*")]) == 2:
                raise fault
            return action(*arguments)

        return act

    with monkeypatch.context() as failing:
        target = (Path, "replace", replace) if status == 1 else (RunWriter, "add", add)
        failing.setattr(*target[:2], fail_after_two(target[2]))
        assert daifugo(f"{EXPORT} --table turns -n 300").status == status
    assert ds.load("rows").partial
    assert pd.read_parquet("rows").equals(turns_of(len(ds.load("rows"))))
    assert daifugo(f"{EXPORT} --table turns -n 300").status == 0
    assert pd.read_parquet("rows").equals(turns_of(300))


def test_it_takes_a_precision_and_a_record(daifugo):
    daifugo(f"{EXPORT} --table turns --precision 0.05 --record r.jsonl")
    played = len(ds.simulate(LINEUP, seed=1, hands=2, seats="shuffled", precision=0.05))
    assert pd.read_parquet("rows")["match"].nunique() == ds.verify("r.jsonl").checked == played


@pytest.mark.parametrize("table", ["deals", "turns", "decisions"])
def test_format_3_opens_whole_and_resumes(daifugo, table):
    shutil.copytree(DATA / f"run-3-{table}", "rows")
    assert ds.load("rows").hands.equals(ds.simulate(LINEUP, 4, seed=1, hands=2).hands)
    assert daifugo(f"{EXPORT} --table {table} -n 8").status == 0
    ds.export(LINEUP, 8, table=table, out="fresh", seed=1, hands=2, seats="balanced")
    fresh = pd.read_parquet("fresh").drop(columns="held" if table == "deals" else "block")
    pd.testing.assert_frame_equal(pd.read_parquet("rows"), fresh)
    assert_all_read_alike(with_fastparquet=False)  # which misreads the old part
