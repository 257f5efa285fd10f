"""Finding the option that a record's program plays by, where the record does not name it."""

import contextlib
import dataclasses
import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from daifugo_sim.core.rules import OPTIONS, Rules, spelt
from daifugo_sim.core.values import DRAWN, RANK_LETTERS, Ranks, Switch
from daifugo_sim.errors import InputError
from daifugo_sim.records.checking import Replayed, read
from daifugo_sim.records.writing import Json

_MOST_NAMED = 3
_HANDS_SEARCHED = 200  # in one file. Each is played under some 150 rule sets


def _values(name: str, rules: Rules) -> Iterable[Any]:
    """The values that an option may have had instead. Where there are too many, the usual ones."""
    values, now, places = OPTIONS[name].values, rules[name], range(rules.players, 0, -1)
    if isinstance(values, Switch):
        return [not now]
    if isinstance(values, Ranks):
        ranks = {*now} & {*RANK_LETTERS}
        toggled = ("".join(ranks ^ {letter}) or "none" for letter in RANK_LETTERS)
        return [*toggled, *RANK_LETTERS]
    usual: dict[str, Sequence[Any]] = {
        "players": [],
        "opener": ["3c", "3d", "3h", "3s", DRAWN],
        "exchange": [(1,), (2,), (3,), (1, 1), (2, 2), (3, 2), (3, 2, 1)],
        "points": [[*places], [2 * each - 2 for each in places]],
    }
    return [OPTIONS[name].default, *usual.get(name, values.to_try)]


@functools.lru_cache(maxsize=16)
def _one_step_from(rules: Rules) -> dict[str, list[str]]:
    """The names of each rule set that differs in one option, by that option as it is typed."""
    found = {}
    for name in (each for each in OPTIONS if each != "players"):
        for value in _values(name, rules):
            with contextlib.suppress(InputError):  # not every option goes with every other
                other = dataclasses.replace(rules, **{name.replace("-", "_"): value})
                if other != rules and not (rules.uecda and name == "uecda"):
                    found[spelt(name, other[name])] = list(other.names)
    return found


class Diagnosis:
    """Tries options on the bad records of a file. `rules` and `implied_passes` are `verify`'s.

    One program as a rule wrote them all, so an option that has served is tried first. The others
    are tried only on the first few records, or a large file would take hours.
    """

    def __init__(self, rules: Rules, implied_passes: bool) -> None:
        self._rules, self._implied = rules, implied_passes
        self._served, self._hands_left = list[str](), _HANDS_SEARCHED

    def _is_legal(self, record: Json, may_stop: bool) -> bool:
        with contextlib.suppress(InputError):
            return not read(record, self._rules, self._implied, may_stop).fault
        return False

    def options_for(self, record: Json, replayed: Replayed) -> list[str]:
        """A few options, each of which would make a bad record legal by itself."""
        changes = _one_step_from(replayed.state.setup.rules)
        if not (replayed.fault and (self._served or self._hands_left)):
            return []
        may_stop = not self._is_legal(record, may_stop=True)  # a log may end at the odd move

        def curing(options: Iterable[str]) -> list[str]:
            tried = (each for each in options if each in changes)
            cures = (
                each
                for each in tried
                if self._is_legal(record | {"rules": changes[each]}, may_stop)
            )
            return [*itertools.islice(cures, _MOST_NAMED)]

        found, hands = curing(self._served), replayed.fault.hand or len(record["hands"])
        if not found and hands <= self._hands_left:
            self._hands_left -= hands
            self._served += (found := curing(changes))
        return found
