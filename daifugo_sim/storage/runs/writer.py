"""Saving a run as it is played, and carrying on one that was saved."""

import contextlib
import dataclasses
import logging
import os
import re
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Self

from daifugo_sim.errors import InputError, RunError
from daifugo_sim.files import PathLike, expanded, only_writer, patiently, sync_folder
from daifugo_sim.loops.chunks import Chunk, joined
from daifugo_sim.loops.plan import Plan
from daifugo_sim.migrations.runs import damaged_parts_in_sight
from daifugo_sim.notation.commands import argument
from daifugo_sim.run.runner import Runner, uninterrupted
from daifugo_sim.storage.runs import rows
from daifugo_sim.storage.runs.folder import Part, SavedRun, part_name
from daifugo_sim.storage.runs.manifest import FILE_NAME, Manifest
from daifugo_sim.storage.runs.resume_check import Difference
from daifugo_sim.storage.runs.sample import Sample

_PART_SECONDS = 1.5
_PART_HANDS = 1 << 19
_LOCK, _DRAFT = "_lock", "_draft"
_LITTER = re.compile(r"\.DS_Store|\._.*|\.directory|\.git(keep|ignore)|Thumbs\.db|desktop\.ini")

log = logging.getLogger("daifugo_sim")


class RunWriter:
    """The one writer of a folder. As a context, it saves what it still holds however the run ends.

    `plan` is the plan to play. Its setup takes the `open_terms` from any run that is there.
    With a `table`, each chunk comes with the content of its part.
    """

    def __init__(
        self,
        path: PathLike,
        plan: Plan,
        runner: Runner,
        open_terms: Collection[str],
        trust_code: bool,
        table: str | None = None,
    ) -> None:
        self._path, self.plan, self._runner = Path(expanded(path)), plan, runner
        self._open_terms, self._trust_code, self._table = open_terms, trust_code, table
        self._held: list[Chunk] = []
        self._unsaved = range(0)
        self._saved_at = time.monotonic()

    def __enter__(self) -> Self:
        self._make_folder()
        with contextlib.ExitStack() as lock:
            lock.enter_context(only_writer(self._path, self._path / _LOCK))
            self._open()
            self._lock = lock.pop_all()
        return self

    @property
    def version(self) -> int:
        """The folder's format."""
        return self._run.manifest.version

    def _make_folder(self) -> None:
        path = self._path
        try:
            if not (path / FILE_NAME).exists():
                path.mkdir(parents=True, exist_ok=True)
                sync_folder(path.parent)
                names = {file.name for file in path.iterdir()} - {_LOCK, _DRAFT, FILE_NAME}
                if not all(map(_LITTER.fullmatch, names)):
                    advice = "Save the run in a new or empty folder."
                    raise InputError(f"{path} holds other files. {advice}")
        except OSError as error:
            reason = "it is a file, not a folder" if path.is_file() else error.strerror
            advice = "Choose another path."
            raise InputError(f"Cannot save a run in {path}: {reason}. {advice}") from None

    def _open(self) -> None:
        """Start a run in the folder, or check that the one there is this one and may go on.

        Damaged parts are renamed out of readers' sight, and their matches will be played again.
        """
        wanted = Manifest.of(self.plan, self._table)
        if not (self._path / FILE_NAME).exists():
            self._publish(FILE_NAME, wanted.to_bytes())
        self._run = run = SavedRun(self._path)
        if adopted := {name: getattr(run.manifest.setup, name) for name in self._open_terms}:
            setup = self.plan.setup._replace(**adopted)
            self.plan = dataclasses.replace(self.plan, setup=setup)
            wanted = dataclasses.replace(wanted, setup=setup)

        if not (run.parts or run.damaged or run.manifest.finished):
            # There is nothing to mix with: perhaps a strategy failed at once, and has been mended.
            if run.manifest != wanted:
                self._publish(FILE_NAME, wanted.to_bytes())
                run.manifest = wanted
        else:
            self._refuse(run.manifest.differences(wanted, self.plan))
            if run.parts and not self._runner.host:  # no seed fixes a program
                self._check_play(Sample(run, self.plan, self._runner))
            resuming = f"Resuming {self._path}, which holds {run.played:,} matches."
            if self._runner.host:
                self._runner.host.resume(run.manifest.programs, run.manifest.programs_in_blocks)
            log.warning(" ".join([resuming, *run.losses()]))
        for file in [*run.damaged, *damaged_parts_in_sight(self._path)]:
            stem = file.stem.removeprefix("_damaged-")
            patiently(file.replace, file.with_name(f"_damaged-{stem}.bad"))
        self._longest = max(run.stop, run.manifest.finished or 0)

    def _refuse(self, differences: list[Difference]) -> None:
        """Raise for any sure difference, and for a doubt unless the user trusts the code."""
        if sure := "; ".join(each.words for each in differences if not each.is_doubt):
            raise InputError(f"{self._path} holds another run. It has {sure}. Choose another path.")
        if differences and not self._trust_code:
            raise InputError(
                f"Cannot tell whether {self._path} was played by today's "
                f"{' and '.join(each.words for each in differences)}. Choose another path; or, if "
                f"you know that it plays as it did, add {argument('trust_code', True)}."
            )

    def _check_play(self, sample: Sample) -> None:
        """Raise if a saved match ends otherwise today, unless trusted code is not repeatable."""
        if (number := sample.first_difference()) is None:
            return
        if not self._trust_code:
            advice = f"; or, if no seed fixes its play, add {argument('trust_code', True)}"
        elif sample.is_repeatable():
            advice = (
                f": {argument('trust_code', True)} cannot join this run, since the seed fixes "
                "today's play"
            )
        else:
            return
        raise InputError(
            f"Match {number:,} ends otherwise now than it did in {self._path}. A player, or "
            f"something that it reads, has changed. Choose another path{advice}."
        )

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._save()
            sync_folder(self._path)

    def _publish(self, name: str, content: bytes) -> None:
        """Write a file of the folder as a draft and rename it, so that no reader sees half."""
        draft = self._path / _DRAFT
        try:
            with draft.open("wb") as file:
                file.write(content)
                if name == FILE_NAME:  # a part cut short by a power loss fails its checksum
                    file.flush()
                    os.fsync(file.fileno())
            patiently(draft.replace, self._path / name)
        except OSError as error:
            draft.unlink(missing_ok=True)
            is_barred = isinstance(error, PermissionError)
            fix = f"close any program that has {name} open" if is_barred else "make room"
            raise RunError(
                f"Cannot write to {self._path}: {error.strerror}. What is saved is whole: "
                f"{fix}, and the same command will carry on."
            ) from None
        if name == FILE_NAME:  # no part can be read without it
            sync_folder(self._path)

    def _set_finished(self, finished: int | None) -> None:
        """Note in the manifest how many matches the finished run has, or None while it grows."""
        if self._run.manifest.finished != finished:
            self._run.manifest = dataclasses.replace(self._run.manifest, finished=finished)
            self._publish(FILE_NAME, self._run.manifest.to_bytes())

    def stretches(self, cap: int) -> Iterator[tuple[int, int, Chunk | None]]:
        """The matches up to `cap` in order: first, stop, and the chunk where it is saved.

        Those that are not saved are to be played and given to `add`.
        """
        first = 0
        for part in [*self._run.parts, Part(cap, cap, self._path)]:
            if first < min(part.first, cap):
                self._unsaved = range(first, min(part.first, cap))
                yield first, self._unsaved.stop, None
                self._save()
            if part.first >= cap:
                return
            is_short = part.stop % self.plan.setup.players  # the block that ended an earlier run
            if is_short and part.stop < cap:
                self._set_finished(None)
                if host := self._runner.host:
                    host.resume(host.in_blocks, host.in_blocks)
                    self._note_client_stats()
                patiently(part.file.unlink)
                first = part.first
            else:
                first = min(part.stop, cap)
                yield part.first, first, self._run.read(part)

    def add(self, chunk: Chunk, content: bytes = b"") -> None:
        """Take the next chunk, and save it soon unless it is saved already."""
        if chunk.first in self._unsaved and self._table:
            self._put([(chunk, content)])
        elif chunk.first in self._unsaved:
            self._held.append(chunk)
            hands = (chunk.stop - self._held[0].first) * self.plan.setup.hands
            if hands >= _PART_HANDS or time.monotonic() > self._saved_at + _PART_SECONDS:
                self._save()

    @uninterrupted()
    def _save(self) -> None:
        """Write the held chunks. A short last block gets its own part, which a longer run drops."""
        held, self._held = self._held, []
        self._saved_at = time.monotonic()
        if not held:
            return
        chunk = joined(held)
        edge = chunk.stop - chunk.stop % self.plan.setup.players
        parts = [chunk.cut(chunk.first, edge), chunk.cut(edge, chunk.stop)]
        terms = self.plan.setup, self.version
        self._put([(each, rows.encode(each, *terms)) for each in parts if len(each.seatings)])

    def _put(self, parts: list[tuple[Chunk, bytes]]) -> None:
        """Publish some parts, each given as its chunk and its content."""
        for chunk, content in parts:
            if chunk.stop > self._longest:
                self._set_finished(None)
            self._publish(part_name(self._run.manifest, chunk.first, chunk.stop, content), content)
        self._note_client_stats()

    def _note_client_stats(self) -> None:
        if host := self._runner.host:
            self._run.manifest = dataclasses.replace(
                self._run.manifest, programs=host.stats, programs_in_blocks=host.in_blocks
            )
            self._publish(FILE_NAME, self._run.manifest.to_bytes())

    def finish(self, played: int) -> None:
        """Note that the run is complete, unless the folder has a longer one."""
        self._save()
        if played >= self._longest:
            self._set_finished(played)
        else:
            log.warning(f"{self._path} holds a longer run. These are its first {played:,} matches.")
