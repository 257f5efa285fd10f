"""Compiling on a second core.

numba compiles under one lock, so the other core needs a process of its own. Each function that is
wanted has a ticket, an empty file, and whichever process removes that first compiles it. The
helper leaves its work in the cache. Whatever it fails to leave is compiled as if it had never run.
"""

import atexit
import contextlib
import functools
import importlib
import pickle
import subprocess
import sys
import time
import uuid
from collections.abc import Iterable
from pathlib import Path

from daifugo_sim.jit.cache import PROMISED, CacheEntry, cache_folder, can_keep
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.resources import usable_cores

_HELPER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from daifugo_sim.jit.background import work; work()"
)


def compile_in_background(functions: Iterable[SeparatelyCompiled]) -> None:
    """Have a helper process compile those of these functions that the disk lacks, in this order."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # and no frozen app
    if not (JIT and is_python and usable_cores() > 1):
        return
    entries = {
        function.key: function.cache_entry for function in functions if not function.is_loaded
    }
    entries = {
        key: at for key, at in entries.items() if not (at.name in PROMISED or at.is_filled())
    }
    if entries and can_keep():
        with contextlib.suppress(OSError):
            _start(entries)


def _start(entries: dict[tuple[str, str], CacheEntry]) -> None:
    # Named as entries are, so that any that a killed run leaves are swept in time.
    tickets = {key: cache_folder() / f"ticket-{uuid.uuid4().hex}.compiled" for key in entries}
    for ticket in tickets.values():
        ticket.touch()
        atexit.register(_take, ticket)
    command, nowhere = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
    helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
    atexit.register(_dismiss, helper)
    assert helper.stdin is not None
    with helper.stdin:
        helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps(tickets))
    for key, cache_entry in entries.items():
        PROMISED[cache_entry.name] = functools.partial(_wait, helper, tickets[key], cache_entry)


def _take(ticket: Path) -> bool:
    with contextlib.suppress(OSError):
        ticket.unlink()
        return True
    return False


def _wait(helper: subprocess.Popen[bytes], ticket: Path, cache_entry: CacheEntry) -> None:
    if not _take(ticket):
        while helper.poll() is None and not cache_entry.is_filled():
            time.sleep(0.02)


def _dismiss(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    helper.wait()


def work() -> None:
    """The helper process: compile each function on standard input whose ticket is still there."""
    for (module, name), ticket in pickle.load(sys.stdin.buffer).items():
        importlib.import_module(module)
        if _take(ticket):
            _ = SEPARATELY_COMPILED[module, name].code
