"""Rule sets, as users give them: by name, and with functions for rules of their own."""

import dataclasses
import difflib
import functools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.rules import (
    NAMED_RULE_SETS,
    OPTIONS,
    Rules,
    Usual,
    refuse_beside_uecda,
    spelt,
)
from daifugo_sim.core.values import DRAWN, Card, Switch
from daifugo_sim.errors import InputError, MalformedError, WrongType
from daifugo_sim.files import expanded
from daifugo_sim.notation.spellings import card_names
from daifugo_sim.notation.tabulating import untabulated, with_own

RuleLike = Rules | str | Callable[..., Any]
RulesLike = RuleLike | Iterable[RuleLike] | None

_ALIKE = 0.8  # close enough to be a slip of the hand, where "half-lock" for "rank-lock" is not
_USUAL_RANKS = {"give": "7", "discard": "T", "bomb": "Q"}
_OWN_NAME = re.compile(r"(?P<place>.+):(?P<function>\w+)", re.S)


def _bare(name: str) -> str:
    return re.sub(r"[-_ ]", "", unicodedata.normalize("NFKC", name).lower())


def _unknown(name: str) -> InputError:
    """The error for an unknown rule, with the one meant if it is a Japanese name or a typo."""
    known = {_bare(each): each for each in (*OPTIONS, *NAMED_RULE_SETS)}
    meant = [each for each in OPTIONS if _bare(name) in map(_bare, OPTIONS[each].japanese.split())]
    if meant and meant[0] in _USUAL_RANKS:
        meant = [spelt(meant[0], _USUAL_RANKS[meant[0]])]
    meant = meant or [known[n] for n in difflib.get_close_matches(_bare(name), known, 1, _ALIKE)]
    if name.endswith(".py"):
        return InputError(f"Name the rule's function too: {name}:function.")
    advice = f"Did you mean {meant[0]}?" if meant else "Run daifugo rules to list them."
    return InputError(f"Unknown rule {name!r}. {advice}")


def split_joined(text: str) -> list[str]:
    """The rules that are joined by `+`, which in `points=+1,0,-1` is a sign instead."""
    return re.split(r"\+(?!\d+\s*(?:[,+]|$))", text)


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
    if isinstance(values, Card) and written.lower() != DRAWN:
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


def _loaded(place: str, function: str) -> OwnRule:
    """The rule that `place:function` names. This runs the user's file."""
    from daifugo_sim.loading.places import function_in, load  # most runs never need it

    found = function_in(load(place), place, function, "rule", "play, effect")
    return untabulated(found, f"{place}:{function}")


def name_of_own(rule: object) -> str | None:
    """The name of an own rule, from its function, its `place:function` or its label; else None."""
    if callable(rule):
        return rule.name if isinstance(rule, OwnRule) else untabulated(rule).name
    named = _OWN_NAME.fullmatch(str(rule).strip())
    return named["function"] if named else str(rule).rpartition("@")[0] or None


def _parts_of(rules: Iterable[object]) -> Iterator[str | OwnRule]:
    """The names and the own rules in some of a user's rules, one by one."""
    for each in rules:
        if isinstance(each, Rules):
            yield from each.short_names
            yield from each.own
        elif callable(each):
            yield each if isinstance(each, OwnRule) else untabulated(each)
        else:
            whole = _OWN_NAME.fullmatch(text := str(each).strip())
            is_one_path = whole and os.path.isfile(expanded(whole["place"]))  # it may hold a +
            for name in [text] if is_one_path else split_joined(text):
                own = _OWN_NAME.fullmatch(name.strip())
                yield _loaded(own["place"], own["function"]) if own else name


def own_among(rules: Iterable[object]) -> list[OwnRule]:
    """The own rules in some of a user's rules. Their files are run."""
    return [each for each in _parts_of(rules) if isinstance(each, OwnRule)]


def with_options(rules: Rules, texts: Sequence[str]) -> Rules:
    """The options of some rules with others on top, where a value replaces a named set's."""
    rule_sets = [name for name, _ in map(split_name, texts) if name in NAMED_RULE_SETS]
    values = _agreed([text for text in texts if split_name(text)[0] not in rule_sets], "Keep one.")
    rest = [text for name in rule_sets for text in NAMED_RULE_SETS[name]]
    rest = [text for text in rest if split_name(text)[0] not in values]
    values |= _agreed(rest, "Keep one named table, or add the value that you want.")
    if values.get("uecda", rules.uecda):
        refuse_beside_uecda(name for name in values if (name, values[name]) != ("players", 5))
    fields = {name.replace("-", "_"): value for name, value in values.items()}
    return dataclasses.replace(rules, **fields, own=())


def changed(rules: Rules, names: Iterable[object]) -> Rules:
    """Some rules with others on top. Any own rules are tabulated again, if that could matter."""
    parts = list(_parts_of(names))
    options = with_options(rules, [each for each in parts if isinstance(each, str)])
    added = [each for each in parts if isinstance(each, OwnRule)]
    if added or (rules.own and options.basis != rules.basis):
        return with_own(options, [*rules.own, *added])
    return dataclasses.replace(options, own=rules.own)


def listed(rules: RulesLike) -> list[RuleLike]:
    """A user's rules as a list, however few they are."""
    if isinstance(rules, str | Rules) or callable(rules):
        return [rules]
    if hasattr(rules, "_asdict"):  # `view.rules`, which is a named tuple
        return [Rules(**rules._asdict())]  # type: ignore[union-attr]
    if isinstance(rules, dict) or not isinstance(rules, Iterable | None):
        raise WrongType(f"rules must be a Rules or a list of rule names, not {rules!r}.")
    return list(rules or ())


def options_from(rules: RulesLike) -> Rules:
    """A user's rules less any of their own, which are neither loaded nor tabulated."""
    if isinstance(rules, Rules):
        return dataclasses.replace(rules, own=()) if rules.own else rules
    parts = (each.short_names if isinstance(each, Rules) else [each] for each in listed(rules))
    texts = [
        name
        for part in parts
        for each in part
        if not callable(each)
        for name in split_joined(str(each))
    ]
    return _named(tuple(name for name in texts if not _OWN_NAME.fullmatch(name.strip())))


def rules_from(rules: RulesLike, players: int | None = None) -> Rules:
    """A user's rules. A line-up or a list of hands gives `players`, unless the rules disagree."""
    given = listed(rules)
    if len(given) == 1 and isinstance(given[0], Rules):
        rules = given[0]
    else:
        parts = tuple(_parts_of(given))
        is_plain = all(isinstance(each, str) for each in parts)
        rules = _named(parts) if is_plain else changed(Rules(), parts)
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
    return with_options(Rules(), names)
