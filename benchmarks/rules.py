"""Tables with choices and with rules of one's own, and `balance`."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.baseline import baseline_turn_rate
from benchmarks.ladder import CHOICES
from benchmarks.measuring import COMMAND, ROUNDS, Row, alternate, run, seconds, turn_rate
from daifugo_sim.notation.rules import rules_from


def ambulance(play: Any, effect: Any) -> None:
    """Two 9s or two 6s clear the table."""
    if play.count("9") >= 2 or play.count("6") >= 2:
        effect.stop = True


def sandstorm(play: Any, effect: Any) -> None:
    """Three 3s beat anything."""
    effect.trump = play.count("3") == 3


def no_triples(play: Any, effect: Any) -> None:
    """No play has three cards, which rules out some move of nearly every hand."""
    effect.banned = play.size == 3


def _spread(times: list[float], digits: int) -> str:
    least, median, most = (f"{each(times):.{digits}f}" for each in (min, statistics.median, max))
    return f"{median} s ({least} to {most})"


def turns() -> Iterator[Row]:
    """Turns a second of four `greedy`, beside the baseline's at the standard table."""
    for table in (CHOICES, "partial-lock", ambulance, sandstorm, no_triples):
        rules = rules_from(table)
        ours = partial(turn_rate, ["greedy"] * 4, rules)
        ratio = alternate(ours, partial(baseline_turn_rate, "gggg"))
        yield Row(f"{rules}: {ratio.ours / 1e6:.0f} M turns/s", str(ratio), "1×")


def tabulating() -> Iterator[Row]:
    """Calling an own rule for every play and order."""
    for table in ("standard", "japanese"):
        times = [seconds(partial(rules_from, [ambulance, table])) for _ in range(ROUNDS)]
        yield Row(f"at {table}", _spread(times, 2), "0.5 s")


def balancing() -> Iterator[Row]:
    """`balance --rule japanese` as a whole command on every core, once it has compiled."""
    command = [*COMMAND, "balance", "--rule", "japanese", "--seed", "1"]
    yield Row("twelve rows", _spread([run(command)[0] for _ in range(4)][1:], 1), "30 s")
