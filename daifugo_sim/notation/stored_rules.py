"""Rule sets as files hold them. Nothing that a file names is ever loaded or run.

A record has only the label of an own rule, `NAME@DIGEST`, so the user must give the rule again. A
saved run and a pickle have its table too, and open by themselves.
"""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.rules import OPTIONS, Rules
from daifugo_sim.errors import InputError
from daifugo_sim.notation.rules import split_joined, with_options
from daifugo_sim.notation.tabulating import with_own

_LABEL = re.compile(r"(?:.*:)?(?P<name>[^@:]+)(?:@(?P<digest>\w*))?", re.S)


class OwnRuleError(InputError):
    """A record's own rule was not given again as it was. The record itself may be sound."""


def tables_of(rules: Rules) -> dict[str, list[str]]:
    """What to store beside `rules.names` so that `with_tables` can read them, if anything."""
    return {"own_tables": [rule.packed() for rule in rules.own]} if rules.own else {}


def _split(names: Sequence[object], given: Sequence[OwnRule] = ()) -> tuple[Rules, list[str]]:
    """The options among some stored names, and the labels of the own rules."""
    texts = [text for name in names for text in split_joined(str(name))]
    bare = {rule.name for rule in given} - {*OPTIONS}  # another program may write no digest
    labels = [text for text in texts if "@" in text or ":" in text or text in bare]
    return with_options(Rules(), [text for text in texts if text not in labels]), labels


def with_tables(stored: Mapping[str, Any]) -> Rules:
    """The rules in a saved run or a pickle, from its "rules" and what `tables_of` added."""
    names = stored["rules"]
    options, labels = _split([names] if isinstance(names, str) else names)
    tables = stored["own_tables"] if labels else []
    own = (OwnRule.unpacked(*each, options.basis) for each in zip(labels, tables, strict=True))
    return dataclasses.replace(options, own=tuple(own))


def _given_again(label: str, given: list[OwnRule]) -> OwnRule:
    """Take from the `given` rules the one that a label stands for: by its name, or by its table."""
    parts = _LABEL.fullmatch(label)
    name, digest = (parts["name"], parts["digest"]) if parts else (label, None)
    found = [rule for rule in given if rule.name == name or rule.digest == digest]
    found.sort(key=lambda rule: (rule.name != name, rule.digest != digest))
    if not found:
        raise OwnRuleError(
            f"The record has a rule of its own, {name[:40]!r}, and a name in a file runs nothing. "
            "Name it again, as --rule FILE.py:FUNCTION, or in Python as rules=[FUNCTION]."
        )
    del given[[*map(id, given)].index(id(found[0]))]
    return found[0]


@functools.lru_cache(maxsize=256)
def _recorded(names: tuple[str, ...], given: Rules, identities: tuple[int, ...]) -> Rules:
    """The work of `of_record`. Equal rules may have other functions, so `identities` is a key."""
    options, labels = _split(names, given.own)
    if not labels:
        return options
    spare = list(given.own)
    own = tuple(_given_again(label, spare) for label in labels)
    is_ready = own == given.own and options.basis == given.basis
    rules = dataclasses.replace(options, own=own) if is_ready else with_own(options, own)
    for label, rule in zip(labels, rules.own, strict=True):
        if "@" in label and label.rpartition("@")[2] != rule.digest:
            raise OwnRuleError(
                f"The rule {rule.name} has been edited since the record was made: it was "
                f"{label[:60]}, and is now {rule.label}. Give it as it was."
            )
    return rules


def of_record(names: Sequence[object], given: Rules) -> Rules:
    """The rules that a record names, with any of its own taken from those that the user gives."""
    return _recorded(tuple(map(str, names)), given, tuple(map(id, given.own)))


def restates(given: Rules, recorded: Rules) -> bool:
    """Whether a user's rules are a record's: all of them, or just those of its own."""
    only_own = bool(given.own) and not given.basis
    return given == recorded or (only_own and len(given.own) == len(recorded.own))
