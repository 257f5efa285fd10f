"""`rules`: which options are there, and what do some of them add up to?"""

import inspect

import numpy as np
import pandas as pd

from daifugo_sim.core.masks import cards_dealt, masks_of, points_for
from daifugo_sim.core.own_rules import COUNTS, KEY_SHIFT, SWITCHES, OwnRule
from daifugo_sim.core.rules import IN_UECDA, NAMED_RULE_SETS, OPTIONS, Rules, spelt
from daifugo_sim.core.values import Switch
from daifugo_sim.display.formatting import count
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.notation.rules import RulesLike, listed, rules_from

_ONLY_IN_UECDA = {
    "U3": "The deal starts with the last hand's Millionaire.",
    "U5": "A joker in a group declares its suit. It counts as that card, for locks and 8s too.",
    "U6": "In a sequence, the joker may stand below the 3 or above the 2.",
    "U14": "A leader may pass.",
    "U15": "A player answers their own play too, and may cover it.",
    "U17": "After 20 passes in a row, the places still free go by lot.",
    "U23": "The Millionaire and the Rich are not told which of their cards were the tribute.",
}


def _row(name: str, rule: str, meaning: str) -> dict[str, str]:
    option = OPTIONS[name]
    japanese = option.japanese.split()[0]
    return {"rule": rule, "clause": option.clause, "japanese": japanese, "meaning": meaning}


def _on_offer(name: str) -> dict[str, str]:
    """The row for an option in the list of them all, with its default."""
    option, values = OPTIONS[name], OPTIONS[name].values
    if isinstance(values, Switch):
        return _row(name, name, f"{option.help}.")
    meaning = f"{option.help}. By default, {values.text(option.default)}."
    return _row(name, f"{name}={values.placeholder}", meaning)


def _in_force(name: str, rule_set: Rules) -> dict[str, str]:
    """The row for an option, with the value that it has in a rule set."""
    option, value = OPTIONS[name], rule_set[name]
    ending = "" if value is True else f": {option.values.words(value)}"
    return _row(name, spelt(name, value), f"{option.help}{ending}.")


def _own_row(rule: OwnRule) -> dict[str, str]:
    """The row for a rule of one's own: its docstring's first line, and what its table changes."""
    entries = np.frombuffer(rule.entries, "<i8")
    fields = {name: 1 << bit for bit, name in enumerate(SWITCHES)}
    fields |= {name: 15 << shift for name, shift in COUNTS.items()}
    plays = {
        name: {*(entries[entries & bits != 0] >> KEY_SHIFT + 2)} for name, bits in fields.items()
    }
    changes = [f"{name} for {count(len(each), 'play')}" for name, each in plays.items() if each]
    function = getattr(rule.function, "func", rule.function)  # within any `functools.partial`
    said = (inspect.getdoc(function) or "").partition("\n")[0] if function else ""
    meaning = f"{said} It changes {', '.join(changes) or 'nothing'}.".strip()
    return {"rule": rule.name, "clause": "V21", "meaning": meaning}


def rules(*names: RulesLike) -> pd.DataFrame:
    """A row for each option and named table; or for each option that these names add up to."""
    if names:
        rule_set = rules_from([each for name in names for each in listed(name)])
        rows = [_in_force(name.partition("=")[0], rule_set) for name in rule_set.option_names]
        rows += map(_own_row, rule_set.own)
        rows += [
            _in_force(name, rule_set) for name in OPTIONS if rule_set.uecda and name in IN_UECDA
        ]
        rows += [
            {"rule": "uecda", "clause": clause, "meaning": words}
            for clause, words in _ONLY_IN_UECDA.items()
            if rule_set.uecda
        ]
    else:
        rows = [*map(_on_offer, OPTIONS)]
        named = {name: ", ".join(each) for name, each in sorted(NAMED_RULE_SETS.items()) if each}
        rows += [{"rule": name, "meaning": f"The same as {each}."} for name, each in named.items()]
    return pd.DataFrame(rows, columns=["rule", "clause", "japanese", "meaning"]).fillna("")


def summary_of(rule_set: Rules) -> str:
    """What no option says by itself: the deal, the titles and their points."""
    share, extra = divmod(deck := cards_dealt(masks := masks_of(rule_set)), rule_set.players)
    each = f"{share} or {share + 1}" if extra else share
    *others, last = titles_for(rule_set.players)
    most, least = (points_for(place, False, masks) for place in (0, rule_set.players - 1))
    return (
        f"{rule_set.players} players share {deck} cards, {each} each. They finish as "
        f"{', '.join(others)} and {last}, for {most} down to {least} points."
    )
