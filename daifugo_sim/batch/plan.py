"""A line-up under a setup, and playing any stretch of its matches."""

import dataclasses
import functools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.driver import play_one_by_one
from daifugo_sim.batch.lockstep import ROOM, play_in_lockstep
from daifugo_sim.core.dealing import BLOCK
from daifugo_sim.core.deciding import PLAYER
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import LOG, blank
from daifugo_sim.core.table import SEATS, of_seat
from daifugo_sim.errors import InputError, RunError
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.strategy import Player, Strategy

_COMPILING = threading.RLock()
_ONE_TABLE = np.arange(SEATS).reshape(1, SEATS)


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
        players = [ready[strategy] for strategy in self.strategies]
        # `entries` points into the players, so threads that arrive together must agree on them.
        agreed: list[Player] = vars(self).setdefault("players", players)
        return agreed

    @functools.cached_property
    def entries(self) -> NDArray[np.record]:
        """A `PLAYER` record for each strategy. Asking for them compiles any that need it."""
        with _COMPILING:  # or each of a worker's threads would compile its own copy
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
        chunk = Chunk(
            first, np.empty(count, np.uint8), np.empty((count, self.setup.hands), np.uint32)
        )
        seated = _ONE_TABLE if tables is None else tables
        if logs is not None or not self._suits_lanes:
            play_one_by_one(self, chunk, seated, logs)
        else:
            self._play_in_lanes(chunk, seated)
        return chunk

    @property
    def _suits_lanes(self) -> bool:
        """Lanes take turns with a thread's `random`, which a strategy that uses it would notice."""
        return not any(player.in_python or player.seeds_generators for player in self.players)

    def _play_in_lanes(self, chunk: Chunk, tables: NDArray[np.int64]) -> None:
        room, setup = blank(ROOM), self.setup
        room.seed, room.balanced, room.rules = setup.seed, setup.balanced, setup.rules
        room.first, room.hand_count = chunk.first, setup.hands
        lineups, cause = self.entries[tables], None  # a compile error is no failure in play
        try:
            if play_in_lockstep(room, lineups, chunk.seatings, chunk.outcomes):
                return
        except Exception as error:
            cause = error
        # A strategy has failed. The plain loop finds the first such match, and can explain it.
        blocks = int(room.lanes["row"].min()) // BLOCK
        rest = chunk.cut(chunk.first + blocks * BLOCK, chunk.stop)
        play_one_by_one(self, rest, np.roll(tables, -blocks, axis=0), None)
        raise RunError(
            "A strategy failed, but not when its match was played again, so it depends on "
            "something besides its view. Try it with daifugo_sim.testing.check_strategy."
        ) from cause

    def blank_logs(self, count: int) -> NDArray[np.record]:
        """Room for the logs of `count` matches."""
        return np.empty((count, self.setup.hands), LOG)

    def names_by_seat(self, seating: int, table: Sequence[int] = range(SEATS)) -> list[str]:
        """The players' names under a seating."""
        return [self.strategies[table[of_seat(seating, seat)]].name for seat in range(SEATS)]
