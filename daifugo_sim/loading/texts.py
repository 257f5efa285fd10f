"""The source text of users' files and notebook cells, kept in case they are edited later."""

import linecache
import os

from daifugo_sim.errors import place_in

_TEXTS: dict[str, set[str]] = {}  # by the file's name

RECEIVED: set[str] = set()
"""Texts that came with pickled strategies, whose code no longer names its files."""


def lines_of(file: str) -> list[str]:
    """The text of a file, or of a notebook's cell, as it now stands."""
    # Under a relative name, linecache may hold some other folder's file, and never let it go.
    path = os.path.abspath(file) if os.path.isfile(file) else file
    linecache.checkcache(path)
    return linecache.getlines(path)


def texts_of(file: str) -> set[str]:
    """Every text that a file may have had. Today's is noted too, in case it is edited later."""
    texts = _TEXTS.setdefault(file, set())
    texts.add("".join(lines_of(file)))
    return texts if any(texts) else RECEIVED


def quote_line(file: str, line: int) -> str:
    """A place in the user's code, as a traceback shows it."""
    text = "".join(lines_of(file)[line - 1 : line])
    return f"  {place_in(file, line)}\n    {text.strip()}".rstrip()
