"""Checking a file of records against the rules."""

import dataclasses
from collections.abc import Callable

from daifugo_sim.errors import RecordError
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.records.checking import read
from daifugo_sim.records.quick import QuickCheck
from daifugo_sim.records.reading import Source, scan


@dataclasses.dataclass
class Verification:
    """How many records were checked, how many were bad, and the first fault of each bad one."""

    checked: int = 0
    bad: int = 0
    problems: list[RecordError] = dataclasses.field(default_factory=list)

    def __bool__(self) -> bool:
        return not self.bad

    def __str__(self) -> str:
        verdict = f"{self.bad:,} bad" if self.bad else "all legal"
        return f"Checked {self.checked:,} {'match' if self.checked == 1 else 'matches'}: {verdict}."


def verify(
    path: Source,
    *,
    rules: RulesLike = None,
    implied_passes: bool = False,
    on_problem: Callable[[RecordError], object] | None = None,
) -> Verification:
    """Check one record, or all of a file or of standard input (`-`). It is true if all pass.

    `rules` apply to records that name none. `implied_passes` reads logs that leave passes out.
    `on_problem` is given each fault in place of the result's list, so that memory stays constant.
    """
    rules = rules_from(rules)
    result, quick = Verification(), QuickCheck(rules)
    for line, record in scan(path, False, None if implied_passes else quick.passes):
        result.checked += 1
        try:
            if isinstance(record, RecordError):
                raise record
            read(record, rules, implied_passes, may_stop=False)
        except RecordError as error:
            error.line = line
            result.bad += 1
            (on_problem or result.problems.append)(error.with_traceback(None))
    result.checked += quick.passed
    return result
