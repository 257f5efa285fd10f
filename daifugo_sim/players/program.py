"""A contest client or a bot, as a player. It is started by `external`, not here."""

import dataclasses
import os
import re
import shlex
import shutil
import sysconfig
from typing import NoReturn

from daifugo_sim.errors import InputError
from daifugo_sim.files import expanded
from daifugo_sim.notation.commands import argument

CLIENT, BOT = PREFIXES = "program=", "bot="

_INTERPRETER = re.compile(
    r"(python|pypy|java|node|deno|bun|ruby|perl|php|lua|julia|dotnet|mono|bash|sh)w?[\d.]*t?(\.exe)?"
)


def _seen_from(folder: str, word: str) -> str:
    """An argument, made whole if it names a file here which that folder lacks."""
    is_only_here = os.path.isfile(word) and not os.path.exists(os.path.join(folder, word))
    return os.path.abspath(word) if is_only_here else word


@dataclasses.dataclass(frozen=True)
class Program:
    """A program that speaks the UECda protocol, or if its `prefix` is `BOT`, lines of JSON."""

    command: str
    prefix: str = CLIENT

    def __post_init__(self) -> None:
        if not self._words():
            example = '"bot=node bot.js"' if self.is_bot else "program=./client"
            raise InputError(f"Name a command after {self.prefix}, as in {example}.")

    @property
    def is_bot(self) -> bool:
        """Whether it reads requests on its standard input."""
        return self.prefix == BOT

    def _words(self) -> list[str]:
        """The command split as a shell would, except that on Windows a backslash is no escape."""
        words = shlex.shlex(self.command, posix=True)
        words.whitespace_split = True
        words.commenters = ""
        if os.sep == "\\":
            words.escape = ""
        try:
            return list(words)
        except ValueError as error:
            raise InputError(f"Cannot split {self.command!r} into words: {error}.") from None

    @property
    def name(self) -> str:
        """What a user types for this program."""
        return self.prefix + self.command

    def found(self) -> tuple[list[str], str]:
        """The words that start it, and the folder to start it in.

        A client expects to start beside its own files. An interpreter is no client, and its
        arguments are the user's, so it starts where the user is, as does a bot.
        """
        first, *rest = self._words()
        # Our own command is found even where its environment has not been activated.
        places = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
        if not os.path.dirname(first) and (path := shutil.which(first, path=places)):
            return [os.path.abspath(path), *rest], os.getcwd()
        path = os.path.abspath(expanded(first))
        if not os.path.isfile(path):
            nor = "" if os.path.dirname(first) else ", here or on the PATH"
            raise InputError(f"Cannot start {self.name}: there is no file {first}{nor}.")
        if not os.access(path, os.X_OK):
            raise InputError(
                f"Cannot start {self.name}: {first} is not executable. Run chmod +x on it, or "
                "put its interpreter before it."
            )
        folder, name = os.path.split(path)
        if self.is_bot or _INTERPRETER.fullmatch(name):
            return [path, *rest], os.getcwd()
        return [path, *(_seen_from(folder, word) for word in rest)], folder

    def refuse(self) -> NoReturn:
        """Raise the error for a caller that cannot play a program."""
        if self.is_bot:
            raise InputError(
                f"{self.name} can play only in simulate, compare, tournament, export and replay, "
                "or as explain's A. To advise on or review its match, keep that with "
                f"{argument('record')}."
            )
        raise InputError(
            f"{self.name} can play only in simulate, compare and tournament, since a program "
            "needs whole matches and no seed repeats them. To see one again, keep it with "
            f"{argument('record')}."
        )

    def __call__(self, view: object, moves: object) -> NoReturn:
        self.refuse()
