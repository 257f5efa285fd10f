"""Command lines for users to paste."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`!%]|\\\\|\\$')


def quoted(word: str) -> str:
    """One argument. Double quotes serve in sh, cmd.exe and PowerShell alike, for most text."""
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
