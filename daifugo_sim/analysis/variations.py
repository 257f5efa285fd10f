"""The rule sets of a sweep: each mix of the options that vary."""

import itertools
import math
from collections.abc import Iterable

from daifugo_sim.core.rules import NAMED_RULE_SETS, OPTIONS, Rules, spelt
from daifugo_sim.errors import InputError
from daifugo_sim.notation.rules import changed, split_name

MAX_SETS = 256


def _levels(name: str, value: str | None) -> list[str]:
    """What a name to vary stands for. With no value, an option takes each that it can."""
    if value is not None:
        return [f"{name}={value}"]
    if name in NAMED_RULE_SETS:
        return [name]
    if not (values := OPTIONS[name].values.to_try):
        raise InputError(f"Say which value of {name} to try, as --vary {name}=VALUE.")
    return [spelt(name, each) for each in values]


def variations(base: Rules, vary: Iterable[str] | str) -> dict[Rules, list[str]]:
    """Each rule set, with what it adds to `base`. They go by how much that is, from nothing.

    An option's values are alternatives to each other, and so are the named rule sets.
    """
    factors: dict[str, list[str]] = {}
    for name, value in map(split_name, [vary] if isinstance(vary, str) else vary):
        if name == "players":
            raise InputError("The line-up sets players. Run simulate with one of each length.")
        factors.setdefault(name if name in OPTIONS else "", [""]).extend(_levels(name, value))
    if (count := math.prod(map(len, factors.values()))) > MAX_SETS:
        raise InputError(
            f"That makes {count:,} rule sets. Vary fewer options, for at most {MAX_SETS}."
        )

    mixes = itertools.product(*reversed(factors.values()))  # so that the first changes fastest
    sets: dict[Rules, list[str]] = {}
    additions = ([name for name in mix[::-1] if name] for mix in mixes)  # "" adds nothing
    for names in sorted(additions, key=len):
        sets.setdefault(changed(base, names), names)
    return sets
