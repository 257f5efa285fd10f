"""Compiling on a second core.

numba compiles under one lock, so the other core needs a process of its own. Each job, of one or a
few functions, has a ticket, an empty file, and whichever process removes that first does it. The
helper leaves its work in the cache. Whatever it fails to leave is compiled as if it had never run.

The helper takes the largest job first, so that the two finish close together. This process takes
each as it comes to need it, and takes others sooner than wait for the helper.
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
from daifugo_sim.jit.call_graph import in_jobs, separate_callees
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.resources import usable_cores

Job = list[SeparatelyCompiled]

_HELPER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from daifugo_sim.jit.background import work; work()"
)


def compile_in_background(functions: Iterable[SeparatelyCompiled]) -> None:
    """Have a helper process compile what the disk lacks of these functions and their callees."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # and no frozen app
    if not (JIT and is_python and usable_cores() > 1):
        return
    wanted = [each for each in dict.fromkeys(functions) if _is_missing(each)]
    for caller in wanted:  # it grows as we go
        callees = dict.fromkeys(separate_callees(caller.function))
        wanted += [each for each in callees if each not in wanted and _is_missing(each)]
    if wanted and can_keep():
        with contextlib.suppress(OSError):
            _start(in_jobs(wanted))


def _is_missing(function: SeparatelyCompiled) -> bool:
    if function.is_loaded:
        return False
    cache_entry = function.cache_entry
    return not (cache_entry.name in PROMISED or cache_entry.is_filled())


def _start(jobs: list[Job]) -> None:
    # Named as entries are, so that any that a killed run leaves are swept in time.
    tickets = {cache_folder() / f"ticket-{uuid.uuid4().hex}.compiled": job for job in jobs}
    for ticket in tickets:
        ticket.touch()
        atexit.register(_take, ticket)
    command, nowhere = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
    helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
    atexit.register(_dismiss, helper)
    assert helper.stdin is not None
    with helper.stdin:
        keys = {ticket: [each.key for each in job] for ticket, job in tickets.items()}
        helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps(keys))
    for ticket, job in tickets.items():
        for function in job:
            wait = functools.partial(_wait, helper, ticket, tickets, function.cache_entry)
            PROMISED[function.cache_entry.name] = wait


def _take(ticket: Path) -> bool:
    with contextlib.suppress(OSError):
        ticket.unlink()
        return True
    return False


def _do(ticket: Path, job: Job) -> bool:
    """Do a job if its ticket is still there. Gives whether it was."""
    if not _take(ticket):
        return False
    for function in job:
        function.compile_for_disk()
    return True


def _wait(
    helper: subprocess.Popen[bytes], ticket: Path, tickets: dict[Path, Job], cache_entry: CacheEntry
) -> None:
    """Do the job that fills an entry. If the helper has begun on that, do others meanwhile."""
    if _do(ticket, tickets[ticket]):
        return
    while helper.poll() is None and not cache_entry.is_filled():
        if not any(_do(*other) for other in tickets.items()):
            time.sleep(0.02)


def _dismiss(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    helper.wait()


def work() -> None:
    """The helper process: do each job on standard input whose ticket is still there."""
    for ticket, keys in pickle.load(sys.stdin.buffer).items():
        for module, _ in keys:
            importlib.import_module(module)
        _do(ticket, [SEPARATELY_COMPILED[key] for key in keys])
