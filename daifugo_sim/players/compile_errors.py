"""numba's pages of error, cut down to the user's line, the cause and the way out."""

import builtins
import dis
import linecache
import os
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

from daifugo_sim.errors import InputError, unknown
from daifugo_sim.players.sources import package_of, reached
from daifugo_sim.players.view import VIEW_NAMES

_PLACE = re.compile(r'File "(.+?)", line (\d+)|\bat (\S+) \((\d+)\)')

# numba compiles these with no bounds check, so a slip would crash. Each has a safe stand-in.
_UNCHECKED = {"flat": ".ravel()", "take_along_axis": "np.take", "as_strided": "slices"}

# The first of these that is found anywhere in numba's message gives the cause.
_CAUSES = [
    (r"(it returns .*)", r"\1"),
    (r"bad card text: (.*)", r"\1"),
    (r"(in compiled code, .*)", r"\1"),
    (
        r"setitem\((?:readonly|UniTuple|Tuple)",
        "it writes to constant data; use view.memory, or a copy",
    ),
    (r"Untyped global name '(\w+)'.*<class '([\w.]+)'>", r"compiled code cannot use \1, a \2"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"'choice' of type Module\(<module 'random'", "use moves[view.random_below(len(moves))]"),
    (r"Unknown attribute '(\w+)' of type Module\(<module '(\w+)'", r"compiled code has no \2.\1"),
    (r"Unknown attribute '(\w+)' of type int64", r"an integer has no .\1; see ds.size and its kin"),
    (r"(Unknown attribute .*)", r"\1"),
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

    def __init__(self, function: Callable[..., Any], reason: str, line: int | None = None) -> None:
        code = function.__code__
        super().__init__(f'{reason}\nFile "{code.co_filename}", line {line or code.co_firstlineno}')


def _objection(opcode: str, name: Any, scope: dict[str, Any]) -> str | None:
    match opcode:
        case "IMPORT_NAME":
            return "it imports; do that at the top of the file"
        case "STORE_GLOBAL" | "DELETE_GLOBAL":
            return "it changes a global; use view.memory"
        case "STORE_ATTR" if name in VIEW_NAMES:
            return "the view is read-only; keep notes in view.memory"
        case "LOAD_GLOBAL" if name not in scope and not hasattr(builtins, name):
            return f"name {name!r} is not defined"
        case "LOAD_ATTR" | "LOAD_METHOD" if name in _UNCHECKED:
            return f"numba does not check the indices of {name}; use {_UNCHECKED[name]}"
    return None


def screen(function: Callable[..., Any]) -> None:
    """Refuse what numba would compile unsafely, or would refuse without naming the line."""
    codes = [function.__code__]
    for code in codes:  # it grows by the comprehensions and inner functions
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for each in dis.get_instructions(code):
            if reason := _objection(each.opname, each.argval, function.__globals__):
                line = each.positions.lineno if each.positions else None
                raise Uncompilable(function, reason, line)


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
