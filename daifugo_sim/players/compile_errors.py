"""numba's pages of error, cut down to the user's line, the cause and the way out."""

import linecache
import os
import re
from collections.abc import Callable
from typing import Any

from daifugo_sim.errors import InputError, unknown
from daifugo_sim.players.sources import package_of, reached
from daifugo_sim.players.view import VIEW_NAMES

_PLACE = re.compile(r'File "(.+?)", line (\d+)|\bat (\S+) \((\d+)\)')

# The first of these that is found anywhere in numba's message gives the cause.
_CAUSES = [
    (r"(it returns .*)", r"\1"),
    (r"bad card text: (.*)", r"\1"),
    (r"(in compiled code, .*)", r"\1"),
    (r"Cannot resolve setattr: \(View\)", "the view is read-only; keep notes in view.memory"),
    (
        r"setitem\((?:readonly|UniTuple|Tuple)",
        "it writes to constant data; use view.memory, or a copy",
    ),
    (r"NameError: (name '\w+' is not defined)", r"\1"),
    (r"Untyped global name '(\w+)'.*<class '([\w.]+)'>", r"compiled code cannot use \1, a \2"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"'choice' of type Module\(<module 'random'", "use moves[view.random_below(len(moves))]"),
    (r"Unknown attribute '(\w+)' of type Module\(<module '(\w+)'", r"compiled code has no \2.\1"),
    (r"Unknown attribute '(\w+)' of type int64", r"an integer has no .\1; see ds.size and its kin"),
    (r"(Unknown attribute .*)", r"\1"),
    (r"unsupported opcode \((?:STORE|DELETE)_GLOBAL", "it changes a global; use view.memory"),
    (r"unsupported opcode \(IMPORT_NAME", "it imports; do that at the top of the file"),
    (
        r"maximum recursion depth",
        "it calls itself; use a loop, or move the shared part to a helper",
    ),
    (r"argument: 'indval2'", "compiled code has no max or min with a key; use a loop"),
    (r"(missing a required argument.*|too many positional arguments|got an unexpected .*)", r"\1"),
    (r">>> (.*)", r"numba has no \1"),
    (r"^(?!Failed in )\s*(\S.*)", r"\1"),
]


class Uncompilable(Exception):
    """A function that we can tell will not do, before numba has seen it."""

    def __init__(self, function: Callable[..., Any], reason: str) -> None:
        code = function.__code__
        super().__init__(f'{reason}\nFile "{code.co_filename}", line {code.co_firstlineno}')


def quote_line(file: str, line: int) -> str:
    """A place in the user's code, as a traceback shows it."""
    linecache.checkcache(file)
    return f'  File "{file}", line {line}\n    {linecache.getline(file, line).strip()}'.rstrip()


def _cause(message: str) -> str:
    if missing := re.search(r"Unknown attribute '(\w+)' of type View", message):
        return str(unknown("view attribute", missing[1], VIEW_NAMES))
    found = ((re.search(pattern, message, re.M), words) for pattern, words in _CAUSES)
    return next((match.expand(words) for match, words in found if match), "numba gave no reason")


def explain(function: Callable[..., Any], error: Exception) -> InputError:
    """The error to show for a strategy that did not compile."""
    if isinstance(error, InputError):  # from a strategy that this one calls
        return error
    message = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    codes = [each for each in reached([function], package_of(function)) if hasattr(each, "co_code")]
    own = {os.path.abspath(code.co_filename): code.co_filename for code in codes}
    places = [
        (own[path], int(match[2] or match[4]))
        for match in _PLACE.finditer(message)
        if (path := os.path.abspath(match[1] or match[3])) in own
    ]
    places += [(code.co_filename, code.co_firstlineno) for code in codes]
    cause = _cause(message)[:300]
    return InputError(
        f"Cannot compile {function.__name__}: {cause.removesuffix('.')}{'.' * (cause[-1] != '?')}\n"
        + "".join(f"{quote_line(*place)}\n" for place in places[:1])
        + "Change that, or use @ds.strategy(jit=False), which runs any Python more slowly."
    )
