"""Files on other systems. Windows is played by the errors that it is documented to raise."""

import contextlib
import csv
import errno
import io
import os
import shlex
import stat
import subprocess
import sys
from pathlib import Path

import click
import duckdb
import polars as pl
import pytest

import daifugo_sim as ds
from daifugo_sim import cli, files
from daifugo_sim.jit import cache
from daifugo_sim.storage.record_file import RecordFile

LINEUP = ["greedy", "random", "greedy", "random"]
PLAY = f"simulate {' '.join(LINEUP)} --seed 1"


def test_a_second_writer_of_a_record_file_is_refused(daifugo):
    with contextlib.closing(RecordFile("r.jsonl")) as first:
        ran = daifugo(f"{PLAY} -n 4 --record ./r.jsonl")
        first.add(b"the first's\n")
    assert (ran.status, Path("r.jsonl").read_bytes()) == (2, b"the first's\n")
    assert "Another run is writing to ./r.jsonl" in ran.err
    os.remove("r.jsonl")
    assert daifugo(f"{PLAY} -n 4 --record r.jsonl").status == 0


@pytest.mark.parametrize("by_the_release", [False, True])
def test_other_readers_see_each_match_of_a_mended_run_once(daifugo, by_the_release):
    daifugo(f"{PLAY} -n 4002 --out run")
    part = min(Path("run").glob("part-*"))
    part.rename(
        part.with_name(
            f"_damaged-{part.name}" if by_the_release else part.name[:-16] + "00000000.parquet"
        )
    )
    daifugo(f"{PLAY} -n 4002 --out run")
    assert len(list(Path("run").glob("_damaged-part-*"))) == 1
    rows = duckdb.sql("select match from 'run/*.parquet' order by match").fetchall()
    assert [match for (match,) in rows] == list(range(4002))
    assert pl.read_parquet("run/*.parquet")["match"].to_list() == list(range(4002))


def test_what_a_file_manager_leaves_does_not_fill_a_folder(daifugo):
    Path("run").mkdir()
    Path("run/.DS_Store").write_bytes(b"Bud1")
    assert daifugo(f"{PLAY} -n 4 --out run").status == 0
    assert len(ds.load("run")) == 4


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    ds.simulate(LINEUP, 4, seed=1, out="~/run", record=Path("~/r.jsonl")).plot("~/a.svg")
    written = sorted(path.name for path in home.glob("[!.]*"))  # matplotlib may add hidden folders
    assert (os.listdir(), written) == (["home"], ["a.svg", "r.jsonl", "run"])
    assert len(ds.load("~/run")) == ds.verify("~/r.jsonl").checked == 4


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot sync a folder")
def test_a_runs_folder_is_synced_after_its_last_rename(tmp_path, monkeypatch):
    synced = {}

    def note(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            synced[os.fstat(descriptor).st_ino] = sorted(os.listdir(descriptor))

    monkeypatch.setattr(os, "fsync", note)
    ds.simulate(LINEUP, 6, seed=1, out=tmp_path / "run")
    assert synced[tmp_path.stat().st_ino] == ["run"]
    assert {*synced[(tmp_path / "run").stat().st_ino]} >= {*os.listdir(tmp_path / "run")}


@pytest.mark.parametrize(("refusals", "status"), [(3, 0), (99, 1)])
def test_a_manifest_that_a_reader_has_open_is_waited_for(daifugo, monkeypatch, refusals, status):
    daifugo(f"{PLAY} -n 4 --out run")
    replace, left = os.replace, list(range(refusals))

    def as_on_windows(source, target):
        if Path(target).name == "_manifest.json" and left and left.pop() >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(files, "_PAUSES", [0] * 8)
    ran = daifugo(f"{PLAY} -n 8 --out run")
    assert (ran.status, len(ds.load("run"))) == (status, 4 if status else 8)
    assert ("close any program that has _manifest.json open" in ran.err) == bool(status)


def test_a_closed_pipe_on_windows_is_no_error(monkeypatch, capsys):
    def closed(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as windows:
        windows.setattr(click, "echo", closed)
        windows.setattr(sys, "stdout", sys.stdout)  # to be put back
        assert cli.run(["moves", "--hand", "3c"]) == 0
    assert capsys.readouterr().err == ""


def test_line_endings_leave_the_sources_as_they_are(monkeypatch):
    read = Path.read_bytes
    before = cache._read_sources()

    def as_on_windows(file):
        return read(file).replace(b"\n", b"\r\n") if file.suffix == ".py" else read(file)

    monkeypatch.setattr(Path, "read_bytes", as_on_windows)
    assert cache._read_sources() == before


@pytest.mark.parametrize("encoding", ["cp1252", "cp932"])
def test_csv_is_utf_8_whatever_the_console(daifugo, monkeypatch, encoding):
    Path("m.py").write_text("import daifugo_sim as ds\n太郎 = 花子 = ds.greedy", "utf-8")
    console = io.TextIOWrapper(io.BytesIO(), encoding, "replace")
    with monkeypatch.context() as windows:
        windows.setattr(sys, "stdout", console)
        ran = daifugo("simulate m.py:太郎 m.py:花子 greedy greedy -n 4 --seed 1 --format csv")
    names = [line.split(",")[1] for line in console.buffer.getvalue().decode().splitlines()]
    assert (names[1:3], ran.err) == (["m.py:太郎", "m.py:花子"], "")


@pytest.mark.skipif(sys.platform == "win32", reason="its files cannot have such names")
def test_a_control_character_in_a_name_stays_text(daifugo):
    file = "a\r=1\x1b[2J\n'.py"
    Path(file).write_text("from daifugo_sim import greedy\ndef lazy(view, moves):\n    return 0")
    ran = daifugo(shlex.join(["simulate", f"{file}:greedy", *LINEUP[1:], "-n4", "--format=csv"]))
    assert list(csv.reader(io.StringIO(ran.out)))[1][1] == r"a\r=1\x1b[2J\n'.py:greedy"
    ran = daifugo(shlex.join(["simulate", f"{file}:lazy", *LINEUP[1:], "--seed=1"]))
    assert ran.err.replace("\n", "").isprintable()
    pasted = ran.err.splitlines()[-1].replace("daifugo replay", "printf '%s\\0'")
    assert (
        subprocess.check_output(["bash", "-c", pasted]).split(b"\0")[0].decode() == f"{file}:lazy"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it has no flock")
@pytest.mark.filterwarnings("ignore:flock not supported")
@pytest.mark.parametrize(("flag", "lock"), [("--out", "run/_lock"), ("--record", ".run.lock")])
def test_with_no_flock_a_lock_from_another_node_is_named(daifugo, monkeypatch, flag, lock):
    def no_flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", no_flock)
    line = f"{PLAY} -n 4 {flag} run"
    assert daifugo(line).status == 0
    Path(lock).write_text("4242\nnode17\n")
    ran = daifugo(line)
    assert (ran.status, "process 4242 on node17" in ran.err) == (2, True)
    os.remove(ran.err.partition("delete ")[2].partition(". If")[0])
    assert (daifugo(line).status, os.path.exists(lock)) == (0, False)
