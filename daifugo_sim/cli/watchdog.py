"""Making a second Ctrl-C end the command, whatever a strategy is doing.

Python runs its signal handlers on the main thread, so they wait for ever behind compiled code
that never returns. The byte that a signal writes to the wake-up socket does not wait.
"""

import os
import signal
import socket
import threading
import time

_GRACE_SECONDS = 1.0  # for the main thread to end by itself, with its results


def exit_on_second_interrupt(status: int) -> None:
    """From now on, end the process with `status` soon after a second Ctrl-C."""
    ends = socket.socketpair()
    ends[1].setblocking(False)
    signal.set_wakeup_fd(ends[1].fileno())

    def watch() -> None:
        interrupts = 0
        while interrupts < 2:
            interrupts += ends[0].recv(1)[0] in (signal.SIGINT, signal.SIGTERM)
        time.sleep(_GRACE_SECONDS)
        try:
            os.write(2, b"Interrupted.\n")
        finally:
            os._exit(status)

    threading.Thread(target=watch, name="daifugo-watchdog", daemon=True).start()
