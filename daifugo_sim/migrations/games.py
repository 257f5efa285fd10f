"""Pickled games of older formats, as the data that `game.pickling` reads today.

Format 1 is that of 0.1.0. It holds the raw memory of that release's engine, whose layout is
frozen here, inside two classes that pickle looks for under their old names.
"""

import sys
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from daifugo_sim.notation.cards import format_cards

Data = dict[str, Any]

_RULES = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire", "no-exchange")  # by bit
_CARDS = ("hands", "dealt", "gave", "received")
_TABLE = (
    *("seat", "top", "owner", "waiting", "revolution", "jack_back", "lock", "alive", "titles"),
    *("defender", "turn", "revolutions", "eight_stops"),
)
_NO_TITLES = -1


def _words(*names: str, shape: tuple[int, ...] = ()) -> list[Any]:
    return [(name, np.int64, shape) for name in names]


_SEEN = [
    *_words("rules", "hand_number", "hand_count", "last_titles", "to_give"),
    *_words("hand", "unseen", "gave", "received", "seat"),
    *_words("counts", "points", shape=(4,)),
    *_words("table", shape=(len(_TABLE),)),
    *_words("turns", shape=(212, 2)),
]
_SCRATCH = [
    *_words("stream", "draws", "decisions"),
    ("memory", np.int64, 128),
    ("float_memory", np.float64, 128),
]
_MATCH = np.dtype(
    [
        *_words("seating", "deals", "choices", "joker_held", "move_count"),
        *_words(*_CARDS, shape=(4,)),
        ("seen", _SEEN),
        *_words("moves", shape=(512,)),
        ("scratch", _SCRATCH, 4),
    ]
)


class _Setup(NamedTuple):
    seed: int
    rules: int
    hands: int
    seats: str


class _Match:
    """Receives the attributes of a match of 0.1.0."""

    memory: bytearray
    setup: _Setup
    number: int
    deals: dict[int, list[int]]
    tributes: dict[int, dict[int, int]]

    @property
    def record(self) -> Any:
        return np.frombuffer(self.memory, _MATCH)[0]


def _provide(module: str, name: str, value: type) -> None:
    """Let pickle find a class in a module that is gone."""
    setattr(sys.modules.setdefault(module, ModuleType(module)), name, value)


# A pickle names `Game` before these, and importing `Game` imports this module.
_provide("daifugo_sim.game.course", "Course", _Match)
_provide("daifugo_sim.game.setup", "Setup", _Setup)


def _by_seat(word: int) -> list[int]:
    """Unpack a word that has two bits for each of four seats."""
    return [int(word) >> 2 * seat & 3 for seat in range(4)]


def _texts(hands: Any) -> list[str]:
    return [format_cards(int(hand)) for hand in hands]


def _notes(scratch: Any) -> Data:
    return {name: scratch[name].tolist() for name in ("decisions", "memory", "float_memory")}


def _position(match: Any) -> Data:
    seen = match["seen"]
    table = dict(zip(_TABLE, seen["table"].tolist(), strict=True))
    table |= {name: _by_seat(table[name]) for name in ("waiting", "alive", "titles", "defender")}
    return {name: _texts(match[name]) for name in _CARDS} | {
        "hand": int(seen["hand_number"]),
        "points": seen["points"].tolist(),
        "last_titles": None if seen["last_titles"] == _NO_TITLES else _by_seat(seen["last_titles"]),
        "to_give": int(seen["to_give"]),
        "turns": seen["turns"][: table["turn"]].tolist(),
        "table": table,
        "notes": [*map(_notes, match["scratch"])],
    }


def _from_format_1(attributes: Data) -> Data:
    """Take the history out of a game's attributes, and give it in format 2."""
    start, now = attributes.pop("_origin"), attributes.pop("_course")
    rules = [name for bit, name in enumerate(_RULES) if start.setup.rules >> bit & 1]
    return {
        "format": 2,
        "setup": start.setup._asdict() | {"rules": rules},
        "match": start.number,
        "players": attributes.pop("_players"),
        "is_seeded": attributes.pop("_is_seeded"),
        "deals": {hand: _texts(deal) for hand, deal in start.deals.items()},
        "tributes": {hand: _texts(each.values()) for hand, each in start.tributes.items()},
        "start": _position(start.record),
        "moves": attributes.pop("_moves"),
        "notes_by_index": {at: _notes(each) for at, each in attributes.pop("_scratches").items()},
        "notes_if_played": {move: _notes(each) for move, each in attributes.pop("_asked").items()},
        "notes_now": [*map(_notes, now.record["scratch"])],
    }


def _fill_in(history: Data) -> None:
    """Add the keys that format 2 lacks or may lack. At the rules that it had, each is implied."""
    history.setdefault("finishes", {})
    history.setdefault("is_from_logs", False)
    table = history["start"]["table"]
    passed = [
        int(table["top"] and is_in and not table["waiting"][seat] and seat != table["owner"])
        for seat, is_in in enumerate(table["alive"])
    ]
    zeros = ("backward", "idle", "rank_lock", "pile", "owed", "deferred", "chosen")
    history["start"]["table"] = dict.fromkeys(zeros, 0) | {"passed": passed} | table
    history["pairs"] = {  # the first pair traded two cards, and the second one
        hand: [2 - len(text.split()) for text in texts]
        for hand, texts in history["tributes"].items()
    }


def migrate(attributes: Data) -> None:
    """Bring the attributes of a pickled `Game` up to date, in place."""
    if "_history" not in attributes:
        attributes["_history"] = _from_format_1(attributes)
    if attributes["_history"]["format"] == 2:
        _fill_in(attributes["_history"])
