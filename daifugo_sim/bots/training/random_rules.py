"""Rule sets drawn at random, for weights that are to play under any."""

import random
from typing import Any

from daifugo_sim.core.rules import HOUSE_RULES, NAMED_RULE_SETS, OPTIONS, Rules, spelt
from daifugo_sim.notation.rules import changed

_VALUES = {"stop": ["none", "4", "T", "28"], "reverse": ["9", "Q"], "skip": ["5", "K"]}
_VALUES["sequence-jokers"] = ["any", "inner", "none"]
_DRAWN = [name for name, row in OPTIONS.items() if row.clause not in ("V16", "V17", "V18", "V20")]
"""The options that the evaluator has features for, or that have no values to try."""


def random_rule_set(rng: random.Random) -> Rules:
    """A named rule set, or the standard one with some house rules, and a few other changes."""
    house = [name for name in HOUSE_RULES if rng.random() < 0.5]
    names = [*rng.choice([house, house, house, *([name] for name in NAMED_RULE_SETS)])]
    names.append(f"players={rng.choice([3, 4, 4, 4, 4, 5, 5, 6])}")
    change_rate = rng.choice([0, 0.1, 0.3])
    for name in _DRAWN:
        values: Any = _VALUES.get(name, OPTIONS[name].values.to_try)
        if values and name not in ("players", "uecda") and rng.random() < change_rate:
            names.append(spelt(name, rng.choice(values)))
    rules = Rules()
    for name in names:
        rules = changed(rules, [name])
    return rules
