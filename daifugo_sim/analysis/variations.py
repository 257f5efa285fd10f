"""From the rules that a user varies, to rule sets: each mix for `sweep`, each alone for `balance`.

One thing to vary is a *bundle*: a rule, or several joined by `+`, which go on and off together.
A rule of one's own is known by its function's name, however it was given, so two different
rules must not share one.
"""

import itertools
import math
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from daifugo_sim.core.rules import HOUSE_RULES, NAMED_RULE_SETS, OPTIONS, Rules, spelt
from daifugo_sim.errors import InputError
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.rules import (
    changed,
    name_of_own,
    options_from,
    own_among,
    split_joined,
    split_name,
)

MAX_SETS = 256

Vary = Iterable[str] | str
Bundle = tuple[Any, ...]


class Variation(NamedTuple):
    """A table with one bundle switched."""

    rules: Rules
    name: str  # of the bundle
    is_on: bool  # whether it is this table that has the bundle, or the one that was given


def _bundles(vary: Vary) -> list[Bundle]:
    each = vary if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
    return [tuple(split_joined(item)) if isinstance(item, str) else (item,) for item in each]


def _split(rule: object) -> tuple[Any, str | None]:
    """A rule's option or named table, and any value. Any other rule stands for itself."""
    try:
        return split_name(rule)
    except InputError:
        return rule, None


def _levels(rule: object) -> list[Any]:
    """What a rule to vary stands for. With no value, an option takes each that it can."""
    name, value = _split(rule)
    if value is not None:
        return [f"{name}={value}"]
    if name not in OPTIONS:
        return [name]
    if not (values := OPTIONS[name].values.to_try):
        example = argument("vary", f"{name}=VALUE")
        raise InputError(f"Say which value of {name} to try, as {example}.")
    return [spelt(name, each) for each in values]


def _names(rules: Iterable[object]) -> list[str]:
    return [name_of_own(rule) or str(rule) for rule in rules]


def _refuse_too_many(count: int) -> None:
    if count > MAX_SETS:
        raise InputError(
            f"That makes {count:,} rule sets. Vary fewer options, for at most {MAX_SETS}."
        )


def _refuse_namesakes(base: Rules, varied: Iterable[object]) -> None:
    """Raise `InputError` if an own rule that is varied shares its name with a different one."""
    rules, options = own_among(varied), options_from(base)
    for rule, other in itertools.product(rules, [*rules, *base.own]):
        is_namesake = rule.name == other.name and rule.function is not other.function
        if is_namesake and changed(options, [rule]) != changed(options, [other]):
            raise InputError(
                f"Two different rules are called {rule.name}, so their rows could not be told "
                "apart. Give each function a name of its own, or set its __name__."
            )


def _subject(rule: object) -> Any:
    """What a rule sets. Rules with one subject are alternatives, as all the named tables are."""
    name = name_of_own(rule) or _split(rule)[0]
    return "" if name in NAMED_RULE_SETS else name


def _clash(bundles: Iterable[Bundle]) -> bool:
    """Whether two of these bundles hold alternatives to each other."""
    return any(
        first != second and _subject(first) == _subject(second)
        for pair in itertools.combinations(bundles, 2)
        for first, second in itertools.product(*pair)
    )


def variations(base: Rules, vary: Vary) -> dict[Rules, list[str]]:
    """Each mix's rule set, with what it adds to `base`. They go by how much that is, from nothing.

    An option's values are alternatives to each other, and so are the named rule sets.
    """
    factors: dict[frozenset[Any], list[Bundle]] = {}
    _refuse_namesakes(base, itertools.chain(*(varied := _bundles(vary))))
    for bundle in varied:
        if "players" in (subjects := frozenset(map(_subject, bundle))):
            raise InputError("The line-up sets players. Run simulate with one of each length.")
        factors.setdefault(subjects, [()]).extend(itertools.product(*map(_levels, bundle)))
    _refuse_too_many(math.prod(map(len, factors.values())))

    mixes = itertools.product(*reversed(factors.values()))  # so that the first changes fastest
    sets: dict[Rules, list[str]] = {}
    for bundles in sorted(([each for each in mix[::-1] if each] for mix in mixes), key=len):
        if not _clash(bundles):
            added = list(dict.fromkeys(itertools.chain(*bundles)))
            sets.setdefault(changed(base, added), _names(added))
    return sets


def _own(base: Rules, rule: object) -> list[str]:
    """Those of a table's `names` that a rule speaks of."""
    name = _split(rule)[0]
    subjects = [_subject(each) for each in NAMED_RULE_SETS.get(name, [rule])]
    return [each for each in base.names if _subject(each) in subjects]


def _without(base: Rules, names: Collection[str]) -> Rules:
    """A table with some of its `names` back at their defaults."""
    kept = map(_subject, {*base.option_names} - {*names})
    options = Rules(**{name.replace("-", "_"): base[name] for name in kept})
    options.check_points()
    return changed(options, [rule for rule in base.own if rule.label not in names])


def _switch(base: Rules, bundle: Bundle) -> Variation:
    """The table with a bundle, or if it has all of that already, without it."""
    name = "+".join(_names(bundle))
    has = {rule.name for rule in base.own}
    added = [rule for rule in bundle if _subject(rule) not in has]
    if (rules := changed(base, added)) == base:
        own = [each for rule in bundle for each in _own(base, rule)]
        return Variation(_without(base, own), name, is_on=False)
    if {*rules.names} < {*base.names}:  # it only took away, as NAME=off does
        name = "+".join(_names(each for each in base.names if each not in rules.names))
        return Variation(rules, name, is_on=False)
    return Variation(rules, name, is_on=True)


def _switches(base: Rules, bundle: Bundle) -> list[Variation]:
    """What comes of varying a bundle. An option with no value has the table's own, if any."""

    def levels(rule: object) -> list[Any]:
        name, value = _split(rule)
        return (name in OPTIONS and value is None and _own(base, rule)) or _levels(rule)

    tried = (_switch(base, each) for each in itertools.product(*map(levels, bundle)))
    if found := [each for each in tried if each.rules != base]:
        return found
    raise InputError(
        f"Varying {'+'.join(_names(bundle))} changes nothing under {base} rules. "
        "Name a rule to add, or one of the table's own to switch off."
    )


def _each_off(base: Rules) -> Iterator[Variation]:
    """A table without each of its own rules, but for any on which its others depend."""
    for name in base.names:
        try:
            yield Variation(_without(base, [name]), _names([name])[0], is_on=False)
        except InputError as error:
            warnings.warn(f"{name} cannot go off alone, so it has no row. {error}", stacklevel=1)


def one_at_a_time(base: Rules, vary: Vary) -> list[Variation]:
    """A table with each bundle switched alone. With none, each of its own rules goes off.

    The standard game has no such rules, so it tries the house rules. `uecda` tries its one option.
    """
    bundles = _bundles(vary)
    _refuse_namesakes(base, [*itertools.chain(*bundles)] or base.own)
    if not bundles and (base.uecda or not base.names):
        bundles = _bundles(["no-exchange"] if base.uecda else HOUSE_RULES)
    rows = [row for bundle in bundles for row in _switches(base, bundle)]
    distinct: dict[Rules, Variation] = {}
    for row in rows or _each_off(base):
        distinct.setdefault(row.rules, row)
    _refuse_too_many(1 + len(distinct))
    return list(distinct.values())
