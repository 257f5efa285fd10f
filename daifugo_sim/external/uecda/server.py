"""Our server, which plays the matches of a run that has programs in it."""

import concurrent.futures
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence

from daifugo_sim.errors import RunError
from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.processes import Supervisor
from daifugo_sim.external.uecda.client_process import ClientError, ClientProcess
from daifugo_sim.external.uecda.dialects import PLAYERS
from daifugo_sim.external.uecda.referee import Referee
from daifugo_sim.game.history import History
from daifugo_sim.players.player import Player


class Server:
    """Plays matches among programs and strategies, and keeps the programs' statistics.

    Each match has new processes, so no program carries a deal, or a lesson, into another.
    `stats` goes by a program's name, and covers the matches that have been counted.
    `in_blocks` leaves out those of a short block at the end, which a longer run plays again.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._uncounted: list[tuple[int, str, ClientStats]] = []
        self.stats: dict[str, ClientStats] = {}
        self.in_blocks: dict[str, ClientStats] = {}

    def resume(self, stats: dict[str, ClientStats], in_blocks: dict[str, ClientStats]) -> None:
        """Start from the statistics of a saved run, in place of any so far."""
        for own, given in ((self.stats, stats), (self.in_blocks, in_blocks)):
            copies = {name: dataclasses.replace(each) for name, each in given.items()}
            own.clear()
            own.update(copies)

    @contextlib.contextmanager
    def opened(self, side_by_side: int) -> Iterator[None]:
        """Let so many matches be played at once. With 0, each is played where it is asked for."""
        self._supervisor = Supervisor()
        self._pool = side_by_side and concurrent.futures.ThreadPoolExecutor(
            side_by_side, "daifugo-table"
        )
        try:
            yield
        finally:
            if self._pool:
                self._pool.shutdown(wait=False, cancel_futures=True)
            self._supervisor.close()

    def for_each(self, play: Callable[[int], None], rows: range) -> None:
        """Call `play` for each row: side by side, if the server was `opened` for that."""
        list((self._pool.map if self._pool else map)(play, rows))

    def play(self, history: History, seated: Sequence[Player]) -> list[int]:
        """Play one match, with these players by seat, and give its hands' outcomes."""
        referee = Referee(history)
        with contextlib.ExitStack() as stack:
            try:
                everyone = [
                    ClientProcess(each.program, self._supervisor, self._timeout, stack)
                    if each.program
                    else each
                    for each in seated
                ]
                outcomes = referee.play(everyone)
            except ClientError as error:
                fault, details = error.args
                raise RunError(f"{fault}\nThat was in {referee.position()}.\n{details}") from None
            for client in (each for each in everyone if isinstance(each, ClientProcess)):
                client.hang_up(history.state.number)
                self._uncounted.append((history.state.number, client.name, client.stats))
        return outcomes

    def count(self, played: int) -> None:
        """Add the statistics of the matches before number `played`. Later ones may be dropped."""
        waiting = [self._uncounted.pop(0) for _ in range(len(self._uncounted))]
        for number, name, stats in sorted(waiting, key=lambda each: each[:2]):
            if number < played - played % PLAYERS:
                self.in_blocks.setdefault(name, ClientStats()).add(stats)
            if number < played:
                self.stats.setdefault(name, ClientStats()).add(stats)
            else:
                self._uncounted.append((number, name, stats))
