"""Looking up what a rule set's own rules (V21) change of a play's effects.

All their entries are merged into one hash table, which compiled code finds in the registry. It is
at most an eighth full, so nearly every search takes one look, and most plays find an empty slot.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.own_rules import BANNED, KEY_SHIFT, TRUMP, OwnRule
from daifugo_sim.core.plays import EVERY_RANK, size_in
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.registry import finder_for, register

Slots = NDArray[np.int64]

ORDERS = ((0, 0), (1, 1), (0, 1), (1, 0))
"""Whether a revolution is in force, and whether the order is inverted: the usual pairs first."""

_CHANGES = (1 << KEY_SHIFT) - 1
_FACTOR = 0x9E3779B1  # for Fibonacci hashing: the middle bits of a product are well mixed

slots_of = finder_for(types.int64[::1])
"""Gives the hash table that has a number."""

OWN_RULES: dict[int, tuple[OwnRule, ...]] = {0: ()}
"""By the number of each hash table, the rules from which it was made."""


@jitable
def key_of(code: int, ranks: int, revolution: int, inverted: int) -> int:
    """One number for a `Play` and an order. Stored tables hold it, so it must never change."""
    return ((code << RANKS | ranks) << 1 | revolution) << 1 | inverted


@jitable
def _slot_for(slots: Slots, key: int) -> int:
    """The slot that has a key, or else the empty one where it would go."""
    last = len(slots) - 1
    slot = (key * _FACTOR >> 24) & last
    while (slots[slot] != 0) & (slots[slot] >> KEY_SHIFT != key):
        slot = (slot + 1) & last
    return slot


@jitable
def changes_at(slots: Slots, key: int) -> int:
    """What the rules change of the play and order with this key, as in an entry: often nothing."""
    return int(slots[_slot_for(slots, key)]) & _CHANGES


class Merged(NamedTuple):
    """What the masks need to know of some own rules."""

    number: int  # of their hash table in the registry
    touched: int  # all the bits that they change of any play
    odd_ranks: int  # the ranks of the real cards in their trumps and banned plays
    odd_size: int  # the fewest cards in one of those, or 0 if there is none


def merged(rules: Sequence[OwnRule]) -> Merged:
    """Put the rules' entries in one hash table, and register that."""
    changes: dict[int, int] = {}
    for rule in rules:
        for entry in np.frombuffer(rule.entries, "<i8").tolist():
            key = entry >> KEY_SHIFT
            changes[key] = changes.get(key, 0) ^ (entry & _CHANGES)
    slots = np.zeros(8 << len(changes).bit_length(), np.int64)
    touched = odd_ranks = 0
    odd_sizes = set[int]()
    for key, change in changes.items():
        slots[_slot_for(slots, key)] = key << KEY_SHIFT | change
        touched |= change
        if change & (TRUMP | BANNED):
            odd_ranks |= (key >> 2) & EVERY_RANK
            odd_sizes.add(size_in(key >> 2 + RANKS))
    digest = hashlib.sha256(slots.tobytes()).digest()
    number = 1 << 56 | int.from_bytes(digest[:7])  # above the number of any weights
    register(number, slots)
    OWN_RULES[number] = tuple(rules)
    return Merged(number, touched, odd_ranks, min(odd_sizes, default=0))
