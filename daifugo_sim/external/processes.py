"""Starting programs, and seeing that none outlives us."""

import contextlib
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence

from daifugo_sim.external import reaper
from daifugo_sim.external.link import LinkError, Silence
from daifugo_sim.notation.commands import argument, printable

GRACE_SECONDS = 2  # for a program to end by itself, so that it can save what it has learnt

Pipes = tuple[int, int]
"""The file descriptors for a program's standard input and output."""

_NO_PIPES = subprocess.DEVNULL, subprocess.DEVNULL
_KEPT_BYTES, _SHOWN_LINES = 2000, 10


class Process:
    """A running program, in a session of its own, and the end of its error output.

    A bot, which has `pipes`, has nowhere else to print, so all that it writes there is shown.
    """

    def __init__(self, words: Sequence[str], folder: str, pipes: Pipes) -> None:
        self.popen = subprocess.Popen(
            words,
            bufsize=0,
            cwd=folder,
            stdin=pipes[0],
            stdout=pipes[1],
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._errors, self._was_killed, self._is_shown = b"", False, pipes != _NO_PIPES
        self._reader = threading.Thread(target=self._read, name="daifugo-stderr", daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.popen.stderr is not None
        with self.popen.stderr as stream:
            while piece := stream.read(1 << 16):
                self._errors = (self._errors + piece)[-_KEPT_BYTES:]
                if self._is_shown:
                    with contextlib.suppress(OSError, ValueError):  # or the bot would be stuck
                        print(piece.decode(errors="replace"), end="", file=sys.stderr, flush=True)

    def last_lines(self, count: int) -> list[str]:
        """The last lines of the program's error output so far."""
        return self._errors.decode(errors="replace").splitlines()[-count:]

    def wait(self, seconds: float) -> None:
        """Give the program some time to end by itself."""
        self._reader.join(seconds)
        if not self._reader.is_alive():  # its output closes a moment before it has a status
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.popen.wait(seconds)

    @property
    def is_gone(self) -> bool:
        """Whether the program has ended, and left nothing behind that shares its output."""
        return self.popen.poll() is not None and not self._reader.is_alive()

    @property
    def ending(self) -> str:
        """A sentence on how the program ended, or nothing if it ran on until we killed it."""
        if (status := self.popen.poll()) is None or self._was_killed:
            return ""
        if status >= 0:
            return f"It exited with status {status}."
        return f"It was ended by signal {-status} ({signal.strsignal(-status)})."

    def kill(self) -> None:
        """End the program, and whatever it has started."""
        self._was_killed |= self.popen.poll() is None
        reaper.kill(self.popen.pid)
        self.popen.wait()


def post_mortem(error: LinkError, process: Process | None, folder: str) -> tuple[str, str]:
    """A program's fault and how it ended, to follow its name; and what it last wrote, and where."""
    sentences, lines = [f"{error}."], []
    if isinstance(error, Silence):
        sentences.append(f"If it needs longer, raise {argument('timeout')}.")
    if process:
        process.wait(0.1 if isinstance(error, Silence) else 1)
        sentences.append(process.ending)
        lines = process.last_lines(_SHOWN_LINES)
    shown = ["The end of its error output:"] if lines else ["It wrote no error output."]
    shown += [f"  {printable(line.expandtabs())}" for line in lines]
    shown.append(f"It was started in {printable(folder)}.")
    return " ".join(filter(None, sentences)), "\n".join(shown)


class Supervisor:
    """The running programs. Any thread may start one, until it is closed."""

    def __init__(self) -> None:
        self._lock, self._running = threading.Lock(), set[Process]()
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            bufsize=0,
            stdin=subprocess.PIPE,
            start_new_session=True,  # out of reach of the signals that end us
        )
        assert self._reaper.stdin is not None
        self._to_reaper = self._reaper.stdin

    @contextlib.contextmanager
    def running(
        self, words: Sequence[str], folder: str, pipes: Pipes = _NO_PIPES
    ) -> Iterator[Process]:
        """A program, which is killed at the end unless it has ended."""
        with self._lock:
            if self._to_reaper.closed:
                raise LinkError("was not started, as the run is over")
            try:
                self._running.add(process := Process(words, folder, pipes))
            except OSError as error:
                raise LinkError(f"did not start: {error.strerror}") from None
            self._to_reaper.write(b"+%d\n" % process.popen.pid)
        try:
            yield process
        finally:
            with self._lock:
                self._stop(process)

    def _stop(self, process: Process) -> None:
        if process in self._running:
            process.kill()
            self._running.remove(process)
            self._to_reaper.write(b"-%d\n" % process.popen.pid)

    def close(self) -> None:
        """Kill every program that still runs, and then the reaper."""
        with self._lock, self._to_reaper:
            for process in list(self._running):
                self._stop(process)
        self._reaper.kill()  # a fork of ours could keep its input open
        self._reaper.wait()
