"""What can go wrong, and the checks on arguments that every layer shares."""

import difflib
import importlib
import linecache
import numbers
import operator
import sys
import traceback
from collections.abc import Collection
from types import ModuleType
from typing import Any

Count = int | float
"""A whole number, which may be written as 1e6."""

_NOT_THE_USERS = "daifugo_sim", "concurrent.", "contextlib", "functools", "numba", "IPython"


def ipython_shell() -> Any:
    """The IPython or Jupyter that we run in, or None. It is never imported just to ask."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def place_in(file: str, line: int) -> str:
    """A line of the user's code, as a traceback names it: in a file, or in a notebook's cell."""
    shell = ipython_shell()
    cell = shell and shell.compile.format_code_name(file)
    return f"{' '.join(cell)}, line {line}" if cell else f'File "{file}", line {line}'


class _Explained(BaseException):
    """An error whose message says it all, so that our own frames would only bury it."""

    def _render_traceback_(self) -> list[str]:
        """What IPython and Jupyter show: the user's frames, and the message."""
        lines = []
        for frame, number in traceback.walk_tb(self.__traceback__):
            if not str(frame.f_globals.get("__name__")).startswith(_NOT_THE_USERS):
                file, function = frame.f_code.co_filename, frame.f_code.co_name
                within = f", in {function}" * (function != "<module>")
                source = linecache.getline(file, number).strip()
                lines.append(f"{place_in(file, number)}{within}\n    {source}")
        return [*lines, f"{type(self).__name__}: {self}".removesuffix(": ")]


class WrongType(_Explained, TypeError):
    """An argument of a kind that cannot be used."""


class InputError(_Explained, ValueError):
    """An argument or a file that cannot be used. The message names the cause and the fix."""


class MalformedError(InputError):
    """Text that does not read as cards."""


class AmbiguousError(InputError):
    """Card text with two meanings."""


class IllegalMoveError(InputError):
    """A move that the rules forbid. `clause` is the rule's number, such as "P5"."""

    def __init__(self, reason: str, clause: str) -> None:
        super().__init__(reason, clause)
        self.reason, self.clause = reason, clause

    def __str__(self) -> str:
        return f"{self.reason} (rule {self.clause})"


class RecordError(InputError):
    """What is wrong with a match record, and where. Lines, hands and turns count from 1.

    `legal` has the moves that were legal there, and `legal_under` any options that would each make
    the whole record legal. From `replay`, `game` is the match as far as the fault.
    """

    def __init__(self, reason: str, clause: str | None = None) -> None:
        super().__init__(reason, clause)
        self.reason, self.clause = reason, clause
        self.line: int | None = None
        self.hand: int | None = None
        self.turn: int | None = None
        self.match: int | str | None = None  # as the record has it
        self.legal: list[str] = []
        self.legal_under: list[str] = []
        self.game: Any = None

    def __str__(self) -> str:
        name = repr(self.match[:40]) if isinstance(self.match, str) else None
        places = {"line": self.line, "match": name, "hand": self.hand, "turn": self.turn}
        where = ", ".join(f"{name} {number}" for name, number in places.items() if number)
        clause = f" (rule {self.clause})" if self.clause else ""
        legal = f" Legal: {some_of(self.legal)}." if self.legal else ""
        options = " or ".join(self.legal_under)
        cure = f" In this record all is legal under {options}." * bool(options)
        return f"{where}{': ' * bool(where)}{self.reason}{clause}.{legal}{cure}"


class RunError(_Explained, RuntimeError):
    """A run that began and could not finish."""


class WrongAnswer(RunError):
    """A batched strategy's or a bot's bad answer. `move` is what it stands for, if any."""

    def __init__(self, words: str, move: int | None = None, hint: str | None = None) -> None:
        super().__init__(words, move, hint)
        self.words, self.move, self.hint = words, move, hint

    def __str__(self) -> str:
        return f"A batched strategy {self.words}."


class Interrupted(_Explained, KeyboardInterrupt):
    """Ctrl-C during a run. `results` holds what was finished, or None if nothing was."""

    def __init__(self, results: Any) -> None:
        super().__init__()
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.results,)


def some_of(moves: list[str], most: int = 60) -> str:
    """A list of moves for a message."""
    return ", ".join(moves[:most]) + (f" and {len(moves) - most} more" if moves[most:] else "")


def unknown(kind: str, name: object, known: Collection[str], more: str = "") -> InputError:
    """The error for a name that is not one of `known`, with the nearest that are."""
    nearest = difflib.get_close_matches(str(name).lower(), known)
    advice = (
        f"Did you mean {' or '.join(nearest)}?" if nearest else f"Use {', '.join(known)}{more}."
    )
    return InputError(f"Unknown {kind} {name!r}. {advice}")


def one_of(kind: str, name: str, known: Collection[str]) -> str:
    """`name`, if it is one of `known`."""
    if not isinstance(name, str) or name not in known:
        raise unknown(kind, name, known)
    return name


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int within bounds. A float such as 1e6 will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise WrongType(f"{name} must be a whole number, not {value!r}.")
    number = operator.index(value)
    if not least <= number <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {number:,}.")
    return number


def positive_number(name: str, value: Any, below: float) -> float:
    """`value` as a float strictly between 0 and `below`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise WrongType(f"{name} must be a number, not {value!r}.")
    if value <= 0 or not value < below:  # the second half catches NaN
        raise InputError(f"{name} must be above 0 and below {below:g}, not {value}.")
    return float(value)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that an optional extra brings, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        raise InputError(
            f"This needs {name}, which is not installed. "
            f"It comes with the extra daifugo-sim[{extra}]. Run: pip install {name}"
        ) from error
