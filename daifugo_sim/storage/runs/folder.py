"""Reading a saved run.

A part's name holds its range of matches and a checksum, so one rename publishes it whole, and no
index has to be kept in step.
"""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from daifugo_sim.errors import RunError, some_of
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.storage.runs import rows
from daifugo_sim.storage.runs.manifest import FILE_NAME, Manifest

_PART = re.compile(r"part-(\d{16})-(\d{16})-[0-9a-f]{8}\.parquet")


class Part(NamedTuple):
    """A file that holds the matches from `first` up to `stop`."""

    first: int
    stop: int
    file: Path


def part_name(manifest: Manifest, first: int, stop: int, content: bytes) -> str:
    """The name that a part with this content must have."""
    stem = f"part-{first:016}-{stop:016}"
    checksum = zlib.crc32(content, zlib.crc32(stem.encode(), manifest.identity))
    return f"{stem}-{checksum:08x}.parquet"


class SavedRun:
    """A folder as it is just now: its sound parts in order, and its damaged ones."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(expanded(path))
        self.manifest = Manifest.read(self.path)
        self.parts: list[Part] = []
        self.damaged: list[Path] = []
        for file in sorted(self.path.iterdir()):
            if name := _PART.fullmatch(file.name):
                part = Part(int(name[1]), int(name[2]), file)
                if self._content(part) is not None and part.first >= self.stop:
                    self.parts.append(part)
                elif file.exists():  # else a writer has just replaced it
                    self.damaged.append(file)

    def _content(self, part: Part) -> bytes | None:
        try:
            content = part.file.read_bytes()
        except FileNotFoundError:
            return None
        is_sound = part.file.name == part_name(self.manifest, part.first, part.stop, content)
        return content if is_sound else None

    @property
    def stop(self) -> int:
        """The number after that of the last match saved."""
        return self.parts[-1].stop if self.parts else 0

    @property
    def played(self) -> int:
        """How many matches are saved."""
        return sum(part.stop - part.first for part in self.parts)

    def gaps(self) -> list[tuple[int, int]]:
        """The stretches of matches that were saved once, and are not there now."""
        stops = [0, *(part.stop for part in self.parts)]
        firsts = [*(part.first for part in self.parts), self.manifest.finished or 0]
        return [(stop, first) for stop, first in zip(stops, firsts, strict=True) if stop < first]

    def losses(self) -> list[str]:
        """Sentences that name what is damaged or missing."""
        found = []
        if self.damaged:
            names = some_of([file.name for file in self.damaged], 5)
            found.append(f"Damaged, and not counted: {names}.")
            if not self.parts:
                found.append(f"If {FILE_NAME} was edited, undo that: the checksums cover it.")
        if gaps := [f"{first:,} to {stop - 1:,}" for first, stop in self.gaps()]:
            found.append(f"Matches {some_of(gaps, 5)} are missing.")
        return found

    def complaints(self) -> list[str]:
        """Sentences on why the run is not whole, if it is not."""
        found = self.losses()
        if not self.manifest.finished:
            found.insert(0, "The run is unfinished, or still going.")
        command = "export" if self.manifest.table else "simulate"
        return found and [*found, f"The {command} command that made it will complete it."]

    def read(self, part: Part) -> Chunk:
        """The matches of one part."""
        if (content := self._content(part)) is None:
            raise RunError(f"{part.file} has changed since the run was opened. Open it again.")
        content = rows.from_footer(content) if self.manifest.table else content
        return rows.decode(content, self.manifest.setup)

    def chunks(self) -> Iterator[Chunk]:
        """All the sound parts, one at a time."""
        return map(self.read, self.parts)
