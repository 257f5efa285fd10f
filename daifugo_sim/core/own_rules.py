"""A rule of one's own (V21), as data: what it changes of each play's effects, in each order.

The user's function is called once for each play and order, by `notation.tabulating`. From then on
this table stands for it, in the engine, in saved files and on other machines.

An *entry* is one word. Its upper half is a *key*, which names a play and an order (`key_of` in
`own_effects`). Its lower half is what the rule changes of the play's effects, as an XOR:

    bit   27 … 24   23 … 20   19 … 16   11 … 8   6        5       4      3         2      1     0
          discard   give      bomb      skip     banned   trump   foul   reverse   back   rev.  stop

So several rules add up by XOR, and a play with no entry is as the options make it.
"""

import base64
import dataclasses
import functools
import hashlib
import zlib
from collections.abc import Callable
from typing import Any

SWITCHES = ("stop", "revolution", "back", "reverse", "foul", "trump", "banned")
STOP, REVOLUTION, BACK, REVERSE, FOUL, TRUMP, BANNED = (1 << bit for bit in range(len(SWITCHES)))
COUNTS = {"skip": 8, "bomb": 16, "give": 20, "discard": 24}  # where each one's four bits start
SKIP_SHIFT, CHOICES_SHIFT, KEY_SHIFT = COUNTS["skip"], COUNTS["bomb"], 32

_MOST_BYTES = 1 << 20  # of a table, which has eight for each play and order at most


@dataclasses.dataclass(frozen=True)
class OwnRule:
    """One tabulated rule. Two are equal if their tables are, whatever their names and sources."""

    name: str = dataclasses.field(compare=False)
    entries: bytes  # in rising order, as little-endian words
    basis: tuple[str, ...] = dataclasses.field(compare=False)  # the options it was tabulated under
    function: Callable[..., Any] | None = dataclasses.field(default=None, compare=False)
    typed_name: str | None = dataclasses.field(default=None, compare=False)  # as `--rule` had it

    @functools.cached_property
    def digest(self) -> str:
        """A short hash of the table, by which an edit is noticed."""
        return hashlib.sha256(self.entries).hexdigest()[:8]

    @property
    def label(self) -> str:
        """What files call the rule."""
        return f"{self.name}@{self.digest}"

    def __call__(self, play: Any, effect: Any) -> Any:
        """Apply the user's function, which a rule from a file or a pickle lacks."""
        assert self.function is not None, f"only the table of {self.name} was stored"
        return self.function(play, effect)

    def packed(self) -> str:
        """The table as text, for a file that must open without the function."""
        return base64.b64encode(zlib.compress(self.entries)).decode()

    @classmethod
    def unpacked(cls, label: str, text: str, basis: tuple[str, ...]) -> "OwnRule":
        """The rule with this label, from its `packed` table. A damaged one is a `ValueError`."""
        try:
            entries = zlib.decompressobj().decompress(base64.b64decode(text), _MOST_BYTES)
        except zlib.error:
            entries = b"?"
        rule = cls(label.rpartition("@")[0], entries, basis)
        if rule.label != label:
            raise ValueError(f"the table of the rule {label} is damaged")
        return rule

    def __reduce__(self) -> tuple[Any, ...]:
        """The table travels alone, so whoever gets it needs none of the user's files."""
        return OwnRule, (self.name, self.entries, self.basis, None, self.typed_name)

    def __deepcopy__(self, memo: dict[int, Any]) -> "OwnRule":
        return self

    def __repr__(self) -> str:
        return f"<rule {self.label}>"
