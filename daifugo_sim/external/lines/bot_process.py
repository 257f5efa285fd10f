"""Bots as players: a process for each, which is asked over its standard input and output."""

import codecs
import contextlib
import os
import reprlib
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

import msgspec

from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import InputError, WrongAnswer
from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.lines.request import MAX_LINE, move_in
from daifugo_sim.external.lines.writing import request_for
from daifugo_sim.external.link import LinkError, Silence
from daifugo_sim.external.processes import GRACE_SECONDS, Process, Supervisor, post_mortem
from daifugo_sim.notation.cards import move_text
from daifugo_sim.notation.positions import spelling_at
from daifugo_sim.notation.spellings import Written
from daifugo_sim.notation.turns import VERBS, format_turn
from daifugo_sim.players.player import Player
from daifugo_sim.players.program import Program
from daifugo_sim.view.view import View, at_hand

_WATCH_SECONDS = 0.05
_FLUSH = "A bot must answer each line as it comes, end its answer with a newline, and flush it."
_FORM = (
    'An answer is one of the moves as a JSON string, quotes and all, such as "pass". '
    "Anything else goes to standard error."
)
_SHOWN = reprlib.Repr()
_SHOWN.maxstring = 100
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class BotProcess:
    """One bot, which is started when it is first asked. Leaving `stack` kills it.

    To wait in a plain read is the quickest way, and the only one that every system has for a pipe.
    So a second thread keeps watch, and wakes the reader with a newline if no answer is to come.
    """

    def __init__(
        self, program: Program, supervisor: Supervisor, timeout: float, stack: contextlib.ExitStack
    ) -> None:
        self.stats = ClientStats()
        self._supervisor, self._timeout, self._stack = supervisor, timeout, stack
        self._words, self._folder = program.found()
        self._process: Process | None = None
        self._asked_at = 0.0  # or 0, while no answer is due
        self._trouble: LinkError | None = None

    def _start(self) -> None:
        stack, inward, outward = self._stack, os.pipe(), os.pipe()
        self._requests = stack.enter_context(open(inward[1], "wb", 0))  # noqa: SIM115
        self._answers = stack.enter_context(open(outward[0], "rb", 0))  # noqa: SIM115
        self._alarm = stack.enter_context(open(outward[1], "wb", 0))  # noqa: SIM115
        with open(inward[0], "rb"):
            running = self._supervisor.running(self._words, self._folder, (inward[0], outward[1]))
            self._process = stack.enter_context(running)
        stack.callback((is_over := threading.Event()).set)
        watched = self._process, is_over
        threading.Thread(target=self._watch, args=watched, name="daifugo-bot", daemon=True).start()

    def _watch(self, process: Process, is_over: threading.Event) -> None:
        while not (self._trouble or is_over.wait(_WATCH_SECONDS)):
            if process.is_gone:
                self._trouble = LinkError("ended before it answered")
            elif 0 < self._asked_at < time.perf_counter() - self._timeout:
                self._trouble = Silence(f"timed out after {self._timeout:g} s")
                process.kill()  # since it may be the request that is stuck
        with contextlib.suppress(OSError, ValueError):  # the pipe may have been closed
            self._alarm.write(b"\n")

    def _exchange(self, request: bytes) -> bytes:
        """Send a line, and wait for one that is not blank."""
        try:
            self._requests.write(request)
        except OSError:
            raise self._trouble or LinkError("stopped reading requests") from None
        line = b""
        while not line.endswith(b"\n"):
            line = (line + self._answers.read(1 << 16)).removeprefix(codecs.BOM_UTF8).lstrip()
            if len(line) > MAX_LINE:
                raise WrongAnswer(f"wrote a line of more than {MAX_LINE:,} bytes", hint=_FORM)
            if self._trouble and (isinstance(self._trouble, Silence) or not line):
                raise self._trouble
        return line

    def _ask(self, request: bytes) -> bytes:
        """The answer to a request. The first is not timed, since it waits for the bot to start."""
        is_first = self._process is None
        try:
            if is_first:
                self._start()
            self._asked_at = start = time.perf_counter()
            line = self._exchange(request)
        except LinkError as error:
            is_silent = isinstance(error, Silence)
            fault, details = post_mortem(error, self._process, self._folder)
            raise WrongAnswer(fault, hint=f"{_FLUSH}\n" * is_silent + details) from None
        self._asked_at = 0.0
        self.stats.add_decision(0 if is_first else time.perf_counter() - start)
        return line

    def choose(self, view: View, moves: Moves) -> Move:
        """The bot's choice, not yet checked against the rules."""
        seen, offered = at_hand(view), moves.tolist()
        phase = seen.phase
        texts: list[Written] = [
            *map(partial(format_turn, phase) if phase in VERBS else move_text, offered)
        ]
        answer = _answer_in(self._ask(_encode(request_for(view, texts)) + b"\n"))
        if answer in texts:
            return int(offered[texts.index(answer)])
        try:
            return move_in(answer, phase, spelling_at(seen.rules))
        except InputError as error:
            raise WrongAnswer(f"answered {_SHOWN.repr(answer)}. {error}") from None

    def end_input(self) -> None:
        """Let the bot know that the run is over."""
        if self._process:
            self._requests.close()

    def wait_until(self, deadline: float) -> None:
        """Give the bot time to end by itself."""
        if self._process:
            self._process.wait(max(0, deadline - time.monotonic()))


def _answer_in(line: bytes) -> Written:
    """The move that a bot's line holds, as it is written there."""
    try:
        answer = _decode(line)
    except (ValueError, RecursionError):
        first, *more = line.decode(errors="replace").strip().split("\n")
        fault = "more than one line, starting {}" if more else "{}, which is not JSON"
        raise WrongAnswer(f"wrote {fault.format(_SHOWN.repr(first.strip()))}", hint=_FORM) from None
    if type(answer) is str or (type(answer) is list and {*map(type, answer)} <= {str}):
        return answer
    if type(answer) is dict and "error" in answer:
        raise WrongAnswer(f"answered with an error: {str(answer['error'])[:2000]}")
    shown = line.decode().strip()
    raise WrongAnswer(f"answered {shown[:60]}{'...' * (len(shown) > 60)}", hint=_FORM)


class Bots:
    """The bots' processes at one table. Each copy in a line-up has its own, and sees one hand.

    `note` is given a match's number, a bot's name, and the statistics that the match will fill.
    """

    def __init__(
        self,
        supervisor: Supervisor,
        timeout: float,
        note: Callable[[tuple[int, str, ClientStats]], None],
    ) -> None:
        self._supervisor, self._timeout, self._note = supervisor, timeout, note
        self._stack = contextlib.ExitStack()
        self._seated: dict[tuple[Program, int], tuple[BotProcess, Player]] = {}

    def in_match(self, number: int, lineup: Sequence[Player]) -> list[Player]:
        """A match's players, with each bot's joined to a process."""
        players = list(lineup)
        for place, player in enumerate(lineup):
            if (program := player.program) and program.is_bot:
                key = program, sum(each.program == program for each in lineup[:place])
                if key not in self._seated:
                    process = BotProcess(program, self._supervisor, self._timeout, self._stack)
                    self._seated[key] = process, player.answered_by(process.choose)
                process, players[place] = self._seated[key]
                process.stats = ClientStats()
                self._note((number, program.name, process.stats))
        return players

    def close(self) -> None:
        """Kill the processes."""
        self._stack.close()

    @staticmethod
    def dismiss(tables: Sequence["Bots"]) -> None:
        """End the input of all these tables' bots, give them a moment to finish, and kill them."""
        processes = [process for table in tables for process, _ in table._seated.values()]
        with contextlib.ExitStack() as stack:
            for table in tables:
                stack.callback(table.close)
            for process in processes:
                process.end_input()
            deadline = time.monotonic() + GRACE_SECONDS
            for process in processes:
                process.wait_until(deadline)
