"""One number that stands for all the engine's games."""

import zlib
from collections.abc import Callable

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import (
    HOUSE_RULES,
    Rules,
    switched_on,
    uses_only,
)
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.migrations.runs import as_packed_by_0_1, as_packed_by_0_2
from daifugo_sim.run.lineups import strategies_from

COVERED = (*HOUSE_RULES, "no-exchange")
"""The switches whose every mix the signature plays. Saved runs hold it, so none may be added."""


def _checksum(seed: int, rules: Rules, checksum: int, pack: Callable[..., bytes]) -> int:
    """Carry a checksum on through 64 matches with balanced seats and 64 with fixed ones."""
    strategies = strategies_from((["random", "greedy"] * 3)[: rules.players], 3, MAX_SEATS)
    for seats in ("balanced", "fixed"):
        chunk = play_chunk(Plan(strategies, Setup(seed, rules, 5, seats)), 0, 64)
        checksum = zlib.crc32(pack(chunk.seatings, chunk.outcomes), checksum)
    return checksum


def signature() -> int:
    """A checksum of 4,096 fixed matches: both baselines, both seatings, 32 rule sets.

    A change that only makes the engine faster leaves it as it is, and so does a new rule.
    """
    checksum = 0
    for number in range(1 << len(COVERED)):
        checksum = _checksum(number, switched_on(COVERED, number), checksum, as_packed_by_0_1)
    return checksum


def signature_under(rules: Rules) -> int:
    """What a saved run holds: the signature, carried on through its own rules if it lacks them."""
    if uses_only(rules, COVERED):
        return signature()
    return _checksum(0, rules, signature(), as_packed_by_0_2)
