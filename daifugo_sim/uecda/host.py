"""Our server: the tables of a run that has programs in it."""

import concurrent.futures
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence

from daifugo_sim.errors import RunError
from daifugo_sim.game.history import History
from daifugo_sim.players.player import Player
from daifugo_sim.uecda.conduct import Conduct
from daifugo_sim.uecda.dialects import PLAYERS
from daifugo_sim.uecda.guest import Guest, GuestError
from daifugo_sim.uecda.processes import Keeper
from daifugo_sim.uecda.referee import Referee


class Host:
    """Each match has new processes, so no program carries a deal, or a lesson, into another.

    `conduct` goes by a program's name, and covers the matches that have been counted.
    `in_blocks` leaves out those of a short block at the end, which a longer run plays again.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._uncounted: list[tuple[int, str, Conduct]] = []
        self.conduct: dict[str, Conduct] = {}
        self.in_blocks: dict[str, Conduct] = {}

    def resume(self, conduct: dict[str, Conduct], in_blocks: dict[str, Conduct]) -> None:
        """Count on from these."""
        for own, given in ((self.conduct, conduct), (self.in_blocks, in_blocks)):
            copies = {name: dataclasses.replace(each) for name, each in given.items()}
            own.clear()
            own.update(copies)

    @contextlib.contextmanager
    def opened(self, tables: int) -> Iterator[None]:
        """Let so many matches be played at once. With 0, each is played where it is asked for."""
        self._keeper = Keeper()
        self._tables = tables and concurrent.futures.ThreadPoolExecutor(tables, "daifugo-table")
        try:
            yield
        finally:
            if self._tables:
                self._tables.shutdown(wait=False, cancel_futures=True)
            self._keeper.close()

    def for_each(self, play: Callable[[int], None], rows: range) -> None:
        """Play some matches, side by side if there are tables for that."""
        list((self._tables.map if self._tables else map)(play, rows))

    def play(self, history: History, seated: Sequence[Player]) -> list[int]:
        """Play one match, with these players by seat, and give its hands' outcomes."""
        referee = Referee(history)
        with contextlib.ExitStack() as stack:
            try:
                everyone = [
                    Guest(each.program, self._keeper, self._timeout, stack)
                    if each.program
                    else each
                    for each in seated
                ]
                outcomes = referee.play(everyone)
            except GuestError as error:
                fault, details = error.args
                raise RunError(f"{fault}\nThat was in {referee.position()}.\n{details}") from None
            for guest in (each for each in everyone if isinstance(each, Guest)):
                guest.part(history.course.number)
                self._uncounted.append((history.course.number, guest.name, guest.conduct))
        return outcomes

    def count(self, played: int) -> None:
        """Add the conduct in the matches before number `played`. Later ones may yet be dropped."""
        waiting = [self._uncounted.pop(0) for _ in range(len(self._uncounted))]
        for number, name, conduct in sorted(waiting, key=lambda each: each[:2]):
            if number < played - played % PLAYERS:
                self.in_blocks.setdefault(name, Conduct()).add(conduct)
            if number < played:
                self.conduct.setdefault(name, Conduct()).add(conduct)
            else:
                self._uncounted.append((number, name, conduct))
