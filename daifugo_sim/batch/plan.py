"""A line-up under a setup, and playing any stretch of its matches."""

import dataclasses
import functools
import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.lockstep import play_in_lockstep
from daifugo_sim.batch.loop import RUN, play_matches
from daifugo_sim.core.compiling import JIT
from daifugo_sim.core.dealing import BLOCK
from daifugo_sim.core.deciding import ASK_OUTSIDE, GREEDY, ILLEGAL, PLAYER, RANDOM
from daifugo_sim.core.match import write_log
from daifugo_sim.core.state import LOG, Record, blank, read_table
from daifugo_sim.core.table import SEATS, of_seat
from daifugo_sim.errors import InputError
from daifugo_sim.game.failures import is_move_like
from daifugo_sim.game.game import Game
from daifugo_sim.game.setup import Setup
from daifugo_sim.notation.rules import rules_of
from daifugo_sim.players.chance import borrowed_generators
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.strategy import Player, Strategy
from daifugo_sim.players.view import View

_ONE_TABLE = np.arange(SEATS).reshape(1, SEATS)


class Chunk(NamedTuple):
    """Consecutive matches: a seating for each, and an outcome for each of its hands."""

    first: int
    seatings: NDArray[np.uint8]
    outcomes: NDArray[np.uint32]

    @property
    def stop(self) -> int:
        """The number of the match after its last."""
        return self.first + len(self.seatings)

    def cut(self, first: int, stop: int) -> "Chunk":
        """Its matches with numbers from `first` up to `stop`."""
        rows = slice(first - self.first, stop - self.first)
        return Chunk(first, self.seatings[rows], self.outcomes[rows])


def joined(chunks: Sequence[Chunk]) -> Chunk:
    """Consecutive chunks as one."""
    seatings, outcomes = [chunk.seatings for chunk in chunks], [chunk.outcomes for chunk in chunks]
    return Chunk(chunks[0].first, np.concatenate(seatings), np.concatenate(outcomes))


def strategies_from(names: Sequence[StrategyLike], least: int, most: int) -> tuple[Strategy, ...]:
    """A user's list of strategies."""
    if isinstance(names, str) or not hasattr(names, "__len__"):
        raise TypeError(f"The strategies must come as a list, not as {names!r}.")
    if not least <= len(names) <= most:
        wanted = f"{least} to {most}" if least < most else f"exactly {least}"
        raise InputError(f"This needs {wanted} strategies, not {len(names)}.")
    return tuple(map(get_strategy, names))


@dataclasses.dataclass(frozen=True)
class Plan:
    """Strategies and a setup: all that is needed to play match k, here or on another machine."""

    strategies: tuple[Strategy, ...]
    setup: Setup

    def __getstate__(self) -> dict[str, Any]:
        return {"strategies": self.strategies, "setup": self.setup}

    @functools.cached_property
    def players(self) -> list[Player]:
        """The strategies, made ready."""
        ready = {strategy: Player(strategy) for strategy in dict.fromkeys(self.strategies)}
        return [ready[strategy] for strategy in self.strategies]

    @functools.cached_property
    def entries(self) -> NDArray[np.record]:
        """A `PLAYER` record for each strategy. Asking for them compiles any that need it."""
        return np.array([player.for_engine() for player in self.players], PLAYER)

    @property
    def in_python(self) -> bool:
        """Whether any decision is made in plain Python, where threads cannot help."""
        return any(player.in_python for player in self.players)

    def play(
        self,
        first: int,
        count: int,
        logs: NDArray[np.record] | None = None,
        tables: NDArray[np.int64] | None = None,
    ) -> Chunk:
        """Play `count` matches from number `first`.

        `logs` receives each hand of each. `tables` picks four of the strategies for each block.
        """
        setup, deciders = self.setup, self.entries["plays"]
        chunk = Chunk(first, np.empty(count, np.uint8), np.empty((count, setup.hands), np.uint32))
        if JIT and logs is None and tables is None and {*deciders.tolist()} <= {GREEDY, RANDOM}:
            randoms = sum(1 << player for player in range(SEATS) if deciders[player] == RANDOM)
            play_in_lockstep(setup.seed, first, setup.balanced, setup.rules, randoms, *chunk[1:])
            return chunk
        loop = _Loop(self, chunk, logs, _ONE_TABLE if tables is None else tables)
        if self.in_python:
            with borrowed_generators():
                loop.play()
        else:
            loop.play()
        return chunk

    def blank_logs(self, count: int) -> NDArray[np.record]:
        """Room for the logs of `count` matches."""
        return np.empty((count, self.setup.hands), LOG)

    def names_by_seat(self, seating: int, table: Sequence[int] = range(SEATS)) -> list[str]:
        """The players' names under a seating."""
        return [self.strategies[table[of_seat(seating, seat)]].name for seat in range(SEATS)]


class _Loop:
    """One run of the match loop: it answers for the Python strategies, and explains a failure."""

    def __init__(
        self, plan: Plan, chunk: Chunk, logs: NDArray[np.record] | None, tables: NDArray[np.int64]
    ) -> None:
        self.plan, self.chunk, self.tables = plan, chunk, tables
        self.logs = plan.blank_logs(1) if logs is None else logs
        self.run = run = blank(RUN)
        run.seed, run.first, run.balanced = plan.setup.seed, chunk.first, plan.setup.balanced
        run.match.seen.rules, run.match.seen.hand_count = plan.setup.rules, plan.setup.hands

    def _table(self) -> list[int]:
        return list(self.tables[self.run["row"] // BLOCK % len(self.tables)].tolist())

    def play(self) -> None:
        run, match = self.run, self.run.match
        arrays = (self.plan.entries[self.tables], *self.chunk[1:], self.logs)
        seen, moves, scratches = match.seen, match.moves, list(match.scratch)
        answer: Any = 0
        try:
            while (status := play_matches(run, answer, *arrays)) == ASK_OUTSIDE:
                seat = seen["seat"]
                player = self.plan.players[self._table()[of_seat(match["seating"], seat)]]
                view, legal = View(seen.tobytes(), scratches[seat]), moves[: match["move_count"]]
                answer = player.choose_in_python(view, legal.copy(), bool(seen["to_give"]))
                if not is_move_like(answer):
                    break
                answer = int(answer)
        except Exception as error:
            game, player, advice = self._scene()
            raise game._raised(player, error, advice) from error
        if status in (ILLEGAL, ASK_OUTSIDE):
            game, player, advice = self._scene()
            raise game._refused(player, run.seated.refused if status == ILLEGAL else answer, advice)

    def _scene(self) -> tuple[Game, Player, str]:
        """The match at the decision that failed, whose it was, and how to see it again."""
        plan, match, table = self.plan, self.run.match, self._table()
        logs: Record = self.logs[self.run.row % len(self.logs), : match.seen.hand_number]
        write_log(match, logs[-1])
        number, seating = int(self.run.first + self.run.row), int(match.seating)
        game = Game._from_logs(logs, plan.setup, number, plan.names_by_seat(seating, table))
        game._course.match.scratch[:] = match.scratch
        player = plan.players[table[of_seat(seating, read_table(match.seen.table).seat)]]
        return game, player, _how_to_replay([plan.players[n] for n in table], plan.setup, number)


def _how_to_replay(players: list[Player], setup: Setup, number: int) -> str:
    names = [player.typed_name for player in players]
    if None in names:
        lineup = ", ".join(
            repr(n) if n else p.strategy.name for n, p in zip(names, players, strict=True)
        )
        return (
            f"\nTo see it again:\n  ds.replay([{lineup}], seed={setup.seed}, match={number}, "
            f"seats={setup.seats!r}, hands={setup.hands}, rules={str(rules_of(setup.rules))!r})"
        )
    words = [*map(str, names), "--seed", str(setup.seed), "--match", str(number)]
    words += ["--seats", setup.seats] * (not setup.balanced)
    words += ["--hands", str(setup.hands)] * (setup.hands != 5)
    words += [word for name in rules_of(setup.rules).names for word in ("--rule", name)]
    return f"\nTo see it again:\n  daifugo replay {shlex.join(words)}"
