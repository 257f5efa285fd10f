"""Telling an edit from what a plain Python strategy does to its own data, such as a tally."""

import contextlib
from collections.abc import Iterator, Mapping

from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.fingerprint import Fingerprint, fingerprint_of

_MUTATED_FROM: dict[str, set[str]] = {}  # the hashes that led to each by play alone


@contextlib.contextmanager
def tracking_mutations(before: Mapping[BaseStrategy, Fingerprint]) -> Iterator[None]:
    """Note how these strategies' data change while they play, from the fingerprints given."""
    try:
        yield
    finally:
        for strategy, old in before.items():
            if (new := fingerprint_of(strategy).whole) != old.whole:
                earlier = _MUTATED_FROM.get(old.whole, ())
                _MUTATED_FROM.setdefault(new, set()).update({old.whole, *earlier})


def has_mutated_from(whole: str, now: Fingerprint) -> bool:
    """Whether a strategy had this hash, and nothing but its runs has changed it since."""
    return whole == now.whole or whole in _MUTATED_FROM.get(now.whole, ())
