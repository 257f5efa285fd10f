"""The kinds of value that an option can have.

Each reads a value from Python or from text, and gives it back as text and as the engine's number.
"""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

RANK_LETTERS, SUIT_LETTERS = "3456789TJQKA2", "cdhs"
REAL_CARDS = tuple(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS)
NEVER = 99
"""The engine's number for `none`, where the value is the least size of some kind of play."""


class Values:
    """What an option may be set to."""

    wanted: str
    """The values in words, for an error."""

    placeholder: str
    """The values in as few letters as can be, for a list."""

    to_try: Sequence[Any] = ()
    """What a sweep tries when it is given none: nothing, if there are too many."""

    def read(self, value: Any) -> Any:
        """A value in its one form, or None if it is not one of these."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """The value that some text names, or None if it names none of these."""
        return self.read(text)

    def text(self, value: Any) -> str:
        """A value as users type it."""
        return str(value)

    def words(self, value: Any) -> str:
        """A value for the end of a sentence."""
        return self.text(value)

    def number(self, value: Any) -> int:
        """A value as the engine takes it."""
        return int(value)


class Switch(Values):
    """On or off."""

    wanted, placeholder, to_try = "on or off", "", (True,)

    def read(self, value: Any) -> bool | None:
        return bool(value) if value in (True, False) else None

    def parse(self, text: str) -> bool | None:
        return {"on": True, "true": True, "off": False, "false": False}.get(text.lower())

    def text(self, value: bool) -> str:
        return "on" if value else "off"


class Number(Values):
    """A whole number within bounds. If there may be `none`, that is 0 in Python."""

    def __init__(self, least: int, most: int, none: bool = False) -> None:
        self._range, self._none = range(least, most + 1), none
        self.wanted = f"from {least} to {most}" + ", or none" * none
        self.placeholder, self.to_try = f"{least}..{most}", self._range

    def read(self, value: Any) -> int | None:
        if self._none and value in (0, None, "none"):
            return 0
        is_whole = isinstance(value, numbers.Real) and not isinstance(value, bool)
        return int(value) if is_whole and value in self._range else None

    def parse(self, text: str) -> int | None:
        return self.read(next((n for n in self._range if str(n) == text), text.lower()))

    def text(self, value: int) -> str:
        return "none" if self._none and not value else str(value)

    def number(self, value: int) -> int:
        return NEVER if self._none and not value else value


class Word(Values):
    """One of a few words, each with its meaning. The engine has its place among them."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings, (*others, last) = meanings, meanings
        self.wanted, self.placeholder = f"{', '.join(others)} or {last}", "|".join(meanings)
        self.to_try = list(meanings)

    def read(self, value: Any) -> str | None:
        return word if (word := str(value).lower()) in self._meanings else None

    def words(self, value: str) -> str:
        return self._meanings[value]

    def number(self, value: str) -> int:
        return list(self._meanings).index(value)


class Ranks(Values):
    """A set of ranks. The engine has bit n for rank n."""

    wanted, placeholder = f"none, or rank letters ({RANK_LETTERS}) such as 8 or 28", "RANKS"

    def read(self, value: Any) -> str | None:
        letters = str(value).upper().replace("10", "T").replace(",", "")
        if letters == "NONE":
            return "none"
        is_sound = letters and {*letters} <= {*RANK_LETTERS} and len({*letters}) == len(letters)
        return "".join(each for each in "23456789TJQKA" if each in letters) if is_sound else None

    def words(self, value: str) -> str:
        return value if value == "none" else ", ".join(value)

    def number(self, value: str) -> int:
        return sum(1 << rank for rank, letter in enumerate(RANK_LETTERS) if letter in value)


class Card(Values):
    """A real card. The engine has its bitboard."""

    wanted, placeholder = "a real card, such as 3d", "CARD"

    def read(self, value: Any) -> str | None:
        name = str(value).replace("10", "T").capitalize()
        return name if name in REAL_CARDS else None

    def number(self, value: str) -> int:
        return 1 << REAL_CARDS.index(value)
