"""A plan: a line-up under a setup, which is all that a loop needs to know."""

import dataclasses
import functools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import PLAYER
from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.seats import MAX_SEATS, unpacked
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.setup import flags_of, rules_expression
from daifugo_sim.notation.starts import terms_of
from daifugo_sim.players.naming import expression, typed_name
from daifugo_sim.players.player import Callees, Player
from daifugo_sim.players.program import Program
from daifugo_sim.players.strategy import Strategy

Lineups = NDArray[np.int64]
"""For each block of matches, round and round, the indices of the strategies at the table."""

_BATCHED_BLOCKS = 256
_COMPILING = threading.RLock()


def lineup_at(lineups: Lineups, row: int) -> list[int]:
    """The line-up of the match in this row of a chunk. A block has a match for each player."""
    blocks, players = lineups.shape
    return list(lineups[row // players % blocks].tolist())


@dataclasses.dataclass(frozen=True)
class Plan:
    """Strategies and a setup: all that is needed to play match k, here or on another machine."""

    strategies: tuple[Strategy, ...]
    setup: Setup
    program_timeout: float = 0  # in seconds. With none, a program among them is refused

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @property
    def has_programs(self) -> bool:
        """Whether any player is a client or a bot, so that its matches need a host."""
        return self.program_timeout > 0

    @property
    def clients(self) -> list[Program]:
        """The programs that speak the contest's protocol, and so need its referee."""
        programs = (each.definition.program for each in self.strategies)
        return [each for each in programs if each and not each.is_bot]

    @functools.cached_property
    def players(self) -> list[Player]:
        """The strategies, made ready."""
        ready = {
            strategy: Player(strategy, self.setup.rules, self.has_programs)
            for strategy in dict.fromkeys(self.strategies)
        }
        players = [ready[strategy] for strategy in self.strategies]
        # `entries` points into the players, so threads that arrive together must agree on them.
        agreed: list[Player] = vars(self).setdefault("players", players)
        return agreed

    @functools.cached_property
    def entries(self) -> NDArray[np.record]:
        """A `PLAYER` record for each strategy. Asking for them compiles any that need it."""
        with _COMPILING:  # or each of a worker's threads would compile its own copy
            return np.array([player.for_engine() for player in self.players], PLAYER)

    @functools.cached_property
    def callees(self) -> Callees:
        """The strategies that its plain Python has called, as they were at the first call."""
        return {}

    @property
    def in_python(self) -> bool:
        """Whether any decision is made in plain Python, where threads cannot help."""
        return any(player.in_python and not player.program for player in self.players)

    @property
    def is_self_contained(self) -> bool:
        """Whether each decision follows from its match alone, so that matches can take turns.

        A strategy that uses `random`, or any in plain Python, might notice that.
        """
        return not any(each.in_python or each.seeds_generators for each in self.players)

    @property
    def batch_size(self) -> int:
        """How many matches wait together for its batched strategies, or 0 if each goes alone.

        It is fixed, so that a network gets the same batches each time, and rounds its sums alike.
        Other Python code, and any use of `random`, may count on seeing one match after another.
        """
        is_alone = any(
            each.seeds_generators or (each.in_python and not each.is_batched)
            for each in self.players
            if not each.definition.is_in_the_engine
        )
        has_batches = any(each.is_batched for each in self.players)
        return _BATCHED_BLOCKS * self.setup.players if has_batches and not is_alone else 0

    @property
    def has_other_weights(self) -> bool:
        """Whether the setup gives a player other weights than it would have in a run by itself."""
        return bool(self.setup.weights) and any(each.uses_shipped_weights for each in self.players)

    @property
    def field(self) -> str:
        """Player 0's rivals by name, or the one name that they share."""
        names = [each.name for each in self.strategies[1:]]
        return " + ".join(names) if len({*names}) > 1 else names[0]

    def blank_logs(self, count: int) -> NDArray[np.record]:
        """Room for the logs of `count` matches."""
        return np.empty((count, self.setup.hands), LOG)

    def names_by_seat(self, seating: int, lineup: Sequence[int] = range(MAX_SEATS)) -> list[str]:
        """The players' names under a seating."""
        return [
            self.strategies[lineup[each]].name for each in unpacked(seating, self.setup.players)
        ]

    def command(self, name: str, lineup: Sequence[int], **terms: int | str) -> str:
        """What to type to ask about these players' match. It is Python if they have no names."""
        players, setup = [self.strategies[each] for each in lineup], self.setup
        names, terms = [*map(typed_name, players)], {"seed": setup.seed} | terms
        if None not in names and all(rule.typed_name for rule in setup.rules.own):
            flags = [word for key, value in terms.items() for word in (f"--{key}", str(value))]
            return command_line([name, *map(str, names), *flags, *flags_of(setup)])
        terms |= {"seats": setup.seats, "hands": setup.hands}
        terms |= terms_of(setup.start, setup.players)
        written = {key: repr(value) for key, value in terms.items()}
        written["rules"] = rules_expression(setup.rules)
        keywords = ", ".join(f"{key}={value}" for key, value in written.items())
        return f"ds.{name}([{', '.join(map(expression, players))}], {keywords})"
