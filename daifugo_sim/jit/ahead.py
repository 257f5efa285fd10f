"""Compiling on a second core.

numba compiles under one lock, so the other core needs a process of its own. It leaves its work in
the cache. Whatever it fails to leave is compiled as if it had never run.
"""

import atexit
import contextlib
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from daifugo_sim.jit.cache import PROMISED, Slot, can_keep
from daifugo_sim.jit.compiling import JIT

_HELPER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from daifugo_sim.jit.ahead import work; work()"
)


class Piece(NamedTuple):
    """A unit that its module has under its own name, or such a kernel and its arguments' types."""

    code: Any
    types: tuple[Any, ...] | None = None

    @property
    def slot(self) -> Slot:
        """Its place on disk."""
        slot: Slot = self.code.slot if self.types is None else self.code._cache.slot(self.types)
        return slot


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def compile_ahead(pieces: Iterable[Piece]) -> None:
    """Have those that the disk lacks compiled meanwhile, in order. To use one is to wait for it."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # and no frozen app
    if not (JIT and is_python and usable_cores() > 1):
        return
    slots = {piece: piece.slot for piece in pieces}
    lacking = [each for each, at in slots.items() if not (at.name in PROMISED or at.is_filled())]
    if not (lacking and can_keep()):
        return
    orders = [(code.__module__, code.__name__, types) for code, types in lacking]
    with contextlib.suppress(OSError):
        command, nowhere = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
        helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)
        atexit.register(_dismiss, helper)
        assert helper.stdin is not None
        with helper.stdin:
            helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps(orders))
        PROMISED.update({slots[piece].name: helper for piece in lacking})


def _dismiss(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    helper.wait()


def work() -> None:
    """What the helper does."""
    for module, name, types in pickle.load(sys.stdin.buffer):
        code = getattr(importlib.import_module(module), name)
        _ = code.address if types is None else code.compile(types)
