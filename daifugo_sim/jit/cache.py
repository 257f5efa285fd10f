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
from collections.abc import Callable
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
_COMPILING = "Compiling for this machine. It takes some seconds, and only the first time."
MOST_BYTES = 200 * 10**6
_CHECKSUM_BYTES = hashlib.sha256().digest_size

PROMISED: dict[str, Callable[[], None]] = {}
"""By an entry's name, what waits for another process of ours that may be compiling for it."""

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


def can_keep() -> bool:
    """Whether that folder can be written to. It is made if need be."""
    with contextlib.suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(cache_folder(), os.W_OK)
    return False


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
    """Drop what has long gone unused, and the least lately used beyond the cache's size."""
    entries, total = [], 0
    for entry in cache_folder().glob("*.compiled"):
        with contextlib.suppress(OSError):  # another process may be sweeping too
            entries.append((entry.stat().st_mtime, entry.stat().st_size, entry))
    for used, size, entry in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES or used < time.time() - _KEPT_SECONDS:
            with contextlib.suppress(OSError):
                entry.unlink()


@functools.cache
def _say_once(message: str) -> None:
    log.warning(message)


class CacheEntry:
    """The place on disk for code made from one of our modules, and from whatever `key` stands for.

    Any trouble with the disk just means compiling. That is said, unless the entry is `quiet`.
    """

    def __init__(self, module: str, name: str, key: object, quiet: bool = False) -> None:
        settings = "BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT"
        parts = (
            (module, source_digest(module), key),
            (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
            cpu_target.target_context.codegen().magic_tuple(),
            [getattr(numba.config, each) for each in settings],
        )
        self.name = f"{name}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"
        self._module, self._quiet = module, quiet

    @property
    def _path(self) -> Path:
        return cache_folder() / f"{self.name}.compiled"

    def is_filled(self) -> bool:
        """Whether there seems to be something to read."""
        with contextlib.suppress(OSError):
            return self._path.exists()
        return False

    def read(self) -> bytes | None:
        """What was written, if it is there and whole. It waits for what has been promised."""
        if self.name in PROMISED:
            _say_once(_COMPILING)
            PROMISED[self.name]()
        with contextlib.suppress(OSError):
            content = self._path.read_bytes()
            checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if hashlib.sha256(payload).digest() == checksum:
                with contextlib.suppress(OSError):
                    self._path.touch()  # in use, so not to be swept
                return payload
        if not self._quiet:
            _say_once(_COMPILING)
        return None

    def write(self, payload: bytes) -> None:
        """Keep it, unless our source has been edited since it was imported."""
        if not _is_as_hashed(self._module):
            return
        try:
            _write(self._path, hashlib.sha256(payload).digest() + payload)
            _sweep()
        except OSError as error:
            _say_once(
                f"Cannot keep compiled code ({error.strerror or error}), so every run will "
                "compile. Set DAIFUGO_CACHE_DIR to a folder that you can write to."
            )


class DiskCache(NullCache):
    """Stands in for a dispatcher's cache."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def cache_entry(self, signature: Any) -> CacheEntry:
        """Where the code for these types of arguments is kept."""
        return CacheEntry(self._module, self._name, str(signature))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (payload := self.cache_entry(sig).read()) is None:
            return None
        rtsys.initialize(target_context)
        return CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, data: Any) -> None:
        if not data.library.has_dynamic_globals:  # or it holds addresses of this process
            self.cache_entry(sig).write(dumps(data._reduce()))
