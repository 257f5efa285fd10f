"""Rule sets, by name."""

import dataclasses
import difflib
import functools
import re
from collections.abc import Iterable
from typing import Any

from daifugo_sim.core.rules import (
    NAMED_RULE_SETS,
    OPTIONS,
    Rules,
    Usual,
    refuse_beside_uecda,
    spelt,
)
from daifugo_sim.core.values import Card, Switch
from daifugo_sim.errors import InputError, MalformedError
from daifugo_sim.notation.spellings import card_names

RulesLike = Rules | str | Iterable[str] | None

_ALIKE = 0.8  # close enough to be a slip of the hand, where "rank-lock" for "suit-lock" is not


def _bare(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower())


def _unknown(name: str) -> InputError:
    """The error for an unknown rule, with the one meant if it is a Japanese name or a typo."""
    known = {_bare(each): each for each in (*OPTIONS, *NAMED_RULE_SETS)}
    meant = [each for each in OPTIONS if _bare(name) in map(_bare, OPTIONS[each].japanese.split())]
    meant = meant or [known[n] for n in difflib.get_close_matches(_bare(name), known, 1, _ALIKE)]
    advice = f"Did you mean {meant[0]}?" if meant else "Run daifugo rules to list them."
    return InputError(f"Unknown rule {name!r}. {advice}")


def split_name(text: object) -> tuple[str, str | None]:
    """The option or named rule set of `NAME` or `NAME=VALUE`, and any value."""
    name, equals, value = map(str.strip, str(text).partition("="))
    name = name.lower().replace("_", "-")
    if name not in OPTIONS and name not in NAMED_RULE_SETS:
        raise _unknown(name)
    if equals and name in NAMED_RULE_SETS:
        raise InputError(f"{name} is a named table, and takes no value. Leave out ={value}.")
    return name, value if equals else None


def _setting(text: str) -> tuple[str, Any]:
    """The option and the checked value that `NAME` or `NAME=VALUE` sets."""
    name, given = split_name(text)
    option, values = OPTIONS[name], OPTIONS[name].values
    if given is None and not isinstance(values, Switch):
        raise InputError(f"{name} needs a value, as {name}=VALUE: {values.wanted}.")
    written = given if given is not None else "on"
    if isinstance(values, Card):
        try:
            written = " ".join(card_names(written))
        except MalformedError:
            written = ""
    return name, option.checked(name, given, values.parse(written))


def _agreed(texts: Iterable[str], fix: str) -> dict[str, Any]:
    """The value of each option that these texts set. A conflict's error ends in `fix`."""
    values: dict[str, Any] = {}
    for name, value in map(_setting, texts):
        if values.setdefault(name, value) != value:
            first, second = spelt(name, values[name]), spelt(name, value)
            raise InputError(f"The rules have both {first} and {second}. {fix}")
    return values


def changed(rules: Rules, names: Iterable[object]) -> Rules:
    """Some rules with others on top. Among those, a value replaces that of a named set."""
    texts = [text for name in names for text in str(name).split("+")]
    rule_sets = [name for name, _ in map(split_name, texts) if name in NAMED_RULE_SETS]
    values = _agreed([text for text in texts if split_name(text)[0] not in rule_sets], "Keep one.")
    rest = [text for name in rule_sets for text in NAMED_RULE_SETS[name]]
    rest = [text for text in rest if split_name(text)[0] not in values]
    values |= _agreed(rest, "Keep one named table, or add the value that you want.")
    if values.get("uecda", rules.uecda):
        refuse_beside_uecda(name for name in values if (name, values[name]) != ("players", 5))
    return dataclasses.replace(rules, **{n.replace("-", "_"): v for n, v in values.items()})


def rules_from(rules: RulesLike, players: int | None = None) -> Rules:
    """A user's rules. A line-up or a list of hands gives `players`, unless the rules disagree."""
    if isinstance(rules, dict) or not isinstance(rules, Rules | Iterable | None):
        raise TypeError(f"rules must be a Rules or a list of rule names, not {rules!r}.")
    if not isinstance(rules, Rules):
        rules = _named(tuple(map(str, [rules] if isinstance(rules, str) else rules or ())))
    if players is None or players == rules.players:
        return rules
    if rules.uecda:
        raise InputError(f"uecda is for five players, and this is a table of {players}. Seat five.")
    if not isinstance(rules.players, Usual):
        raise InputError(
            f"The rules have players={rules.players}, but this is a table of {players}. "
            "Make them agree, or leave that option out."
        )
    return dataclasses.replace(rules, players=players)


@functools.lru_cache(maxsize=256)
def _named(names: tuple[str, ...]) -> Rules:
    return changed(Rules(), names)
