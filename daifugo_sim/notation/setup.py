"""A setup and a match's number, as users give them."""

import logging
import secrets
from collections.abc import Sequence

from daifugo_sim.core.match.setup import MAX_HANDS, MAX_MATCHES, MAX_SEED, SEATINGS, Setup
from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import Count, one_of, whole_number
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.starts import start_from, terms_of


def setup_from(
    seed: int | None,
    rules: RulesLike,
    hands: int,
    seats: str = "balanced",
    players: int | None = None,
) -> Setup:
    """A setup from a user's arguments, for a line-up of `players`. With no seed, one is drawn."""
    rules = rules_from(rules, players)
    rules.check_points()
    return Setup(
        secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, MAX_SEED),
        rules,
        whole_number("hands", hands, 1, MAX_HANDS),
        one_of("seating", seats, SEATINGS),
    )


def with_start(setup: Setup, dealt: str | None, title: str | int | None) -> Setup:
    """A setup in which player 0 starts with the cards `dealt`, or with a `title`."""
    return setup._replace(start=start_from(dealt, title, setup.masks))


def typed_name(rule: str | OwnRule) -> str:
    """What `--rule` takes for a rule. One that came as a function has a blank to fill in."""
    return rule if isinstance(rule, str) else rule.typed_name or f"FILE.py:{rule.name}"


def typed_names(rules: Rules) -> list[str]:
    """The `typed_name` of each own rule."""
    return [*map(typed_name, rules.own)]


def rules_expression(rules: Rules) -> str:
    """What to write for some rules in Python."""
    own = [repr(each.typed_name) if each.typed_name else each.name for each in rules.own]
    return f"[{', '.join([*map(repr, rules.short_names), *own])}]" if own else repr(str(rules))


def rule_flags(names: Sequence[str]) -> list[str]:
    """The words that give a command these rules."""
    return [word for name in names for word in ("--rule", name)]


def flags_of(setup: Setup, usual_seats: str = "balanced") -> list[str]:
    """The words that give a command the same seats, hands, start and rules."""
    words = ["--seats", setup.seats] * (setup.seats != usual_seats)
    words += ["--hands", str(setup.hands)] * (setup.hands != 5)
    for name, value in terms_of(setup.start, setup.players).items():
        words += [f"--{name}", value]
    return words + rule_flags([*setup.rules.short_names, *typed_names(setup.rules)])


def match_number(number: Count) -> int:
    """A user's number for one match of a run."""
    return whole_number("match", number, 0, MAX_MATCHES - 1)


def announce(setup: Setup, asked: int | None) -> None:
    """Show a seed that was drawn, so that the run can be repeated."""
    if asked is None:
        logging.getLogger("daifugo_sim").warning("Seed: %d", setup.seed)
