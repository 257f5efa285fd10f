"""One number that stands for all the engine's games."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.driver import play_chunk
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core import outcome
from daifugo_sim.core.rules import FIRST_RULES, Rules, first_rules, format_for
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.setup import Setup


def _pairs(packed: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(sum((packed >> 4 * seat & 3) << 2 * seat for seat in range(4)))


def _in_format_1(chunk: Chunk) -> bytes:
    """The bytes that release aca86c0 kept of these matches, and over which it took the checksum."""
    packed = chunk.outcomes
    words = _pairs(packed) | outcome.TURNS.of(packed) << 8 | outcome.REVOLUTIONS.of(packed) << 16
    words |= outcome.STOPS.of(packed) << 20
    for shift, field in ((24, outcome.JOKER_DEALT), (26, outcome.JOKER_HELD)):
        words |= np.log2(field.of(packed)).astype(np.int64) << shift
    return _pairs(chunk.seatings).astype("u1").tobytes() + bytes(words.astype("<u4"))


def _in_format_2(chunk: Chunk) -> bytes:
    """The same for the other tables. It too is frozen, however the engine packs an outcome."""
    fields = outcome.TITLES, outcome.TURNS, outcome.REVOLUTIONS, outcome.STOPS
    places = zip(
        (*fields, outcome.JOKER_DEALT, outcome.JOKER_HELD), (0, 24, 33, 38, 44, 50), strict=True
    )
    words = sum(field.of(chunk.outcomes) << shift for field, shift in places)
    return np.append(chunk.seatings, words).astype("<i8").tobytes()


def _checksum(seed: int, rules: Rules, checksum: int) -> int:
    strategies = strategies_from((["random", "greedy"] * 3)[: rules.players], 3, MAX_SEATS)
    for seats in ("balanced", "fixed"):
        chunk = play_chunk(Plan(strategies, Setup(seed, rules, 5, seats)), 0, 64)
        in_format = _in_format_1 if format_for(rules) == 1 else _in_format_2
        checksum = zlib.crc32(in_format(chunk), checksum)
    return checksum


def signature() -> int:
    """A checksum of 4,096 fixed matches: both yardsticks, both seatings, 32 rule sets.

    A change that only makes the engine faster leaves it as it is, and so does a new rule.
    """
    checksum = 0
    for number in range(1 << len(FIRST_RULES)):
        checksum = _checksum(number, first_rules(number), checksum)
    return checksum


def signature_under(rules: Rules) -> int:
    """What a saved run holds: the signature, carried on through its own rules if they are newer."""
    return signature() if format_for(rules) == 1 else _checksum(0, rules, signature())
