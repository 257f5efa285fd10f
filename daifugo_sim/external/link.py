"""A connection that carries whole messages, in whatever pieces they arrive."""

import math
import selectors
import socket
import time

_LONGEST_WRITE = 8192  # bytes. So few arrive at once, and the contest's clients read only once


class LinkError(Exception):
    """What the other side did wrong, as the rest of a sentence that starts with its name."""


class Silence(LinkError):
    """The other side let the time run out."""


class Link:
    """A socket whose outgoing messages wait until an answer is due.

    That saves waking the other side for each. `timeout` is how many seconds that side may take over
    one message, or None for no limit.
    """

    def __init__(self, connection: socket.socket, timeout: float | None) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(timeout)
        self._socket, self._timeout = connection, timeout
        self._unsent, self._unread = bytearray(), bytearray()

    def send(self, message: bytes) -> None:
        """Send a message, sooner or later."""
        self._unsent += message
        if len(self._unsent) > _LONGEST_WRITE:
            self.flush()

    def flush(self) -> None:
        """Send all that waits."""
        try:
            if self._unsent:
                self._socket.sendall(self._unsent)
        except TimeoutError:
            raise Silence(f"stopped reading, and timed out after {self._timeout:g} s") from None
        except OSError:
            raise LinkError("closed the connection") from None
        self._unsent.clear()

    def hears_within(self, seconds: float) -> bool:
        """Whether the other side sends anything, or hangs up, within this time."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            return bool(self._unread or selector.select(seconds))

    def receive(self, size: int) -> bytes:
        """The next message."""
        self.flush()
        if len(self._unread) < size:
            self._wait_for(size)
        message = bytes(self._unread[:size])
        del self._unread[:size]
        return message

    def _wait_for(self, size: int) -> None:
        """Read until `size` bytes are at hand, or raise `LinkError`."""
        deadline = time.monotonic() + (self._timeout or math.inf)
        try:
            while len(self._unread) < size:
                if time.monotonic() > deadline:  # it may send a byte now and then
                    raise TimeoutError
                if not (piece := self._socket.recv(1 << 16)):
                    raise ConnectionError
                self._unread += piece
        except OSError as error:
            part = f"sent {len(self._unread)} of a message's {size} bytes, and then "
            part *= bool(self._unread)
            if self._timeout and isinstance(error, TimeoutError):
                raise Silence(f"{part}timed out after {self._timeout:g} s") from None
            raise LinkError(f"{part}closed the connection") from None
