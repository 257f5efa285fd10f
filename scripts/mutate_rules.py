"""Show that the tests can fail: break each clause of docs/rules.md in a copy of the engine.

    python scripts/mutate_rules.py [CLAUSE ...]

The copy runs with NUMBA_DISABLE_JIT=1, so nothing is compiled. The exit status is 1 if a break goes
unnoticed, if a clause has none, or if the text to replace is no longer in the source.
"""

import contextlib
import io
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]

TESTS = [  # the quickest first, since a run stops at its first failure
    "tests/core/test_clauses.py",
    "tests/core/test_table_clauses.py",
    "tests/core/test_more_clauses.py",
    "tests/core/test_uecda_clauses.py",
    "tests/core/test_uecda.py::test_a_wrong_record_is_told_the_contests_clause",
    "tests/core/test_positions.py::test_the_examples",
    "tests/core/test_positions.py::test_and_so_they_do_where_two_jokers_and_long_hands_meet",
    "tests/core/test_positions.py::test_and_so_they_do_on_a_thousand_more_positions",
    "tests/core/test_uecda.py::test_positions_agree_with_the_reference",
    "tests/core/test_chance.py::test_a_deal_is_the_whole_deck_with_the_extra_card_anywhere",
    "tests/core/test_chance.py::test_each_hand_is_a_fresh_shuffle",
]
PATIENCE = 300  # seconds

# Four lines to a break: its clause, file and effect; the text; what replaces it; and a blank line.
BREAKS = Path(__file__).with_name("rule_breaks.txt")


class Break(NamedTuple):
    """One wrong version of a rule."""

    clause: str
    file: Path
    effect: str
    right: str
    wrong: str


def read_breaks() -> list[Break]:
    """Every break, once it is certain that all of them apply and that they cover the rules."""
    breaks, complaints = [], []
    for block in BREAKS.read_text("utf-8").strip().split("\n\n"):
        heading, right, wrong = block.splitlines()
        clause, file, effect = heading.split(maxsplit=2)
        each = Break(clause, Path("daifugo_sim", file), effect, right[2:], wrong[2:])
        if (count := (ROOT / each.file).read_text("utf-8").count(each.right)) != 1:
            complaints.append(f"{clause}: {file} has {each.right!r} {count} times, not once.")
        breaks.append(each)
    clauses = re.findall(r"^- \*\*(\w\d+)\*\*", (ROOT / "docs/rules.md").read_text("utf-8"), re.M)
    if unmatched := set(clauses) ^ {each.clause for each in breaks}:
        complaints.append(f"The rules and the breaks differ in {', '.join(sorted(unmatched))}.")
    if complaints:
        sys.exit("\n".join([*complaints, f"Bring {BREAKS.name} up to date."]))
    return breaks


def _run_tests(copy: Path) -> tuple[int, str]:
    import pytest

    os.chdir(copy)
    sys.path.insert(0, str(copy))
    sys.dont_write_bytecode = True  # or a break could outlive its turn
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = pytest.main(["-xq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *TESTS])
    return status, output.getvalue()


def first_failure(copy: Path) -> str | None:
    """The name of the first test that fails in a copy of the project."""
    os.environ["NUMBA_DISABLE_JIT"] = "1"
    context = multiprocessing.get_context("forkserver")  # so that the libraries load only once
    context.set_forkserver_preload(["hypothesis.strategies", "numba", "pandas", "pytest"])
    with context.Pool(1) as pool:
        status, output = pool.apply_async(_run_tests, [copy]).get(PATIENCE)
    failed = re.search(r"^FAILED \S+?::(\w+)", output, re.M)
    if status and not failed:  # a break that stops the import shows nothing about a test
        sys.exit(f"The tests did not run:\n{output}")
    return failed[1] if failed else None


def main(clauses: list[str]) -> int:
    """Try the breaks of these clauses, or of all."""
    breaks = [each for each in read_breaks() if each.clause in clauses or not clauses]
    if not breaks:
        sys.exit(f"There is no clause {' or '.join(clauses)}.")
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in ("daifugo_sim", "tests"):
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        if failure := first_failure(copy):
            sys.exit(f"{failure} fails with nothing broken.")
        for each in breaks:
            source = (ROOT / each.file).read_text("utf-8")
            (copy / each.file).write_text(source.replace(each.right, each.wrong), "utf-8")
            failure = first_failure(copy)
            (copy / each.file).write_text(source, "utf-8")
            caught += failure is not None
            print(f"{each.clause:<3}  {each.effect:<50}  {failure or 'NOT CAUGHT'}", flush=True)
    count = len({each.clause for each in breaks})
    print(f"{caught} of {len(breaks)} breaks were caught, in {count} clauses.")
    return int(caught < len(breaks))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
