"""Getting back the strategies of a run, as they were when it was played."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.errors import InputError
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.lookup import StrategyLike, get_strategy, is_built_in
from daifugo_sim.players.program import PREFIXES
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.lineups import strategies_from
from daifugo_sim.storage.runs.resume_check import Entry, differences_in


def _built_in(name: str) -> Strategy:
    """The built-in strategy of a stored name. Any other is refused, since it would run code."""
    if not is_built_in(name):
        raise InputError(
            f"This table plays the matches again, so it needs {name}, and a stored name never "
            "runs code. Give the line-up as ds.load(path, players=[...]), or simulate again."
        )
    return get_strategy(name)


def _name_of(player: StrategyLike) -> str | None:
    """The name by which a strategy can be loaded again, if it has one."""
    if isinstance(player, Strategy) and (
        player.definition.typed_name or player.definition.built_in
    ):
        return player.definition.untagged_name
    return player if isinstance(player, str) else None


@dataclasses.dataclass(frozen=True)
class Origin:
    """How a run's matches came about. Without `strategies`, only built-ins are found."""

    entries: Sequence[Entry]
    strategies: Sequence[StrategyLike] | None = None
    trust_code: bool = False
    threads: int | None = None
    progress: bool = True

    def __getstate__(self) -> dict[str, Any]:
        """Results must pickle, and open, whether or not their strategies do."""
        names = [*map(_name_of, self.strategies or [])]
        return vars(self) | {"strategies": names if names and all(names) else None}

    def plan(self, setup: Setup) -> Plan:
        """A plan that plays the same matches, as far as the strategies' code can show."""
        names = [entry["name"] for entry in self.entries]
        if programs := [name for name in names if name.lstrip().startswith(PREFIXES)]:
            raise InputError(
                f"A seed does not fix the play of {programs[0]}, so its matches cannot be played "
                "again. daifugo export writes this table as they are played."
            )
        given = [*map(_built_in, names)] if self.strategies is None else self.strategies
        plan = Plan(strategies_from(given, len(names), len(names)), setup)
        found = differences_in(self.entries, plan.players)
        if sure := "; ".join(each.words for each in found if not each.is_doubt):
            raise InputError(
                f"These matches cannot be played again for this table. They had {sure}. "
                "Put that back as it was, or simulate again."
            )
        if found and not self.trust_code:
            doubts = [each.words for each in found]
            raise InputError(
                f"Cannot tell whether these matches were played by today's {' and '.join(doubts)}. "
                "Simulate again; or, if you know that it plays as it did, give trust_code=True to "
                "ds.load or ds.simulate."
            )
        return plan
