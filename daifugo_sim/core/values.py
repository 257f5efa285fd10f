"""The kinds of value that an option can have.

Each reads a value from Python or from text, and gives it back as text and as the engine's number.
"""

import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

RANK_LETTERS, SUIT_LETTERS = "3456789TJQKA2", "cdhs"
REAL_CARDS = tuple(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS)
DRAWN = "drawn"
MOST_POINTS = 1000  # for a place, either way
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
    """A real card, or `DRAWN`. The engine has the card's bitboard, or 0."""

    wanted, placeholder = "a real card, such as 3d, or drawn", "CARD|drawn"

    def read(self, value: Any) -> str | None:
        name = str(value).replace("10", "T").capitalize()
        return name if name in REAL_CARDS else DRAWN if name.lower() == DRAWN else None

    def words(self, value: str) -> str:
        return "none, for a seat is drawn" if value == DRAWN else value

    def number(self, value: str) -> int:
        return 0 if value == DRAWN else 1 << REAL_CARDS.index(value)


class Numbers(Values):
    """A few whole numbers: a tuple in Python, and with commas between them in text."""

    placeholder = "N,N,..."

    def read(self, value: Any) -> tuple[int, ...] | None:
        if isinstance(value, str):
            text = unicodedata.normalize("NFKC", value).replace("\N{MINUS SIGN}", "-")
            words = text.replace("、", ",").replace(",", " ").split()
            if not words or not all(re.fullmatch(r"[-+]?[0-9]{1,9}", word) for word in words):
                return None
            value = map(int, words)
        items = list(value) if isinstance(value, Iterable) else [value]
        if not all(isinstance(n, numbers.Real) and not isinstance(n, bool) for n in items):
            return None
        return None if any(n % 1 for n in items) else self._accepted(tuple(map(int, items)))

    def _accepted(self, given: tuple[int, ...]) -> tuple[int, ...] | None:
        """Some numbers in their one form, or None if the option cannot take them."""
        raise NotImplementedError

    def text(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value)) or "none"

    def words(self, value: tuple[int, ...]) -> str:
        return self.text(value).replace(",", ", ")


class Points(Numbers):
    """What each place is worth, from the first. With none, the usual points stand (V19)."""

    wanted = (
        f"a whole number for each player, such as 6,4,2,0: from -{MOST_POINTS} to {MOST_POINTS}, "
        "never rising and not all equal"
    )

    def read(self, value: Any) -> tuple[int, ...] | None:
        return () if str(value).lower() == "none" else super().read(value)

    def _accepted(self, given: tuple[int, ...]) -> tuple[int, ...] | None:
        falls = list(given) == sorted(given, reverse=True) and len({*given}) > 1
        return given if not given or (falls and max(map(abs, given)) <= MOST_POINTS) else None


class Trades(Numbers):
    """The cards that each pair trades (V19). The engine has a nibble for each pair."""

    wanted = "up to three numbers from 0 to 3, such as 2,1"

    def _accepted(self, given: tuple[int, ...]) -> tuple[int, ...] | None:
        if not 1 <= len(given) <= 3 or not {*given} <= {0, 1, 2, 3}:
            return None
        return self._accepted(given[:-1]) if len(given) > 1 and not given[-1] else given

    def number(self, value: tuple[int, ...]) -> int:
        return sum(count << 4 * pair for pair, count in enumerate(value))
