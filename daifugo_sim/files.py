"""Paths and files, alike on every system."""

import contextlib
import errno
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from daifugo_sim.errors import InputError, WrongType

T = TypeVar("T")

PathLike = str | os.PathLike[str]

_PAUSES = [0.01 * 2**n for n in range(8)]  # 2.5 seconds in all


def expanded(path: PathLike) -> str:
    """A user's path, with `~` as their home folder, as a shell would have it."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise WrongType(f"A path is text or a pathlib.Path, not {type(path).__name__}.")
    return os.path.expanduser(os.fsdecode(path))


def writable(path: PathLike, what: str, *suffixes: str) -> Path:
    """A file to which `what` can be written. Its suffix keeps it from replacing other work."""
    file = Path(expanded(path))
    if file.suffix.lower() not in suffixes:
        ends = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise InputError(f"Cannot write {what} to {file}. End its name in {ends}.")
    is_writable = os.access(file if file.exists() else file.parent, os.W_OK)
    if file.is_dir() or not file.parent.is_dir() or not is_writable:
        raise InputError(
            f"Cannot write {what} to {file}. Name a file in a folder that you can write to."
        )
    return file


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """Call an action, and try again for a while if permission is denied.

    Windows will not replace or remove a file that someone has open.
    """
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


def _taken(path: PathLike, lock_file: Path) -> InputError:
    """The error for a path that another writer has locked.

    On a disk with no `flock`, a lock is a file that names its holder, and may outlive it.
    """
    with contextlib.suppress(OSError, ValueError):
        process, node = lock_file.read_text("utf-8").split()[:2]
        return InputError(
            f"{path} was locked by process {process} on {node}, and this disk cannot tell whether "
            f"that still runs. If it has ended, delete {lock_file}. If not, choose another path."
        )
    return InputError(f"Another run is writing to {path}. Stop it, or choose another path.")


@contextlib.contextmanager
def only_writer(path: PathLike, lock_file: Path | None = None) -> Iterator[None]:
    """Keep every other writer of ours from a path, by a lock that is by default beside it."""
    import filelock  # it is slow to import

    target = Path(expanded(path)).resolve()
    lock_file = lock_file or target.parent / f".{target.name}.lock"
    lock = filelock.FileLock(lock_file)
    try:
        lock_file.parent.stat()  # or filelock would make a mistyped folder
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise _taken(path, lock_file) from None
    except OSError as error:
        raise InputError(
            f"Cannot write to {path}: {error.strerror}. Choose another path."
        ) from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if not lock_file.stat().st_size:  # filelock removes only the kind that names a holder
                lock_file.unlink()
        lock.release()


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because nobody reads any more. Windows calls that EINVAL."""
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL
