"""Real processes, stopped by real signals."""

import contextlib
import json
import os
import pty
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds

PLAYERS = ["greedy", "random", "greedy", "random"]
SIMULATE = f"simulate {' '.join(PLAYERS)} --seed 1 --threads 1"

# The command itself, but with small parts, so that a kill is likely to land on a write.
PROGRAM = """
import signal
from daifugo_sim import cli
from daifugo_sim.run import pools
from daifugo_sim.storage.runs import writer
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
pools.Pool.chunk_hands = writer._PART_HANDS = 1000
cli.main()
"""


@contextlib.contextmanager
def started(line, stderr=subprocess.PIPE):
    command = [sys.executable, "-c", PROGRAM, *line.split()]
    environment = os.environ | {"PYTHONPATH": str(Path(ds.__file__).parents[1]), "TERM": "xterm"}
    pipes = {"stdout": subprocess.PIPE, "stderr": stderr, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_parts(process, count):
    while len(list(Path("run").glob("part-*"))) < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "sigterm"])
def test_a_signal_prints_and_saves_what_was_finished(daifugo, number):
    with started(f"{SIMULATE} -n 1e9 --out run --record r.jsonl") as process:
        wait_for_parts(process, 1)
        process.send_signal(number)
        out, err = process.communicate(timeout=30)
    saved = len(ds.load("run"))
    assert process.returncode == 130
    assert "Traceback" not in err
    assert f"PARTIAL: {saved:,} matches" in out
    assert out.replace("PARTIAL: ", "") == daifugo(f"{SIMULATE} -n {saved}").out
    records = Path("r.jsonl").read_text().splitlines()
    assert [json.loads(line)["match"] for line in records] == list(range(saved))


def test_a_run_that_is_going_can_be_read_but_not_joined(daifugo):
    with started(f"{SIMULATE} -n 1e9 --out run") as process:
        wait_for_parts(process, 2)
        second, report = daifugo(f"{SIMULATE} --out run"), daifugo("report run --format json")
    assert second.status == 2
    assert "Another run is writing to run" in second.err
    assert "unfinished, or still going" in report.err
    assert json.loads(report.out)[0]["partial"] is True


def test_kills_at_random_moments_change_nothing(daifugo):
    moments = random.Random(1)
    for _ in range(3):
        with started(f"{SIMULATE} -n 1e9 --out run") as process:
            wait_for_parts(process, len(list(Path("run").glob("part-*"))) + 1)
            time.sleep(moments.uniform(0, 0.05))
        assert "Damaged" not in repr(ds.load("run"))
    matches = len(ds.load("run")) + 1001
    resumed = daifugo(f"{SIMULATE} -n {matches} --out run")
    assert resumed.out == daifugo(f"{SIMULATE} -n {matches} --out unbroken").out
    assert pd.read_parquet("run").equals(pd.read_parquet("unbroken"))


@pytest.mark.parametrize("options", ["-n 4", "-n 1e9 --record /dev/stdout"])
def test_a_reader_that_leaves_ends_it_quietly(daifugo, options):
    with started(f"{SIMULATE} {options}") as process:
        process.stdout.close()
        complaints = [line for line in process.stderr if not line.startswith("Compiling")]
        assert (process.wait(), complaints) == (0, [])


def test_a_terminal_gets_a_progress_bar(daifugo):
    screen, terminal = pty.openpty()
    with started(f"{SIMULATE} -n 1e9", stderr=terminal), open(screen, "rb", buffering=0) as shown:
        os.close(terminal)
        seen = b""
        while b"left" not in seen:
            seen += shown.read(1000)
    assert b"of 1,000,000,000 matches" in seen
    assert b"/s" in seen


@pytest.mark.parametrize(
    "ask",
    [
        lambda player: ds.simulate([player, *PLAYERS[1:]], 10**6, seed=1),
        lambda player: ds.compare(player, "random", precision=0.001, seed=1),
        lambda player: ds.tournament([player, "greedy"], seed=1),
        lambda player: ds.sweep([player, *PLAYERS[1:]], seed=1, hands=1),
        lambda player: ds.tune(player, matches=4, hands=1, generations=999, seed=1),
    ],
    ids=["simulate", "compare", "tournament", "sweep", "tune"],
)
def test_in_python_the_partial_answer_rides_on_the_interrupt(ask):
    calls = iter(range(3000))

    @ds.strategy(jit=False)
    def impatient(view, moves, unused=1.0):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return moves[-1]

    with pytest.raises(ds.Interrupted) as caught:
        ask(impatient)
    assert caught.value.results.partial
    assert "PARTIAL" in repr(caught.value.results)
