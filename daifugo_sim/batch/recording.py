"""Writing a run's match records to a file."""

import json
import logging
import os

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.driver import play_chunk
from daifugo_sim.batch.plan import Plan
from daifugo_sim.errors import InputError, RunError
from daifugo_sim.files import PathLike, claim, expanded, is_closed_pipe
from daifugo_sim.records.writing import record_of

_LOGGED_HANDS = 1000  # at a time: a log is 17 kB


def play_and_record(plan: Plan, first: int, stop: int) -> tuple[list[Chunk], bytes]:
    """Play matches, and write a line for each."""
    chunks, lines, stride = [], [], max(1, _LOGGED_HANDS // plan.setup.hands)
    for start in range(first, stop, stride):
        logs = plan.blank_logs(min(stride, stop - start))
        chunks.append(chunk := play_chunk(plan, start, len(logs), logs))
        for row, seating in enumerate(chunk.seatings.tolist()):
            record = record_of(
                list(logs[row]), plan.setup, start + row, plan.names_by_seat(seating)
            )
            lines.append(json.dumps(record) + "\n")
    return chunks, "".join(lines).encode()


class RecordFile:
    """A file that has one writer, and only ever grows, by whole lines.

    What is there already must be the start of this very run, so no other results are lost. If
    the run is not `repeatable`, there must be nothing.
    """

    def __init__(self, path: PathLike, repeatable: bool = True) -> None:
        self._path = path = expanded(path)
        if self._path.endswith(".gz"):
            raise InputError(f"Records are written as plain text. Name the file {self._path[:-3]}.")
        self._is_new = not os.path.lexists(path)
        self._is_regular = self._is_new or os.path.isfile(path)
        try:
            self._file = open(path, "a+b" if self._is_regular else "wb", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise InputError(
                f"Cannot write records to {self._path}: {error.strerror}. Choose another path."
            ) from None
        if self._is_regular and not claim(self._file.fileno()):
            self._file.close()
            raise InputError(f"Another run is writing to {path}. Stop it, or choose another path.")
        self._length = 0
        if self._is_regular and not repeatable and os.path.getsize(path):
            self._file.close()
            raise self._taken()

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
        size = os.fstat(self._file.fileno()).st_size if self._is_regular else 0
        self._file.close()
        if self._is_new and not size:
            os.unlink(self._path)
        elif size > self._length > 0:
            message = "%s already held more matches of this run, and they are kept."
            logging.getLogger("daifugo_sim").warning(message, self._path)
