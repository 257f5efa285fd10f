"""Telling an edit from what a plain Python strategy does to its own data, such as a tally."""

import contextlib
from collections.abc import Iterable, Iterator

from daifugo_sim.players.fingerprint import Fingerprint, fingerprint_of
from daifugo_sim.players.player import Player

_GREW_FROM: dict[str, set[str]] = {}  # the hashes that led to each by play alone


@contextlib.contextmanager
def watching(players: Iterable[Player]) -> Iterator[None]:
    """Note how these players' data change while they play."""
    before = {each: each.fingerprint.whole for each in players if each.in_python}
    try:
        yield
    finally:
        for player, old in before.items():
            if (new := fingerprint_of(player.strategy).whole) != old:
                _GREW_FROM.setdefault(new, set()).update({old, *_GREW_FROM.get(old, ())})


def has_grown_from(whole: str, now: Fingerprint) -> bool:
    """Whether a strategy had this hash, and nothing but its runs has changed it since."""
    return whole == now.whole or whole in _GREW_FROM.get(now.whole, ())
