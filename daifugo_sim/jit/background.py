"""Compiling on a second core.

numba compiles under one lock, so the other core needs a process of its own. Each function that is
wanted has a ticket, an empty file, and whichever process removes that first compiles it. The
helper leaves its work in the cache. Whatever it fails to leave is compiled as if it had never run.

The helper takes the largest first, so that the two finish close together. This process takes each
as it comes to need it, and takes others sooner than wait for the helper.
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

from daifugo_sim.jit.cache import PROMISED, cache_folder, can_keep
from daifugo_sim.jit.call_graph import separate_callees, size_of
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.resources import usable_cores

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
            _start(sorted(wanted, key=lambda each: size_of(each.function), reverse=True))


def _is_missing(function: SeparatelyCompiled) -> bool:
    if function.is_loaded:
        return False
    cache_entry = function.cache_entry
    return not (cache_entry.name in PROMISED or cache_entry.is_filled())


def _start(functions: list[SeparatelyCompiled]) -> None:
    # Named as entries are, so that any that a killed run leaves are swept in time.
    tickets = {each: cache_folder() / f"ticket-{uuid.uuid4().hex}.compiled" for each in functions}
    for ticket in tickets.values():
        ticket.touch()
        atexit.register(_take, ticket)
    command, nowhere = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
    helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
    atexit.register(_dismiss, helper)
    assert helper.stdin is not None
    with helper.stdin:
        by_key = {function.key: ticket for function, ticket in tickets.items()}
        helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps(by_key))
    for function in functions:
        PROMISED[function.cache_entry.name] = functools.partial(_wait, helper, tickets, function)


def _take(ticket: Path) -> bool:
    with contextlib.suppress(OSError):
        ticket.unlink()
        return True
    return False


def _wait(
    helper: subprocess.Popen[bytes],
    tickets: dict[SeparatelyCompiled, Path],
    function: SeparatelyCompiled,
) -> None:
    """If the helper has begun on a function, compile others until it is done, or else sleep."""
    if _take(tickets[function]):
        return
    cache_entry = function.cache_entry
    while helper.poll() is None and not cache_entry.is_filled():
        if other := next((each for each, ticket in tickets.items() if _take(ticket)), None):
            other.compile_for_disk()
        else:
            time.sleep(0.02)


def _dismiss(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    helper.wait()


def work() -> None:
    """The helper process: compile each function on standard input whose ticket is still there."""
    for (module, name), ticket in pickle.load(sys.stdin.buffer).items():
        importlib.import_module(module)
        if _take(ticket):
            SEPARATELY_COMPILED[module, name].compile_for_disk()
