"""Why a strategy cannot be compiled, or why compiled code cannot make one decision."""

import collections
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from daifugo_sim.loading.texts import quote_line


class Obstacle(NamedTuple):
    """One thing in the way, with what to write instead."""

    reason: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        reason = self.reason[:1].upper() + self.reason[1:] + "." * (self.reason[-1] not in ".?")
        reason = textwrap.fill(reason, 80, initial_indent="  ", subsequent_indent="  ")
        return f"{quote_line(self.file, self.line)}\n{reason}" if self.file else reason


class Uncompilable(Exception):
    """All that was found in the way, by file and line, and only the first for each line."""

    lacks_source = False  # and so the same code may compile another time

    def __init__(self, *obstacles: Obstacle) -> None:
        first = {(each.file, each.line): each for each in reversed(obstacles)}
        self.obstacles = [first[place] for place in sorted(first)]
        super().__init__(*self.obstacles)


class Unsupported(Exception):
    """What a stand-in raises to be an obstacle, wherever the translator gets to that line."""


class NeedsPython(Exception):
    """Raised by compiled code where it cannot give Python's answer, as for an integer of 65 bits.

    Its arguments are those of an `Obstacle`. That one decision is then made in Python.
    """

    def __str__(self) -> str:
        return f"compiled code cannot give Python's answer here.\n{Obstacle(*self.args)}"


def listed(obstacles: Iterable[Obstacle]) -> str:
    """Obstacles as the lines of a message. A reason is given once for each file."""
    lines = collections.defaultdict(list)
    for reason, file, line in obstacles:
        lines[reason, file].append(line)
    parts = []
    for (reason, file), (first, *others) in lines.items():
        also = f" (also on line{'s' * (len(others) > 1)} {', '.join(map(str, others))})"
        parts.append(Obstacle(reason.removesuffix(".") + also if others else reason, file, first))
    return "\n".join(map(str, parts))
