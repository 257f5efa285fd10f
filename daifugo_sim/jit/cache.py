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

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^ *(?:from|import) (daifugo_sim[\w.]*)(?: import (\([^)]*|.*))?", re.M)
_KEPT_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("daifugo_sim")


def cache_folder() -> Path:
    """Where compiled code is kept: never inside the install, which may be read-only."""
    if chosen := os.environ.get("DAIFUGO_CACHE_DIR"):
        return Path(chosen)
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared, "daifugo-sim")
    with contextlib.suppress(RuntimeError):
        if (usual := platformdirs.user_cache_path("daifugo-sim")).is_absolute():
            return usual
    raise OSError("this user has no home folder")


def _read_sources() -> dict[str, bytes]:
    """The text of each of our modules, by name, whatever line endings git gave it."""
    sources = {}
    for file in _PACKAGE.rglob("*.py"):
        name = ".".join((_PACKAGE.name, *file.parts[len(_PACKAGE.parts) :])).removesuffix(".py")
        with contextlib.suppress(OSError):  # an editor's lock file, say
            sources[name.removesuffix(".__init__")] = file.read_bytes().replace(b"\r\n", b"\n")
    return sources


_SOURCES = _read_sources()  # now, before any compiled function is imported


@functools.cache
def _imports(module: str) -> set[str]:
    names = set()
    for parent, children in _IMPORT.findall(_SOURCES[module]):
        names |= {parent, *(parent + b"." + child for child in re.findall(rb"\w+", children))}
    return {name.decode() for name in names} & _SOURCES.keys()


def _reach(module: str) -> list[str]:
    """One of our modules and all that it imports from us, however indirectly."""
    found, waiting = set(), {module} & _SOURCES.keys()
    while waiting:
        found.add(name := waiting.pop())
        waiting |= _imports(name) - found
    return sorted(found)


@functools.cache
def source_digest(module: str) -> str:
    """A hash of all the source that a module reaches."""
    return hashlib.sha256(b"\0".join(_SOURCES[name] for name in _reach(module))).hexdigest()


def _is_as_hashed(module: str) -> bool:
    """Whether the code in memory is surely what its digest says. It may have been edited since."""
    now = _read_sources()
    return module in _SOURCES and all(now.get(name) == _SOURCES[name] for name in _reach(module))


def _write(path: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_stem(uuid.uuid4().hex)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _sweep() -> None:
    with contextlib.suppress(OSError):
        for entry in cache_folder().glob("*.compiled"):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                entry.unlink()


@functools.cache
def _say_once(message: str) -> None:
    log.warning(message)


class DiskCache(NullCache):
    """Stands in for a dispatcher's cache. Any trouble with the disk just means compiling."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def _path(self, signature: Any) -> Path:
        key = (
            (self._module, source_digest(self._module), str(signature)),
            (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
            cpu_target.target_context.codegen().magic_tuple(),
            (numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()
        return cache_folder() / f"{self._name}-{digest[:32]}.compiled"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with contextlib.suppress(OSError):
            path = self._path(sig)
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
        holds_addresses = data.library.has_dynamic_globals  # good in this process alone
        if holds_addresses or not _is_as_hashed(self._module):
            return
        payload = dumps(data._reduce())
        try:
            _write(self._path(sig), hashlib.sha256(payload).digest() + payload)
        except OSError as error:
            _say_once(
                f"Cannot keep compiled code ({error.strerror or error}), so every run will "
                "compile. Set DAIFUGO_CACHE_DIR to a folder that you can write to."
            )
        _sweep()
