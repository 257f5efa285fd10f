"""One program as a client of our server, for one match: from its start to its last message."""

import contextlib
import socket
import struct
import sys
import time
from collections.abc import Iterator

from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.link import Link, LinkError, Silence
from daifugo_sim.external.processes import GRACE_SECONDS, Process, Supervisor, post_mortem
from daifugo_sim.external.uecda.cells import Cells
from daifugo_sim.external.uecda.dialects import DIALECTS, OLDEST, USUAL, Status, number_in
from daifugo_sim.notation.commands import printable
from daifugo_sim.players.program import Program

LOOPBACK = "127.0.0.1"

_PROFILE_SECONDS = 2  # after which a silent client is taken for version 20060, as at the contest
_NO_LINGER = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)


class ClientError(Exception):
    """A program's fault: a sentence with its name, and then the lines of its error output."""


class ClientProcess:
    """A program, which is started at once. Leaving `stack` closes its connection and kills it."""

    def __init__(
        self, program: Program, supervisor: Supervisor, timeout: float, stack: contextlib.ExitStack
    ) -> None:
        self.name, self.stats = program.name, ClientStats()
        self._timeout, self._stack = timeout, stack
        self._process: Process | None = None
        words, self._folder = program.found()
        self._listener = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        address = ["-h", LOOPBACK, "-p", str(self._listener.getsockname()[1])]
        with self._blamed():
            self._process = stack.enter_context(
                supervisor.running([*words, *address], self._folder)
            )

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        """Turn a `LinkError` into a `ClientError` that names this program."""
        try:
            yield
        except LinkError as error:
            raise self._fault(error) from None

    def _fault(self, error: LinkError) -> ClientError:
        """The error for a broken link, with how the program ended and what it last wrote."""
        fault, details = post_mortem(error, self._process, self._folder)
        return ClientError(f"{printable(self.name)} {fault}", details)

    def _accept(self) -> socket.socket:
        """The program's connection, unless it ends or runs out of time first."""
        deadline = time.monotonic() + self._timeout
        self._listener.settimeout(0.05)
        while True:
            is_gone = self._process is not None and self._process.is_gone
            with contextlib.suppress(TimeoutError):
                return self._listener.accept()[0]
            if is_gone:
                raise LinkError("ended before it connected")
            if time.monotonic() > deadline:
                raise Silence(f"did not connect within {self._timeout:g} s")

    def greet(self, player: int) -> None:
        """Wait for the program to connect, learn its version, and give it its id."""
        with self._blamed():
            self._connection = self._stack.enter_context(self._accept())
            self._listener.close()
            # Or each match would leave its ports unusable for a minute.
            self._connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
            self._link = Link(self._connection, self._timeout)
            version = OLDEST
            if self._link.hears_within(_PROFILE_SECONDS):
                version = number_in(self._link.receive(DIALECTS[USUAL].size))
            if version not in DIALECTS:
                known = ", ".join(map(str, DIALECTS))
                raise LinkError(f"asked for version {version} of the protocol, not one of {known}")
        self._dialect = DIALECTS[version]
        self.tell(player)
        self.flush()

    def _send(self, message: bytes) -> None:
        try:
            self._link.send(message)
        except LinkError as error:
            raise self._fault(error) from None

    def tell(self, number: int) -> None:
        """Send the program an integer."""
        self._send(self._dialect.number(number))

    def show(self, cells: Cells, status: Status) -> None:
        """Send the program a table."""
        self._send(self._dialect.table(cells, status))

    def flush(self) -> None:
        """Send every message that is waiting."""
        with self._blamed():
            self._link.flush()

    def ask(self) -> Cells:
        """Wait for the program's play or gift, and time it."""
        start = time.perf_counter()
        try:
            content = self._link.receive(self._dialect.size)
        except LinkError as error:
            raise self._fault(error) from None
        self.stats.add_decision(time.perf_counter() - start)
        return self._dialect.cells_in(content)

    def hang_up(self, match: int) -> None:
        """After the last message of a match: let the program finish, and note if that fails."""
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)
        assert self._process is not None
        self._process.wait(GRACE_SECONDS)
        if self._process.popen.returncode:
            said = "".join(f" Its last words: {line!r}." for line in self._process.last_lines(1))
            first = f"match {match}. {self._process.ending}{said}"
            self.stats.add(ClientStats(bad_exits=1, first_bad_exit=first))
