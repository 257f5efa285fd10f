"""The compile cache, tried on a package of one tiny kernel beside copies of the real modules."""

import errno
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from daifugo_sim.core import cards
from daifugo_sim.jit import cache
from daifugo_sim.jit.compiling import kernel

CALLER = """
from daifugo_sim.jit import (
    callee,
)
from daifugo_sim.jit.compiling import kernel

@kernel
def answer():
    return callee.scaled()
"""
CALLEE = """
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.constant import BASE

@jitable
def scaled():
    return BASE * 2
"""
ASK = "from daifugo_sim.jit.caller import answer; print(answer())"
NOTICE = "Compiling for this machine. It takes some seconds, and only the first time."


class Install:
    def __init__(self, folder):
        self.root, self.cache = folder / "install", folder / "cache"
        self.jit = self.root / "daifugo_sim" / "jit"
        self.jit.mkdir(parents=True)
        (self.jit.parent / "__init__.py").touch()
        for name in ("__init__.py", "cache.py", "compiling.py"):
            shutil.copy(Path(cache.__file__).with_name(name), self.jit)
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(
            Path(cache.__file__).with_name("backend"), self.jit / "backend", ignore=ignored
        )
        for name, text in {"caller": CALLER, "callee": CALLEE, "constant": "BASE = 1"}.items():
            (self.jit / f"{name}.py").write_text(text)

    def start(self, code=ASK):
        return subprocess.Popen(
            [sys.executable, "-B", "-c", code],
            cwd=self.root,
            env=os.environ | {"DAIFUGO_CACHE_DIR": str(self.cache)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, code=ASK):
        return finish(self.start(code))


def finish(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return int(out), err.strip()


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_first_runs_at_once_from_a_read_only_install_leave_one_good_entry(install):
    files = sorted(install.root.rglob("*"))
    for path in files:
        path.chmod(0o555)
    racers = [install.start(), install.start()]
    assert (2, NOTICE) in (results := list(map(finish, racers)))
    assert [answer for answer, _ in results] == [2, 2]
    assert install.run() == (2, "")
    assert len(list(install.cache.iterdir())) == 1
    assert sorted(install.root.rglob("*")) == files


def test_an_edit_of_a_callee_or_a_constant_is_seen_and_any_other_costs_nothing(install):
    assert install.run() == (2, NOTICE)
    (install.jit / "callee.py").write_text(CALLEE.replace("* 2", "* 3"))
    assert install.run() == (3, NOTICE)
    (install.jit / "constant.py").write_text("BASE = 5")
    assert install.run() == (15, NOTICE)
    (install.jit / "unrelated.py").write_text("BASE = 7")
    assert install.run() == (15, "")


def test_a_process_that_outlives_an_upgrade_leaves_no_stale_code(install):
    upgrade = "import pathlib; pathlib.Path('daifugo_sim/jit/constant.py').write_text('BASE = 5')"
    assert install.run(f"import daifugo_sim.jit.callee; {upgrade}; {ASK}") == (2, NOTICE)
    assert not install.cache.exists()


@pytest.fixture
def folder(tmp_path, monkeypatch, caplog):
    """An empty cache for this process, whose notices `caplog` gets."""
    monkeypatch.setenv("DAIFUGO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "log", logging.getLogger(__name__))
    cache._say_once.cache_clear()
    return tmp_path / "cache"


def compiles(module=cards.__name__):
    """Whether a new copy of a kernel is compiled, and not loaded. Either way it must work."""

    def double(number):
        return 2 * number

    double.__module__ = module
    compiled = kernel(double)
    assert compiled(21) == 42
    return not compiled.stats.cache_hits


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-100], lambda b: b[:999] + bytes([b[999] ^ 1]) + b[1000:]],
    ids=["empty", "cut short", "one bit"],
)
def test_a_damaged_entry_is_replaced(folder, damage):
    assert compiles()
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def block_the_folder(folder, monkeypatch):
    folder.touch()  # unlike a folder without write permission, this stops root too


def fill_the_disk(folder, monkeypatch):
    def write_bytes(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device", path)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)


def lose_the_home(folder, monkeypatch):
    def user_cache_path(name):
        raise RuntimeError("no home")

    monkeypatch.delenv("DAIFUGO_CACHE_DIR")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(cache.platformdirs, "user_cache_path", user_cache_path)


@pytest.mark.parametrize("fault", [block_the_folder, fill_the_disk, lose_the_home])
def test_without_a_cache_it_compiles_and_says_why_once(folder, monkeypatch, caplog, fault):
    fault(folder, monkeypatch)
    assert [compiles(), compiles()] == [True, True]
    notice, advice = caplog.messages
    assert notice == NOTICE
    assert "Set DAIFUGO_CACHE_DIR" in advice
    assert not list(folder.glob("*"))


@pytest.mark.parametrize("library", [cache.numba, cache.llvmlite, cache.np])
def test_another_version_of_a_library_compiles_anew(folder, monkeypatch, library):
    assert compiles()
    monkeypatch.setattr(library, "__version__", "99")
    assert compiles()


def test_code_whose_source_is_unknown_is_never_kept(folder):
    assert [compiles("elsewhere"), compiles("elsewhere")] == [True, True]


def test_only_entries_long_unused_are_swept(folder):
    assert compiles()
    (folder / "unused.compiled").touch()
    (folder / "notes.txt").touch()
    for file in folder.iterdir():
        os.utime(file, (1e9, 1e9))
    assert not compiles()
    assert compiles("daifugo_sim.core.moves")
    assert sorted(file.name[:5] for file in folder.iterdir()) == ["doubl", "doubl", "notes"]


def test_the_least_lately_used_go_when_the_cache_is_full(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3500)
    slots = [cache.CacheEntry(cards.__name__, "user", number) for number in range(4)]
    for age, slot in zip((30, 20, 10), slots, strict=False):
        slot.write(bytes(1000))
        os.utime(slot._path, (slot._path.stat().st_mtime - age,) * 2)
    assert slots[0].read()
    slots[3].write(bytes(1000))
    assert [slot.is_filled() for slot in slots] == [True, False, True, True]


def test_numbas_cache_folder_serves_unless_ours_is_set(folder, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "shared")
    assert cache.cache_folder() == folder
    monkeypatch.delenv("DAIFUGO_CACHE_DIR")
    assert cache.cache_folder() == Path("shared", "daifugo-sim")
