"""One number that stands for all the engine's games."""

import zlib

from daifugo_sim.batch.driver import play_chunk
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core.setup import SEATINGS, Setup
from daifugo_sim.core.table import SEATS
from daifugo_sim.notation.rules import RULE_NAMES


def signature() -> int:
    """A checksum of 4,096 fixed matches: both yardsticks, both seatings, every rule set.

    A change that only makes the engine faster leaves it as it is.
    """
    strategies, checksum = strategies_from(["random", "greedy"] * 2, SEATS, SEATS), 0
    for rules in range(1 << len(RULE_NAMES)):
        for seats in SEATINGS:
            chunk = play_chunk(Plan(strategies, Setup(rules, rules, 5, seats)), 0, 64)
            content = chunk.seatings.tobytes() + chunk.outcomes.astype("<u4").tobytes()
            checksum = zlib.crc32(content, checksum)
    return checksum
