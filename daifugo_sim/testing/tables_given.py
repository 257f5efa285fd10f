"""A user's rules, as the reference takes them."""

from typing import Any

from daifugo_sim.testing import reference


def for_the_reference(rules: Any) -> reference.Options:
    """The options of some rules. Any own rule is loaded, and gets the label that records have."""
    parts = rules if isinstance(rules, list | tuple | set | frozenset) else [rules]
    if any(callable(each) or ":" in str(each) or getattr(each, "own", ()) for each in parts):
        from daifugo_sim.notation.rules import rules_from  # the rest of the kit needs no numba

        rules = rules_from(rules)
    return reference.options_of(rules)
