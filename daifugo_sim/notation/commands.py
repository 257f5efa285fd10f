"""Users' own text, made safe to show and to paste as a command; and the names of its arguments."""

import os
import re
import shlex
import subprocess
import sys
import unicodedata
from collections.abc import Iterable

_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')

HOW_TO_NAME_A_BOT = 'A program goes in quotes with its arguments, as in "bot=node bot.js".'

WITHOUT_EFFECT = "threads", "scheduler", "progress"
"""The arguments that change no answer, and so are left out of a saved one."""

typed_words: list[str] = []
"""The arguments of the `daifugo` command, while that runs. In Python there are none."""


def argument(name: str, value: object = "") -> str:
    """An argument as this user would give it: `--metric points`, or in Python `metric='points'`."""
    if not typed_words:
        return f"{name}={value!r}" if value != "" else f"{name}="
    flag = "--rule" if name == "rules" else f"--{name.replace('_', '-')}"
    return flag if value is True or value == "" else f"{flag} {value}"


def printable(name: str) -> str:
    """A name from outside, with nothing in it that a terminal would obey."""
    return "".join(char if _is_plain(char) else ascii(char)[1:-1] for char in name)


def _is_plain(char: str) -> bool:
    return char.isprintable() or unicodedata.category(char) == "Zs"  # such as a full-width space


def _escaped(char: str) -> str:
    """A character as it is written inside a shell's `$'...'`."""
    if _is_plain(char) and char not in "\\'":
        return char
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(char))


def quoted(word: str) -> str:
    """A word as one shell argument. For most text, double quotes suit sh, cmd and PowerShell."""
    if printable(word) != word:  # only `$'...'` can spell a control character in plain text
        return f"$'{''.join(map(_escaped, word))}'"
    if shlex.quote(word) == word:
        return word
    if not _LIVE_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    if sys.platform == "win32":  # the space makes it quote
        return '"' + subprocess.list2cmdline([f" {word}"])[2:]
    return shlex.quote(word)


def command_line(words: Iterable[str]) -> str:
    """A `daifugo` command with these arguments."""
    return " ".join(["daifugo", *map(quoted, words)])
