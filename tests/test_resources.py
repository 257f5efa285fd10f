"""Control groups are played by folders with the files that Linux documents for them."""

import os

import pytest

import daifugo_sim as ds
from daifugo_sim import resources
from daifugo_sim.run.runner import thread_count

SLURM = {
    "version 2": (
        "0::/slurm/job_7/step_0/task_0",
        {
            "slurm/job_7/step_0/task_0/memory.max": "max",
            "slurm/job_7/step_0/task_0/cpu.max": "max 100000",
            "slurm/job_7/memory.max": "5000000",
            "slurm/job_7/memory.stat": "anon 1000000\nfile 3000000\nanon_thp 0",
            "slurm/job_7/cpu.max": "250000 100000",
            "slurm/job_8/memory.max": "1",
        },
    ),
    "version 1": (
        "4:memory:/slurm/job_7/step_0\n2:cpu,cpuacct:/slurm/job_7\n1:name=systemd:/",
        {
            "memory/slurm/job_7/step_0/memory.limit_in_bytes": "9223372036854771712",
            "memory/slurm/job_7/memory.limit_in_bytes": "5000000",
            "memory/slurm/job_7/memory.stat": "rss 0\ntotal_cache 3000000\ntotal_rss 1000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "-1",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
            "cpu,cpuacct/slurm/job_7/cpu.cfs_quota_us": "250000",
            "cpu,cpuacct/slurm/job_7/cpu.cfs_period_us": "100000",
        },
    ),
}


@pytest.fixture(params=SLURM)
def job(request, tmp_path, monkeypatch):
    """It has 4 MB left, and two and a half of 64 cores."""
    membership, files = SLURM[request.param]
    for name, text in (files | {"self": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(resources, "_MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)


def test_the_tightest_limit_at_any_level_holds(job):
    assert (resources.free_bytes(), thread_count(None)) == (4_000_000, 3)


def test_no_table_is_built_beyond_it(job):
    results = ds.simulate(["greedy"] * 4, 50_000, seed=1)
    for table in ("matches", "hands", "deals", "turns"):
        with pytest.raises(ds.InputError, match=f"{table} .* would take .* GB of memory"):
            getattr(results, table)
    with pytest.raises(ds.InputError, match="Pass keep=False"):
        ds.simulate(["greedy"] * 4, 100_000)


@pytest.mark.parametrize("table", ["matches", "hands"])
def test_the_size_that_is_foretold_is_the_tables(monkeypatch, table):
    results, sizes = ds.simulate(["greedy"] * 5, 1000, seed=1), []
    monkeypatch.setattr(
        "daifugo_sim.analysis.results.check_room", lambda what, size, fix: sizes.append(size)
    )
    assert [getattr(results, table).memory_usage().sum()] == pytest.approx(sizes, rel=0.01)
