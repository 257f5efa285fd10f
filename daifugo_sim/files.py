"""Paths and files, alike on every system."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

PathLike = str | os.PathLike[str]

_PAUSES = [0.01 * 2**n for n in range(8)]  # 2.5 seconds in all


def expanded(path: PathLike) -> str:
    """A user's path, with `~` as their home folder, as a shell would have it."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"A path is text or a pathlib.Path, not {type(path).__name__}.")
    return os.path.expanduser(os.fsdecode(path))


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """Try again for a while: Windows will not replace or remove a file that someone has open."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return action(*arguments)
        time.sleep(pause)
    return action(*arguments)


def sync_folder(folder: Path) -> None:
    """Get a folder's list of names onto the disk, on the systems that let one ask."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file's content at a stroke, so that a crash leaves the old or the new."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(draft.replace, path)
    finally:
        draft.unlink(missing_ok=True)


def claim(descriptor: int) -> bool:
    """Lock an open file until it is closed. It is false if another writer has the lock.

    filelock would empty the file. A disk that has no locks lets everyone in.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**40, os.SEEK_SET)  # past the end: a lock stops readers too
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because nobody reads any more. Windows calls that EINVAL."""
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL
