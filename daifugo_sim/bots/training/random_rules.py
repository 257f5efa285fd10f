"""Rule sets drawn at random, for weights that are to play under any."""

import random
from typing import Any

from daifugo_sim.core.rules import HOUSE_RULES, NAMED_RULE_SETS, OPTIONS, Rules, spelt
from daifugo_sim.notation.rules import changed

_VALUES: dict[str, Any] = {
    "stop": ["none", "4", "T", "28"],
    "reverse": ["9", "Q"],
    "skip": ["5", "K"],
    "sequence-jokers": ["any", "inner", "none", "beyond"],
    "give": ["7", "7", "6"],
    "discard": ["T", "T", "9"],
    "bomb": ["Q", "Q", "K"],
    "blind": [1, 2, 4, 8],
    "exchange": [(1,), (2,), (1, 1), (3, 2), (3, 2, 1)],
}
_GAPS = 0, 1, 1, 1, 2, 3  # between the points of two places


def _random_points(rng: random.Random, players: int) -> tuple[int, ...]:
    """What the places are worth, from the first."""
    gaps = [rng.choice(_GAPS) for _ in range(players - 1)]
    gaps[rng.randrange(players - 1)] += 1  # so that some place is worth more than another
    return tuple(sum(gaps[place:]) for place in range(players))


def random_rule_set(rng: random.Random) -> Rules:
    """A named rule set, or the standard one with some house rules, and a few other changes."""
    house = [name for name in HOUSE_RULES if rng.random() < 0.5]
    names = [*rng.choice([house, house, house, *([name] for name in NAMED_RULE_SETS)])]
    players = rng.choice([3, 4, 4, 4, 4, 5, 5, 6])
    names.append(f"players={players}")
    choices = _VALUES | {
        name: [_random_points(rng, players)] for name in ("points", "final-points")
    }
    change_rate = rng.choice([0, 0.1, 0.2, 0.3])
    for name, option in OPTIONS.items():
        values = choices.get(name, option.values.to_try)
        if values and name not in ("players", "uecda") and rng.random() < change_rate:
            names.append(spelt(name, rng.choice(values)))
    rules = Rules()
    for name in names:
        rules = changed(rules, [name])
    return rules
