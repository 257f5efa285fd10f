"""One number that stands for all the engine's games."""

import zlib

from daifugo_sim.batch.driver import play_chunk
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.table import SEATS
from daifugo_sim.notation.rules import rule_bits, rules_of

_FROZEN = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire", "no-exchange")
"""Saved runs hold the signature, so one more name here would strand them all."""


def _checksum(seed: int, rules: int, checksum: int) -> int:
    strategies = strategies_from(["random", "greedy"] * 2, SEATS, SEATS)
    for seats in ("balanced", "fixed"):
        chunk = play_chunk(Plan(strategies, Setup(seed, rules, 5, seats)), 0, 64)
        content = chunk.seatings.tobytes() + chunk.outcomes.astype("<u4").tobytes()
        checksum = zlib.crc32(content, checksum)
    return checksum


def signature() -> int:
    """A checksum of 4,096 fixed matches: both yardsticks, both seatings, 32 rule sets.

    A change that only makes the engine faster leaves it as it is, and so does a new rule.
    """
    checksum = 0
    for number in range(1 << len(_FROZEN)):
        names = [name for bit, name in enumerate(_FROZEN) if number >> bit & 1]
        checksum = _checksum(number, rule_bits(names), checksum)
    return checksum


def signature_under(rules: int) -> int:
    """What a saved run holds: the signature, carried on through its own rules if they are newer."""
    is_covered = set(rules_of(rules).names) <= set(_FROZEN)
    return signature() if is_covered else _checksum(0, rules, signature())
