"""A process of its own, which kills the programs if ours ends with no chance to.

It reads a line for each that starts (`+PID`) or stops (`-PID`), and acts when its input closes.
It is run as a file, and imports nothing of the package.
"""

import contextlib
import os
import signal
import sys


def _family(leader: int) -> list[int]:
    """Where there is a /proc: the processes of a session, and the descendants that have left it."""
    family = []
    for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with contextlib.suppress(OSError):
            family += [int(name)] * (os.getsid(int(name)) == leader)
    for member in family:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{member}/task"):
                with open(f"/proc/{member}/task/{thread}/children") as children:
                    family += {*map(int, children.read().split())} - {*family}
    return family


def kill(leader: int) -> None:
    """Kill a program, and as much of what it has started as this system can tell."""
    group = -leader if hasattr(os, "killpg") else leader
    for each in [group, *_family(leader)]:
        with contextlib.suppress(OSError):
            os.kill(each, getattr(signal, "SIGKILL", signal.SIGTERM))


if __name__ == "__main__":
    running = set[int]()
    for line in sys.stdin:
        (running.add if line[0] == "+" else running.discard)(int(line[1:]))
    for leader in running:
        kill(leader)
