"""A real scheduler and real workers. The first worker has two threads, and outlives every test."""

import concurrent.futures
import itertools
import shutil
import socket
import sys
from pathlib import Path

import distributed
import pandas as pd
import pyarrow.parquet as pq
import pytest

import daifugo_sim as ds
from benchmarks.cluster import Loopback
from daifugo_sim.run import cluster as cluster_module
from daifugo_sim.run.runner import Runner

LINEUP = ["greedy", "random", "greedy", "random"]

FILES = {
    "far_weights.py": "BULK = 2\n",
    "far_tools.py": """
import daifugo_sim as ds

def cost(move, inverted):
    return ds.strength(move, inverted) + 50 * (move == ds.PASS)
""",
    "far.py": """
import os, random
from random import randrange
from numpy.random import randint
import daifugo_sim as ds
import far_weights
from far_tools import cost

@ds.strategy
def careful(view, moves, bulk=1.0):
    best, lowest = moves[0], 1e9
    for move in moves:
        price = cost(move, view.inverted) - bulk * far_weights.BULK * ds.size(move)
        if price < lowest:
            best, lowest = move, price
    return best

@ds.strategy(jit=False)
def whim(view, moves):
    return moves[(randrange(9) + randint(9) + random.randrange(999)) % len(moves)]

@ds.strategy(jit=False)
def fatal(view, moves):
    os._exit(7)

@ds.strategy(batch=True)
def first(batch):
    return batch.actions[:, 0]

@ds.strategy(jit=False)
def broken(view, moves):
    return moves[1 // (len(moves) - 3) * 0]
""",
}


@pytest.fixture(scope="module")
def cluster():
    with Loopback() as loopback:
        loopback.add_worker(threads=2)
        yield loopback


@pytest.fixture(scope="module")
def far(tmp_path_factory):
    """A file of strategies that no worker can import."""
    folder = tmp_path_factory.mktemp("far")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    yield folder / "far.py"
    sys.path.remove(str(folder.resolve()))


@pytest.mark.parametrize(
    "line",
    [
        "simulate greedy random greedy random -n 5001",
        "simulate greedy random greedy random --precision 0.02",
        "compare greedy random --precision 0.03",
        "tournament greedy random greedy -n 1001",
        "explain random greedy --precision 0.03",
        "simulate greedy random greedy random --dealt 'JK ...' --title poor -n 1001",
        "sweep greedy random greedy random -n 201",
        "balance --vary jack-back -n 21",
        "simulate greedy random greedy random random --rule japanese --precision 0.03",
        "tournament greedy random --rule players=3 -n 1001",
    ],
)
def test_every_command_prints_what_it_does_locally(daifugo, cluster, line):
    local = daifugo(f"{line} --seed 1 --format csv")
    assert local.status == 0
    assert daifugo(f"{line} --seed 1 --format csv --scheduler {cluster.address}").out == local.out


def test_an_own_rule_travels_as_its_table(daifugo, cluster):
    Path("house.py").write_text("def fives(play, effect):\n    effect.give = play.count('5')\n")
    line = "simulate greedy random tips --rule house.py:fives -n 99 --seed 1 --format csv"
    local = daifugo(line)
    assert (local.status, daifugo(f"{line} --scheduler {cluster.address}").out) == (0, local.out)


def test_rows_and_records_come_back_and_the_client_stays_open(cluster, tmp_path):
    for name, scheduler in [("here", None), ("there", cluster.client)]:
        files = {"out": tmp_path / name, "record": tmp_path / f"{name}.jsonl"}
        ds.simulate(LINEUP, 101, seed=1, scheduler=scheduler, **files)
    assert pd.read_parquet(tmp_path / "here").equals(pd.read_parquet(tmp_path / "there"))
    assert (tmp_path / "here.jsonl").read_bytes() == (tmp_path / "there.jsonl").read_bytes()
    assert cluster.client.status == "running"


@pytest.mark.parametrize("table", ["turns", "decisions"])
def test_a_batched_strategys_export_is_the_local_one(cluster, far, tmp_path, table):
    for name, scheduler in [("here", None), ("there", cluster.client)]:
        terms = {"table": table, "out": tmp_path / name, "scheduler": scheduler}
        ds.export([f"{far}:first", *LINEUP[1:]], 101, seed=1, **terms)
    here, there = (pq.read_table(tmp_path / name) for name in ("here", "there"))
    assert here["match"][-1].as_py() == 100
    assert here.equals(there)


def test_a_users_files_travel_with_the_strategy_which_compiles_once(cluster, far):
    def compiled():
        from daifugo_sim.players.compile.snapshot import _ENTRIES

        return dict(_ENTRIES)

    players = [f"{far}:careful", *LINEUP[1:]]
    remote = ds.simulate(players, 2000, seed=1, scheduler=cluster.client)
    assert remote.hands.equals(ds.simulate(players, 2000, seed=1).hands)

    addresses, terms = cluster.client.run(compiled), {"generations": 2, "matches": 500, "seed": 1}
    tuned = ds.tune(players[0], scheduler=cluster.client, **terms)
    assert tuned.equals(ds.tune(players[0], **terms))
    assert all(addresses.values())
    assert cluster.client.run(compiled) == addresses


def test_a_python_strategy_that_uses_random_plays_the_same_on_two_threads(cluster, far):
    players = [f"{far}:whim", *LINEUP[1:]]
    remote = ds.simulate(players, 100, seed=1, scheduler=cluster.client)
    assert remote.hands.equals(ds.simulate(players, 100, seed=1).hands)


def test_and_so_it_does_while_another_task_draws_on_the_worker(cluster, far):
    def draw():
        import random

        while not distributed.Event("played").wait("1ms"):
            random.random()

    players, other = [f"{far}:whim", *LINEUP[1:]], cluster.client.submit(draw)
    remote = ds.simulate(players, 400, seed=2, scheduler=cluster.client)
    distributed.Event("played", cluster.client).set()
    other.result()
    assert remote.hands.equals(ds.simulate(players, 400, seed=2).hands)


def test_a_python_strategy_that_ends_its_process_leaves_the_worker_whole(cluster, far):
    with pytest.raises(ds.RunError, match="keeps ending, with status 7"):
        ds.simulate([f"{far}:fatal", *LINEUP[1:]], 4, scheduler=cluster.client)
    assert len(ds.simulate([f"{far}:whim", *LINEUP[1:]], 4, scheduler=cluster.client)) == 4


def test_a_strategys_error_reads_as_it_does_locally(daifugo, cluster, far):
    line = f"simulate {far}:broken greedy greedy greedy --seed 1"
    local = daifugo(line)
    assert local.status == 1
    assert "ZeroDivisionError" in local.err
    assert daifugo(f"{line} --scheduler {cluster.address}") == local


def test_workers_may_die_and_join_in_mid_run(cluster):
    def play(**where):
        return ds.simulate(LINEUP, 600_001, seed=1, keep=False, **where).summary()

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        remote = pool.submit(play, scheduler=cluster.address)
        cluster.wait_until_all_play()
        cluster.kill_worker()
        assert not remote.done()
        cluster.add_worker(threads=2)
        assert remote.result(timeout=120).equals(play())


def test_few_chunks_are_in_flight(cluster):
    counts = []
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        run = pool.submit(ds.simulate, LINEUP, 200_000, seed=1, scheduler=cluster.client)
        while not concurrent.futures.wait([run], timeout=0.01).done:
            counts.append(sum(map(len, cluster.client.processing().values())))
    assert len(run.result()) == 200_000
    assert 0 < max(counts) <= 3 * 2 + 3


def test_a_worker_with_another_version_is_named(daifugo, cluster, tmp_path):
    copy = shutil.copytree(Path(ds.__file__).parent, tmp_path / "old" / "daifugo_sim")
    with (copy / "version.py").open("a") as file:
        file.write('__version__ = "0.0.1"\n')
    cluster.add_worker(package_folder=copy.parent)
    try:
        ran = daifugo(f"compare greedy random --scheduler {cluster.address}")
    finally:
        cluster.kill_worker()
    assert ran.status == 2
    assert "A worker has daifugo-sim 0.0.1" in ran.err
    assert f"this is {ds.__version__}" in ran.err


def test_a_worker_on_another_python_is_sent_no_code(cluster, monkeypatch):
    versions = cluster.client.get_versions()
    next(iter(versions["workers"].values()))["host"]["python"] = "3.9.1.final.0"
    monkeypatch.setattr(cluster.client, "get_versions", lambda: versions)
    monkeypatch.setattr(cluster.client, "run", None)
    with pytest.raises(ds.InputError, match=r"A worker has Python 3\.9, and this is 3\.1"):
        ds.simulate(LINEUP, scheduler=cluster.client)


@pytest.mark.parametrize("by_address", [False, True])
def test_an_adaptive_cluster_starts_from_no_workers_and_grows(monkeypatch, by_address):
    monkeypatch.setattr(cluster_module, "_WORKER_SECONDS", 0.01)  # as for a slow queue of jobs
    terms = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(0, 1, processes=False, protocol="tcp://", **terms) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        local.adapt(minimum=0, maximum=2, interval="100ms")
        where, add = local.scheduler_address if by_address else client, Runner.add_up

        def until_grown(runner, chunks, *rest):
            add(runner, itertools.takewhile(lambda _: len(local.workers) < 2, chunks), *rest)

        monkeypatch.setattr(Runner, "add_up", until_grown)
        played = len(ds.simulate(LINEUP, 10**7, seed=1, keep=False, scheduler=where))
    assert 0 < played < 10**7


@pytest.mark.parametrize("takes_calls", [False, True])
def test_an_unreachable_scheduler_leaves_no_folder(daifugo, monkeypatch, takes_calls):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if takes_calls:
            deaf.listen()
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        ran = daifugo(f"simulate greedy greedy greedy greedy --out run --scheduler {address}")
    assert ran.status == 2
    assert ran.err.startswith(f"Error: No Dask scheduler answers at {address}.")
    assert not Path("run").exists()


def test_a_scheduler_with_no_workers_and_one_that_dies(monkeypatch):
    monkeypatch.setattr(cluster_module, "_WORKER_SECONDS", 0.3)
    with Loopback() as own, concurrent.futures.ThreadPoolExecutor(1) as pool:
        with pytest.raises(ds.InputError, match=f"no workers.*dask worker {own.address}"):
            ds.simulate(LINEUP, scheduler=own.address)
        own.add_worker()
        run = pool.submit(ds.simulate, LINEUP, 10**9, keep=False, scheduler=own.address)
        own.wait_until_all_play()
        own.client.close()
        own.scheduler.kill()
        with pytest.raises(ds.RunError, match="connection to the scheduler was lost"):
            run.result(timeout=60)


def test_a_scheduler_of_the_wrong_type():
    with pytest.raises(TypeError, match=r"an address or a distributed\.Client, not int"):
        ds.simulate(LINEUP, scheduler=8786)
