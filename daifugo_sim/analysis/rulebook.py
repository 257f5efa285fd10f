"""`rules`: which options are there, and what do some of them add up to?"""

import pandas as pd

from daifugo_sim.core.masks import deck_of, masks_of
from daifugo_sim.core.moves import size
from daifugo_sim.core.rules import NAMED_TABLES, OPTIONS, Rules, spelt
from daifugo_sim.core.values import Switch
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.notation.rules import RulesLike, rules_from


def _row(name: str, rule: str, meaning: str) -> dict[str, str]:
    option = OPTIONS[name]
    japanese = option.japanese.split()[0]
    return {"rule": rule, "clause": option.clause, "japanese": japanese, "meaning": meaning}


def _on_offer(name: str) -> dict[str, str]:
    option, values = OPTIONS[name], OPTIONS[name].values
    if isinstance(values, Switch):
        return _row(name, name, f"{option.help}.")
    meaning = f"{option.help}. By default, {values.text(option.default)}."
    return _row(name, f"{name}={values.placeholder}", meaning)


def _in_force(name: str, table: Rules) -> dict[str, str]:
    option, value = OPTIONS[name], table[name]
    ending = "" if value is True else f": {option.values.words(value)}"
    return _row(name, spelt(name, value), f"{option.help}{ending}.")


def rules(*names: RulesLike) -> pd.DataFrame:
    """A row for each option and named table; or for each option that these names add up to."""
    if names:
        parts = [[name] if isinstance(name, str | Rules) else name or () for name in names]
        table = rules_from([str(name) for part in parts for name in part])
        rows = [_in_force(name.partition("=")[0], table) for name in table.names]
    else:
        rows = [*map(_on_offer, OPTIONS)]
        tables = {name: ", ".join(each) for name, each in sorted(NAMED_TABLES.items()) if each}
        rows += [{"rule": name, "meaning": f"The same as {each}."} for name, each in tables.items()]
    return pd.DataFrame(rows, columns=["rule", "clause", "japanese", "meaning"]).fillna("")


def summary_of(table: Rules) -> str:
    """What no option says by itself: the deal, the titles and their points."""
    share, extra = divmod(deck := size(deck_of(masks_of(table))), table.players)
    each = f"{share} or {share + 1}" if extra else share
    *others, last = titles_for(table.players)
    return (
        f"{table.players} players share {deck} cards, {each} each. They finish as "
        f"{', '.join(others)} and {last}, for {table.players - 1} down to 0 points."
    )
