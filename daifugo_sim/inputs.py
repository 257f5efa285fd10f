"""What users' code has read from outside, so that it can be run again when that changes.

One audit hook hears of each module that Python runs and of each file that it opens. It is added
as the package is imported, since a module that the user imports next may be edited at any time.
"""

import contextlib
import os
import re
import stat
import sys
import time
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

LISTENING_SINCE = time.time()

IMPORTED: dict[str, CodeType] = {}
"""By file, the code that an import has run since `LISTENING_SINCE`."""

KEY = "__inputs__"
"""The name of an `Inputs` among the built-ins of the code that it watches."""

_SETTLING_SECONDS = 2  # the coarsest step of any disk's clock
_FILE_NAME = re.compile(r"[^\n\0]{1,4000}\.\w{1,12}")
_MACHINERY = (
    *("importlib._bootstrap", "importlib.metadata", "linecache", "numba"),
    *(__name__, "daifugo_sim.jit", "daifugo_sim.loading.modules", "daifugo_sim.resources"),
)
"""Modules that read files for their own ends, whoever calls them."""


def _status(path: str) -> tuple[Any, ...] | None:
    """What changes when a file is written or replaced, or when a folder gains or loses a name."""
    try:
        found = os.stat(path)
        if stat.S_ISDIR(found.st_mode):
            return 0, {*os.listdir(path)} - {"__pycache__"}
    except (OSError, ValueError):
        return None
    if not (stat.S_ISREG(found.st_mode) and found.st_size):  # a device, or a file of /proc
        return 0, None
    return found.st_mtime, found.st_ctime_ns, found.st_size, found.st_ino


def _digest(path: str) -> bytes:
    import hashlib  # it is slow to import

    with contextlib.suppress(OSError), open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
    return b""


class _Stamp:
    """A file as it is now. A second write can leave the same times, so a new one is hashed too."""

    def __init__(self, name: str) -> None:
        self._name, self.path, self._status = name, os.path.abspath(name), _status(name)
        self._digest = _digest(name) if self._is_new() else None

    def _is_new(self) -> bool:
        """Whether the file was written so lately that another write might keep its times."""
        return bool(self._status and self._status[0] > time.time() - _SETTLING_SECONDS)

    def has_changed(self) -> bool:
        """Whether its name means other content, in the folder that is now current or the old."""
        path = self._name if os.path.exists(self._name) else self.path
        is_new = self._is_new()
        if _status(path) != self._status or (self._digest and _digest(path) != self._digest):
            return True
        self._digest = self._digest if is_new else None
        return False


class Inputs:
    """The files, folders and environment variables of some code, each as it first was."""

    def __init__(self) -> None:
        self._opened: dict[str, _Stamp] = {}
        self._named: dict[str, _Stamp] = {}
        self._written = set[str]()
        self._variables: dict[str, str | None] = {}

    def note_opened(self, name: str, is_read: bool) -> None:
        """Take a file or a folder that the code is opening."""
        if not is_read:
            self._written.add(os.path.abspath(name))
        elif name not in self._opened:
            self._opened[name] = _Stamp(name)

    def note_texts(self, texts: Iterable[str], folder: str) -> None:
        """Take what any of the code's texts may name, here or in its own folder.

        No hook hears of `os.environ`, of `os.path.exists`, or of a library that opens files in C.
        """
        for text in texts:
            if text.isascii() and text.isidentifier():
                longer = (name for name in os.environ if name.startswith(text))
                for name in longer if text.endswith("_") else [text]:  # as in f"MINE_{key}"
                    self._variables[name] = os.environ.get(name)
            elif _FILE_NAME.fullmatch(text):
                for name in {text, os.path.join(folder, text)} - self._named.keys():
                    self._named[name] = _Stamp(name)

    def have_changed(self) -> bool:
        """Whether any input differs from when it was noted. A file that is only written is none."""
        named = [each for each in self._named.values() if each.path not in self._written]
        if any(each.has_changed() for each in [*self._opened.values(), *named]):
            return True
        return any(os.environ.get(name) != value for name, value in self._variables.items())


def _watcher_of(frame: FrameType | None) -> Inputs | None:
    """The `Inputs` of the innermost caller that has one, unless the `_MACHINERY` comes first."""
    while frame and not str(frame.f_globals.get("__name__")).startswith(_MACHINERY):
        if isinstance(inputs := frame.f_builtins.get(KEY), Inputs):
            return inputs
        frame = frame.f_back
    return None


def _listen(event: str, arguments: tuple[Any, ...]) -> None:
    """The audit hook: note the code that imports run, and the files that watched code opens."""
    if event not in {"exec", "open", "os.listdir", "os.scandir"}:  # it hears every `id()` too
        return
    caller, subject = sys._getframe().f_back, arguments[0]
    if event == "exec":
        if caller and caller.f_globals.get("__name__") == "importlib._bootstrap":
            IMPORTED[subject.co_filename] = subject
    elif not isinstance(subject, int) and (inputs := _watcher_of(caller)):
        is_read = event != "open" or not arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        with contextlib.suppress(OSError, TypeError):  # the call itself is to say what is wrong
            inputs.note_opened(os.fsdecode(subject or "."), is_read)


sys.addaudithook(_listen)
