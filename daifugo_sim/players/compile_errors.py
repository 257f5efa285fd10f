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
from daifugo_sim.players.in_force import FIELDS
from daifugo_sim.players.sources import codes_in, package_of, reached
from daifugo_sim.players.view import VIEW_NAMES

_PLACE = re.compile(r'File "(.+?)", line (\d+)|\b(?:at|from) (\S+) \((\d+)\)')

# numba compiles these with no bounds check, so a slip would crash. Each has a safe stand-in.
_UNCHECKED = {"flat": ".ravel()", "take_along_axis": "np.take", "as_strided": "slices"}

_NO_KEY = "compiled code has no max or min with a key; use a loop"

# Where numba's message has no line, or no cause: that message, the source to blame, and the cause.
_SUSPECTS = [
    (
        r"Type of variable '\$.*' cannot be determined",
        r":=",
        "numba cannot compile this :=; assign on a line of its own",
    ),
    (
        r"\A\Z|argument: 'indval2'",
        r"\b(max|min)\(([^()]|\([^()]*\))*\bkey\s*=",
        _NO_KEY,
    ),
    (r"module '[\w.]+' has no attribute '(\w+)'", r"\.{0}\b", r"\g<0>"),
]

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
    (
        r"Unknown attribute '(append|pop|remove|index)' of type array",
        r"an array, such as `moves`, has no .\1; make a list of it first",
    ),
    (r"(Unknown attribute .*)", r"\1"),
    (
        r"getiter with parameters \(int64\)|>>> (len|contains|getitem)\(int64",
        "a hand or a move is one integer, not a list; see ds.size, ds.count_rank and their kin",
    ),
    (r">>> getitem\(.*, float64\)", "an index must be a whole number; use // or int()"),
    (r">>> \w+\(.*BoundFunction.*?'(random\w*)'", r"view.\1 is a method; call it"),
    (r">>> sorted\(.*key=Function", "a key must be a lambda, such as lambda move: ds.size(move)"),
    (r"yield in a closure", "compiled code has no generator expressions; use a list or a loop"),
    (r"argument: '_(view|moves)'", "a strategy must be called with both the view and the moves"),
    (r"argument: 'indval2'", _NO_KEY),
    (r"(missing a required argument.*|too many positional arguments|got an unexpected .*)", r"\1"),
    (r">>> (.*)", r"numba has no \1"),
    (r"^(?!Failed in )\s*(\S.*?)[. ]*(Raised from .*)?$", r"\1"),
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
    for code in codes_in(function.__code__):
        for each in dis.get_instructions(code):
            if reason := _objection(each.opname, each.argval, function.__globals__):
                line = each.positions.lineno if each.positions else None
                raise Uncompilable(function, reason, line)


def _lines_of(file: str) -> list[str]:
    # Under a relative name, linecache may hold some other folder's file, and never let it go.
    path = os.path.abspath(file) if os.path.isfile(file) else file
    linecache.checkcache(path)
    return linecache.getlines(path)


def quote_line(file: str, line: int) -> str:
    """A place in the user's code, as a traceback shows it."""
    text = "".join(_lines_of(file)[line - 1 : line])
    return f'  File "{file}", line {line}\n    {text.strip()}'.rstrip()


def _find(pattern: str, code: CodeType) -> int | None:
    """The line on which a pattern first occurs in a function's source."""
    first = code.co_firstlineno
    last = max(line or first for _, _, line in code.co_lines())
    source = "".join(_lines_of(code.co_filename)[first - 1 : last])
    source = re.sub(r"#.*", "", source)
    found = re.search(pattern, source)
    return first + source.count("\n", 0, found.start()) if found else None


def _suspect(message: str, codes: list[CodeType]) -> tuple[str, str, int] | None:
    """The cause, file and line, if the source shows what the message does not."""
    for symptom, culprit, cause in _SUSPECTS:
        if match := re.search(symptom, message):
            for code in codes:
                if line := _find(culprit.format(*match.groups()), code):
                    return match.expand(cause), code.co_filename, line
    return None


def _cause(message: str) -> str:
    if missing := re.search(r"Unknown attribute '(\w+)' of type Rules", message):
        return str(unknown("field of view.rules", missing[1], FIELDS))
    if missing := re.search(r"Unknown attribute '(\w+)' of type View", message):
        return str(unknown("view attribute", missing[1], VIEW_NAMES))
    found = ((re.search(pattern, message, re.M), words) for pattern, words in _CAUSES)
    return next((match.expand(words) for match, words in found if match), "numba gave no reason")


def calls_itself(function: Any) -> Uncompilable:
    """The error for recursion."""
    reason = "it calls itself, and compiled recursion can overflow the stack; use a loop"
    return Uncompilable(function, reason)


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
    if suspect := _suspect(message, codes):
        cause, file, line = suspect
        places = [(file, line)]
    return InputError(
        f"Cannot compile {function.__name__}: {cause.removesuffix('.')}{'.' * (cause[-1] != '?')}\n"
        + "".join(f"{quote_line(*place)}\n" for place in places[:1])
        + "Change that, or use @ds.strategy(jit=False), which runs any Python more slowly."
    )
