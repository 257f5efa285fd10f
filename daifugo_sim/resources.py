"""The cores and the memory that this process may use.

Containers and batch systems set their limits in control groups. Those nest, and the tightest limit
may be at any level: SLURM puts it on the job, two or three above the process's own group.
"""

import contextlib
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

from daifugo_sim.errors import InputError

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _text(*files: Path) -> str:
    """The joined content of whichever files exist. Each version of control groups has its own."""
    found = []
    for file in files:
        with contextlib.suppress(OSError):
            found.append(os.fsdecode(file.read_bytes()))
    return "\n".join(found)


def _groups(controller: str) -> Iterator[Path]:
    """The folder of this process's group, and of each above it. Version 2 names no controllers."""
    for controllers, place in re.findall(r"^\d+:([^:]*):/(.*)", _text(_MEMBERSHIP), re.M):
        if not controllers or controller in controllers.split(","):
            yield from (_CGROUPS / controllers / each for each in (place, *Path(place).parents))


def usable_cores() -> int:
    """How many cores this process may run on, and has the quota to keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for group in _groups("cpu"):
        text = _text(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        if quota := re.match(r"(\d+)\s+(\d+)", text):  # none is written as max, or as -1
            limits.append(math.ceil(int(quota[1]) / int(quota[2])))
    return min(limits)


def _bytes_left() -> Iterator[int]:
    """The memory that each limit leaves: the machine's, each control group's, and `ulimit -v`."""
    import psutil  # only some questions need it

    process = psutil.Process()
    yield psutil.virtual_memory().available
    for group in _groups("memory"):
        if limit := re.match(r"\d+", _text(group / "memory.max", group / "memory.limit_in_bytes")):
            # What all its processes hold, but for cached files, which the system can drop.
            held = re.search(r"^(?:anon|total_rss) (\d+)", _text(group / "memory.stat"), re.M)
            yield int(limit[0]) - (int(held[1]) if held else process.memory_info().rss)
    if hasattr(process, "rlimit") and (most := process.rlimit(psutil.RLIMIT_AS)[0]) >= 0:
        yield most - process.memory_info().vms


def free_bytes() -> int:
    """The least memory that the machine, the control groups and `ulimit -v` leave."""
    return max(0, min(_bytes_left()))


def check_room(what: str, size: float, fix: str) -> None:
    """Refuse something of so many bytes, before the system would kill the process for it."""
    if size > 0.9 * (free := free_bytes()):
        raise InputError(
            f"{what} would take {size / 1e9:,.2f} GB of memory, and {free / 1e9:,.2f} GB is free. "
            + fix
        )
