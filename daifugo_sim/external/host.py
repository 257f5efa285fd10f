"""The host of a run that has programs in it: it has their processes, and their statistics."""

import collections
import concurrent.futures
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence

from daifugo_sim.errors import RunError
from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.lines.bot_process import Bots
from daifugo_sim.external.processes import Supervisor
from daifugo_sim.external.uecda.client_process import ClientError, ClientProcess
from daifugo_sim.external.uecda.referee import Referee
from daifugo_sim.game.history import History
from daifugo_sim.players.player import Player


class Host:
    """Seats programs beside strategies, and keeps the programs' statistics.

    A contest client is started anew for each match, so that it carries no deal into another. A bot
    is told all in each request, so its process serves for the whole run.

    `stats` goes by a program's name, and covers the matches that have been counted.
    `in_blocks` leaves out those of a short `block` at the end, which a longer run plays again.
    """

    def __init__(self, timeout: float, block: int) -> None:
        self._timeout, self._block = timeout, block
        self._uncounted = collections.deque[tuple[int, str, ClientStats]]()
        self._idle = list[Bots]()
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
            with contextlib.closing(self._supervisor):
                idle, self._idle = self._idle, []
                Bots.dismiss(idle)

    @contextlib.contextmanager
    def bots(self) -> Iterator[Bots]:
        """The bots of a table that no other thread is using."""
        try:
            bots = self._idle.pop()
        except IndexError:
            bots = Bots(self._supervisor, self._timeout, self._uncounted.append)
        try:
            yield bots
        except BaseException:
            bots.close()
            raise
        self._idle.append(bots)

    def for_each(self, play: Callable[[int], None], rows: range) -> None:
        """Call `play` for each row: side by side, if the host was `opened` for that."""
        list((self._pool.map if self._pool else map)(play, rows))

    def referee(self, history: History, seated: Sequence[Player]) -> list[int]:
        """Play a match as the contest's server, with these players by seat: its hands' outcomes."""
        referee = Referee(history)
        with contextlib.ExitStack() as stack:
            try:
                everyone = [
                    ClientProcess(each.program, self._supervisor, self._timeout, stack)
                    if each.program and not each.program.is_bot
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
        waiting = [self._uncounted.popleft() for _ in range(len(self._uncounted))]
        for number, name, stats in sorted(waiting, key=lambda each: each[:2]):
            if number < played - played % self._block:
                self.in_blocks.setdefault(name, ClientStats()).add(stats)
            if number < played:
                self.stats.setdefault(name, ClientStats()).add(stats)
            else:
                self._uncounted.append((number, name, stats))
