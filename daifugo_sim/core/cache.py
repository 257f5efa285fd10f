"""Compiled code on disk.

numba's own cache watches only the file that defines a function, so it would run stale
code after an edit to a callee. This one names each entry for every source that went
into it. An entry is one file, renamed into place, so racing processes cannot spoil it.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import re
import sys
import time
import uuid
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^\s*(?:from|import) (daifugo_sim[\w.]*)(?: import ([\w, ]+))?", re.M)
_KEPT_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("daifugo_sim")


def cache_folder() -> Path:
    """Where compiled code is kept: never inside the install, which may be read-only."""
    if chosen := os.environ.get("DAIFUGO_CACHE_DIR"):
        return Path(chosen)
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared, "daifugo-sim")
    return platformdirs.user_cache_path("daifugo-sim")


@functools.cache
def _source(module: str) -> bytes:
    """A module's text, or nothing if the name is not a module's."""
    path = _ROOT.joinpath(*module.split("."))
    for file in (path / "__init__.py", path.with_suffix(".py")):
        with contextlib.suppress(OSError):
            return file.read_bytes()
    return b""


@functools.cache
def source_digest(module: str) -> str:
    """A hash of one of our modules and of all that it imports from us, however indirectly."""
    found, waiting = set(), {module}
    while waiting:
        found.add(name := waiting.pop())
        for parent, children in _IMPORT.findall(_source(name)):
            names = [parent, *(parent + b"." + child for child in re.findall(rb"\w+", children))]
            waiting |= {each.decode() for each in names} - found
    return hashlib.sha256(b"\0".join(_source(name) for name in sorted(found))).hexdigest()


@functools.cache
def _say_once(message: str) -> None:
    log.warning(message)


class DiskCache(NullCache):
    """Stands in for a dispatcher's cache. Any trouble with the disk just means compiling."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name
        self._digest = source_digest(module)  # now: the files may change while we run

    def _path(self, signature: Any) -> Path:
        key = (
            (self._module, self._digest, str(signature)),
            (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
            cpu_target.target_context.codegen().magic_tuple(),
            (numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return cache_folder() / f"{self._name}-{digest[:32]}.compiled"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        path = self._path(sig)
        with contextlib.suppress(OSError):
            content = path.read_bytes()
            checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if hashlib.sha256(payload).digest() == checksum:
                with contextlib.suppress(OSError):
                    path.touch()  # in use, so not to be swept
                rtsys.initialize(target_context)
                return CompileResult._rebuild(target_context, *pickle.loads(payload))
        _say_once("Compiling for this machine. It takes some seconds, and only the first time.")
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if data.library.has_dynamic_globals:  # it holds addresses of this process
            return
        path, payload = self._path(sig), dumps(data._reduce())
        draft = path.with_name(f"{uuid.uuid4().hex}.compiled")
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            draft.replace(path)
        except OSError as error:
            _say_once(
                f"Cannot keep compiled code in {path.parent} ({error.strerror}), so every run "
                "will compile. Set DAIFUGO_CACHE_DIR to a folder that you can write to."
            )
        with contextlib.suppress(OSError):
            for entry in path.parent.glob("*.compiled"):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    entry.unlink()
