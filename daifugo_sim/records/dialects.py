"""Records as apps write them, which is not always as we do."""

from collections.abc import Iterator
from typing import Any

from daifugo_sim.records.writing import Json


def _text(cards: Any) -> Any:
    """An array of cards as text. Anything else is left for the checks to judge."""
    return " ".join(cards) if type(cards) is list and {*map(type, cards)} <= {str} else cards


def _turn(turn: Any) -> Any:
    is_a_pair = type(turn) is list and len(turn) == 2 and type(turn[1]) is list
    return [turn[0], _text(turn[1] or ["pass"])] if is_a_pair else turn


def _transfer(entry: Any) -> Any:
    has_cards = type(entry) is dict and "cards" in entry
    return entry | {"cards": _text(entry["cards"])} if has_cards else entry


def _lists_in(hand: Any) -> Json:
    """Those of a hand's values that are lists, as they should be."""
    values = hand.items() if type(hand) is dict else ()
    return {key: value for key, value in values if type(value) is list}


def with_text(hand: Json) -> Json:
    """A hand with its arrays of cards as text. An empty one in a turn is the pass."""
    lists, forms = _lists_in(hand), {"deal": _text, "exchange": _transfer, "turns": _turn}
    return hand | {key: [*map(form, lists[key])] for key, form in forms.items() if key in lists}


def seats_dealt(record: Json) -> int:
    """How many seats a record's first deal has, or 0 if it has none."""
    return len(_lists_in(record["hands"][0]).get("deal", ()))


def _seats_named(record: Json) -> Iterator[Any]:
    for lists in map(_lists_in, record["hands"]):
        yield from (turn[0] for turn in lists.get("turns", ()) if type(turn) is list and turn)
        yield from (each.get("to") for each in lists.get("exchange", ()) if type(each) is dict)


def counts_from_one(record: Json, players: int) -> bool:
    """Whether a record's moves have a seat after the last, and no seat 0."""
    seats = {seat for seat in _seats_named(record) if type(seat) is int}
    return players in seats and 0 not in seats and len(seats) > 1
