"""A line-up under a setup."""

import dataclasses
import functools
import reprlib
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import PLAYER
from daifugo_sim.core.match.memory import LOG
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS, unpacked
from daifugo_sim.errors import InputError, positive_number
from daifugo_sim.external.uecda.server import Server
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.setup import flags_of, setup_from, with_start
from daifugo_sim.notation.starts import terms_of
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.naming import expression, told_apart, typed_name
from daifugo_sim.players.parameters import Handle
from daifugo_sim.players.player import Callees, Player
from daifugo_sim.players.strategy import Strategy

_LONGEST_TIMEOUT = 10**6
_BATCHED_BLOCKS = 256
_COMPILING = threading.RLock()


def strategies_from(names: Sequence[StrategyLike], least: int, most: int) -> tuple[Strategy, ...]:
    """A user's list of strategies."""
    if isinstance(names, str) or not hasattr(names, "__len__"):
        raise TypeError(f"The strategies must come as a list, not as {reprlib.repr(names)}.")
    if not least <= len(names) <= most:
        wanted = f"{least} to {most}" if least < most else f"exactly {least}"
        raise InputError(f"This needs {wanted} strategies, not {len(names)}.")
    return tuple(map(get_strategy, names))


@dataclasses.dataclass(frozen=True)
class Plan:
    """Strategies and a setup: all that is needed to play match k, here or on another machine."""

    strategies: tuple[Strategy, ...]
    setup: Setup
    host: Server | None = None  # for any programs among the strategies

    def __getstate__(self) -> dict[str, Any]:
        return {"strategies": self.strategies, "setup": self.setup}

    @functools.cached_property
    def players(self) -> list[Player]:
        """The strategies, made ready."""
        ready = {
            strategy: Player(strategy, self.setup.rules, bool(self.host))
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

    def names_by_seat(self, seating: int, table: Sequence[int] = range(MAX_SEATS)) -> list[str]:
        """The players' names under a seating."""
        return [self.strategies[table[each]].name for each in unpacked(seating, self.setup.players)]

    def command(self, name: str, table: Sequence[int], **terms: int | str) -> str:
        """What to type to ask about these players' match. It is Python if they have no names."""
        players, setup = [self.strategies[each] for each in table], self.setup
        names, terms = [*map(typed_name, players)], {"seed": setup.seed} | terms
        if None not in names:
            flags = [word for key, value in terms.items() for word in (f"--{key}", str(value))]
            return command_line([name, *map(str, names), *flags, *flags_of(setup)])
        terms |= {"seats": setup.seats, "hands": setup.hands, "rules": str(setup.rules)}
        terms |= terms_of(setup.start, setup.players)
        keywords = ", ".join(f"{key}={value!r}" for key, value in terms.items())
        return f"ds.{name}([{', '.join(map(expression, players))}], {keywords})"


def plan_for(
    players: Sequence[StrategyLike],
    seed: int | None,
    rules: RulesLike,
    hands: int,
    seats: str,
    dealt: str | None = None,
    title: str | int | None = None,
) -> Plan:
    """The plan for a user's line-up, whose length is the size of the table."""
    strategies = told_apart(strategies_from(players, 3, MAX_SEATS))
    setup = setup_from(seed, rules, hands, seats, len(strategies))
    return Plan(strategies, with_start(setup, dealt, title))


def warn_of_doubts(plans: Sequence[Plan]) -> None:
    """Say if a parameter does not suit the tables at which a line-up is to play."""
    tables = list(dict.fromkeys(plan.setup.rules for plan in plans))
    values = (v for plan in plans for each in plan.strategies for v in each.parameters.values())
    for handle in dict.fromkeys(each for each in values if isinstance(each, Handle)):
        if doubt := handle.doubt(tables):
            warnings.warn(doubt, stacklevel=1)


def with_host(plans: Sequence[Plan], timeout: float) -> list[Plan]:
    """The same plans, made able to play any programs that they have."""
    host = Server(positive_number("timeout", timeout, _LONGEST_TIMEOUT))
    hosted = []
    for plan in plans:
        programs = [each.name for each in plan.strategies if each.definition.program]
        if programs and not plan.setup.rules.uecda:
            raise InputError(f"{programs[0]} plays only the contest's game. Add --rule uecda.")
        hosted.append(dataclasses.replace(plan, host=host) if programs else plan)
    return hosted


def against(strategy: Strategy, rival: Strategy, setup: Setup) -> Plan:
    """One strategy, with copies of another in the other seats."""
    return Plan((strategy, *[rival] * (setup.players - 1)), setup)


def duel_for(
    a: StrategyLike,
    b: StrategyLike,
    field: StrategyLike | Sequence[StrategyLike],
    seed: int | None,
    rules: RulesLike,
    hands: int,
) -> list[Plan]:
    """A's plan and B's, as player 0 against the same field on the same deals."""
    rivals, table = rivals_for(field, rules)
    setup = setup_from(seed, table, hands)
    named = told_apart([get_strategy(a), get_strategy(b), *rivals])
    return [Plan((each, *named[2:]), setup) for each in named[:2]]


def rivals_for(
    opponents: StrategyLike | Sequence[StrategyLike], rules: RulesLike
) -> tuple[tuple[Strategy, ...], Rules]:
    """A user's opponents for all the seats but one, and the table. One alone takes every seat."""
    names: Any = opponents if isinstance(opponents, list | tuple) else [opponents]
    rivals = strategies_from(names, 1, MAX_SEATS - 1)
    table = rules_from(rules, len(rivals) + 1 if len(rivals) > 1 else None)
    return rivals * ((table.players - 1) // len(rivals)), table
