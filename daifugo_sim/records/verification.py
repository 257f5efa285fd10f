"""Checking a file of records against the rules."""

import dataclasses
from collections import Counter
from collections.abc import Callable

from daifugo_sim.errors import RecordError
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.records.bulk import BulkCheck
from daifugo_sim.records.checking import read
from daifugo_sim.records.diagnosis import Diagnosis
from daifugo_sim.records.reading import NOT_UTF_8, Source, scan


@dataclasses.dataclass
class Verification:
    """How many records were checked, how many were bad, and the first fault of each bad one.

    `supplied_passes` counts those that `implied_passes` put into the legal records, and
    `records_with_supplied_passes` the records that needed any. `legal_under` counts the bad
    records that each option would make legal.
    """

    checked: int = 0
    bad: int = 0
    problems: list[RecordError] = dataclasses.field(default_factory=list)
    supplied_passes: int = 0
    records_with_supplied_passes: int = 0
    legal_under: Counter[str] = dataclasses.field(default_factory=Counter)

    def __bool__(self) -> bool:
        return not self.bad

    def __str__(self) -> str:
        verdict = f"{self.bad:,} bad" if self.bad else "all legal"
        text = f"Checked {self.checked:,} {'match' if self.checked == 1 else 'matches'}: {verdict}."
        for option, cured in self.legal_under.most_common(self.bad > 1):
            share = "All" if cured == self.bad else f"{cured:,}"
            text += f" {share} of those {'is' if cured == 1 else 'are'} legal under {option}."
        if self.supplied_passes:
            passes = (
                "1 pass was"
                if self.supplied_passes == 1
                else f"{self.supplied_passes:,} passes were"
            )
            text += f" {passes} supplied, in {self.records_with_supplied_passes:,} of them."
        return text


def verify(
    path: Source,
    *,
    rules: RulesLike = None,
    implied_passes: bool = False,
    on_problem: Callable[[RecordError], object] | None = None,
) -> Verification:
    """Check one record, or all of a file or of standard input (`-`). It is true if all pass.

    `rules` apply to records that name none, and supply any rules of one's own that a record names.
    `implied_passes` reads logs that leave passes out.
    `on_problem` is given each fault in place of the result's list, so that memory stays constant.
    """
    rules = rules_from(rules)
    result, bulk, diagnosis = Verification(), BulkCheck(rules), Diagnosis(rules, implied_passes)
    for line, record in scan(path, "replace", None if implied_passes else bulk.passes):
        result.checked += 1
        try:
            if isinstance(record, RecordError):
                raise record
            replayed = read(record, rules, implied_passes, may_stop=False)
            if fault := replayed.fault:
                fault.legal_under = diagnosis.options_for(record, replayed)
                result.legal_under.update(fault.legal_under)
                raise fault
            supplied = replayed.supplied_passes
            result.supplied_passes += supplied
            result.records_with_supplied_passes += supplied > 0
        except RecordError as error:
            error.line = line
            if "\N{REPLACEMENT CHARACTER}" in error.reason:  # harmless in a name, but not here
                error.reason += f". This is {NOT_UTF_8}"
            result.bad += 1
            (on_problem or result.problems.append)(error.with_traceback(None))
    result.checked += bulk.passed
    return result
