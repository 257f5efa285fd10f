"""From the strategies and options that a user gives, to the plans of a run."""

import dataclasses
import itertools
import reprlib
import warnings
from collections.abc import Sequence
from typing import Any

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.errors import InputError, WrongType, positive_number
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.setup import setup_from, with_start
from daifugo_sim.players.lookup import StrategyLike, get_strategy, is_built_in
from daifugo_sim.players.naming import told_apart
from daifugo_sim.players.parameters import Handle
from daifugo_sim.players.program import PREFIXES
from daifugo_sim.players.strategy import Strategy

_LONGEST_TIMEOUT = 10**6


def strategies_from(names: Sequence[StrategyLike], least: int, most: int) -> tuple[Strategy, ...]:
    """The strategies that a user's list names. There must be from `least` to `most`."""
    if isinstance(names, str) or not hasattr(names, "__len__"):
        raise WrongType(f"The strategies must come as a list, not as {reprlib.repr(names)}.")
    try:
        if not least <= len(names) <= most:
            wanted = f"{least} to {most}" if least < most else f"exactly {least}"
            raise InputError(f"This needs {wanted} strategies, not {len(names)}.")
        return tuple(map(get_strategy, names))
    except InputError as error:
        for name, following in itertools.pairwise(map(str, names)):
            is_one_word = name.startswith(PREFIXES) and " " not in name
            if is_one_word and not (is_built_in(following) or following.startswith(PREFIXES)):
                fix = f'If that is all one command, put quotes round it: "{name} {following} ...".'
                raise InputError(f"{error} {fix}") from None
        raise


def plan_for(
    players: Sequence[StrategyLike],
    seed: int | None,
    rules: RulesLike,
    hands: int,
    seats: str,
    dealt: str | None = None,
    title: str | int | None = None,
) -> Plan:
    """The plan for a user's line-up, whose length sets the number of players."""
    strategies = told_apart(strategies_from(players, 3, MAX_SEATS))
    setup = setup_from(seed, rules, hands, seats, len(strategies))
    return Plan(strategies, with_start(setup, dealt, title))


def warn_of_doubts(plans: Sequence[Plan]) -> None:
    """Warn if a parameter does not suit the rule sets under which a line-up is to play."""
    rule_sets = list(dict.fromkeys(plan.setup.rules for plan in plans))
    values = (v for plan in plans for each in plan.strategies for v in each.parameters.values())
    for handle in dict.fromkeys(each for each in values if isinstance(each, Handle)):
        if doubt := handle.doubt(rule_sets):
            warnings.warn(doubt, stacklevel=1)


def admitting_programs(plans: Sequence[Plan], timeout: float) -> list[Plan]:
    """The plans, each allowed to start its programs, which get `timeout` seconds to answer."""
    seconds = positive_number("timeout", timeout, _LONGEST_TIMEOUT)
    admitted = []
    for plan in plans:
        if plan.clients and not plan.setup.rules.uecda:
            raise InputError(
                f"{plan.clients[0].name} plays only the contest's game. Add "
                f"{argument('rules', 'uecda')}. "
                "A program that reads lines of JSON is seated as bot=COMMAND, at any table."
            )
        has_any = any(each.definition.program for each in plan.strategies)
        admitted.append(dataclasses.replace(plan, program_timeout=seconds) if has_any else plan)
    return admitted


def against(strategy: Strategy, rival: Strategy, setup: Setup) -> Plan:
    """The plan for one strategy, with copies of a rival in the other seats."""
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
    rivals, rule_set = rivals_for(field, rules)
    setup = setup_from(seed, rule_set, hands)
    named = told_apart([get_strategy(a), get_strategy(b), *rivals])
    return [Plan((each, *named[2:]), setup) for each in named[:2]]


def rivals_for(
    opponents: StrategyLike | Sequence[StrategyLike], rules: RulesLike
) -> tuple[tuple[Strategy, ...], Rules]:
    """A user's opponents for all the seats but one, and the rule set. One alone takes them all."""
    names: Any = opponents if isinstance(opponents, list | tuple) else [opponents]
    rivals = strategies_from(names, 1, MAX_SEATS - 1)
    rule_set = rules_from(rules, len(rivals) + 1 if len(rivals) > 1 else None)
    return rivals * ((rule_set.players - 1) // len(rivals)), rule_set
