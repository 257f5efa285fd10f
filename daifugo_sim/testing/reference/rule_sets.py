"""A rule set as a caller gives it: read, checked as a whole, and named."""

from daifugo_sim.testing.reference.options import DEFAULTS, Options, name_of, read_options
from daifugo_sim.testing.reference.own import own_name
from daifugo_sim.testing.reference.plays import check_own_rules


def options_of(rules: object) -> Options:
    """Read a collection of names and of rules of one's own (V21), which are callables.

    A `Rules` gives its `option_names` and its `own`. Anything else is read from its `str`, as names
    joined by "+".

    An unknown name, a bad value, two values for one option, a ban on a single card, or a change to
    `uecda` other than `no-exchange` is a ValueError.
    """
    options = read_options(rules)
    if options.own:
        check_own_rules(options)
    return options


def rule_names(rules: object) -> list[str]:
    """The names that a record has: in a fixed order, without defaults, and own rules last.

    Named rule sets are spelt out, except `uecda`, which is more than its options.
    """
    options = options_of(rules)
    if options.uecda:
        return ["no-exchange", "uecda"] if options.no_exchange else ["uecda"]
    chosen = options.by_name()
    names = [name_of(name, value) for name, value in chosen.items() if value != DEFAULTS[name]]
    return [*names, *map(own_name, options.own)]
