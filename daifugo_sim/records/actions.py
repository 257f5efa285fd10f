"""A record's turns as `ACTION` records. A file has few different ones, so each is read once."""

import functools

from daifugo_sim.core.match.log import NOBODY, packed_action
from daifugo_sim.notation.turns import parse_turn


class _ActionsByTurn(dict[tuple[int, str], bytes]):
    """Each turn's action as bytes, by its seat and text. It stays small whatever a file holds."""

    def __init__(self, spelling: str | None) -> None:
        self._spelling = spelling

    def __missing__(self, turn: tuple[int, str]) -> bytes:
        seat, text = turn
        kind, move = parse_turn(text, self._spelling)
        action = packed_action(kind, seat, NOBODY, move)
        if len(self) < 20_000 and len(text) < 100:
            self[turn] = action
        return action


actions_by_turn = functools.cache(_ActionsByTurn)
"""For the `spelling_at` some rules, that mapping. Text that cannot be read is an `InputError`."""
