"""Writing a run's match records to a file."""

import contextlib
import logging
import os
from typing import Any

from daifugo_sim.errors import InputError, RunError
from daifugo_sim.files import PathLike, expanded, is_closed_pipe, only_writer


class RecordFile:
    """A file that has one writer, and only ever grows, by whole lines.

    What is there already must be the start of this very run, so no other results are lost. If
    the run is not `repeatable`, there must be nothing.
    """

    def __init__(self, path: PathLike, repeatable: bool = True) -> None:
        self._path = path = expanded(path)
        if self._path.endswith(".gz"):
            raise InputError(f"Records are written as plain text. Name the file {self._path[:-3]}.")
        self._is_regular = os.path.isfile(path) or not os.path.lexists(path)  # not a pipe or device
        self._length = 0  # the bytes that this run has written, or has found there already
        with contextlib.ExitStack() as held:
            if self._is_regular:
                held.enter_context(only_writer(path))
            self._is_new = not os.path.lexists(path)
            mode = "a+b" if self._is_regular else "wb"
            try:
                self._file: Any = held.enter_context(open(path, mode, buffering=0))
            except OSError as error:
                raise InputError(
                    f"Cannot write records to {self._path}: {error.strerror}. Choose another path."
                ) from None
            if self._is_regular and not repeatable and os.path.getsize(path):
                raise self._taken()
            self._held = held.pop_all()

    def _taken(self) -> InputError:
        return InputError(f"{self._path} holds other results. Delete it, or choose another path.")

    def add(self, lines: bytes) -> None:
        """Write some whole lines, or check them against those that are there."""
        rest = memoryview(lines)
        if self._is_regular:
            self._file.seek(self._length)
            if not lines.startswith(present := self._file.read(len(lines))):
                raise self._taken()
            rest = rest[len(present) :]
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            if not self._is_regular and is_closed_pipe(error):
                raise BrokenPipeError(*error.args) from None
            if self._is_regular:
                self._file.truncate(self._length + present.rfind(b"\n") + 1)
            raise RunError(f"Cannot write records to {self._path}: {error.strerror}.") from None
        self._length += len(lines)

    def close(self) -> None:
        """Close the file, and leave no empty one behind."""
        with self._held:
            size = os.fstat(self._file.fileno()).st_size if self._is_regular else 0
            self._file.close()
            if self._is_new and not size:
                os.unlink(self._path)
        if size > self._length > 0:
            message = "%s already held more matches of this run, and they are kept."
            logging.getLogger("daifugo_sim").warning(message, self._path)
