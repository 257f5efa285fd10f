"""How much more memory this process can have."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import psutil

_CONTAINERS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def _limits() -> Iterator[int]:
    process = psutil.Process()
    yield psutil.virtual_memory().available
    for file in _CONTAINERS:
        with contextlib.suppress(OSError, ValueError):  # there is no container, or it has no limit
            yield int(Path(file).read_text()) - process.memory_info().rss
    if hasattr(process, "rlimit") and (most := process.rlimit(psutil.RLIMIT_AS)[0]) >= 0:
        yield most - process.memory_info().vms


def free_bytes() -> int:
    """The least that the machine, its container and `ulimit -v` leave."""
    return max(0, min(_limits()))
