"""What a user's function names, found from its bytecode, and which of that is the user's own."""

import contextlib
import dis
import functools
import sys
import sysconfig
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from daifugo_sim.jit.cache import source_digest
from daifugo_sim.jit.compiling import JITABLE
from daifugo_sim.players.definition import Definition
from daifugo_sim.players.parameters import inside

Path = tuple[str, ...]

LOOKAHEAD = "daifugo_sim.players.lookahead.interface"
_ARITHMETIC = ("error_model", "fastmath", "locals")
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of its comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@functools.lru_cache(maxsize=4096)
def _paths(code: CodeType) -> list[Path]:
    """Each outer name that the code reads, with the attributes that follow it."""
    paths: list[Path] = [()]
    for instruction in (each for inner in codes_in(code) for each in dis.get_instructions(inner)):
        if paths[-1] and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            paths[-1] += (instruction.argval,)
        elif instruction.opname != "EXTENDED_ARG":
            is_outer = instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
            paths.append((instruction.argval,) if is_outer else ())
    return [path for path in dict.fromkeys(paths) if path]


def references(function: FunctionType) -> dict[Path, Any]:
    """The outer values that a function reads, by name. `np.sum` is one, under ("np", "sum")."""
    cells, found = {}, {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # a cell with no value yet
            cells[name] = cell.cell_contents
    for path in _paths(function.__code__):
        if path[0] in (scope := cells if path[0] in cells else function.__globals__):
            value, used = scope[path[0]], 1
            while isinstance(value, ModuleType) and path[used:] and hasattr(value, path[used]):
                value, used = getattr(value, path[used]), used + 1
            found[path[:used]] = value
    return found


def is_library_file(file: str) -> bool:
    """Whether a file is Python's own, or was installed."""
    return file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file


def is_own_module(name: str, package: str) -> bool:
    """Whether a module is the work of the author of a strategy in `package`."""
    if (top := name.partition(".")[0]) == package:
        return True
    is_library = is_library_file(getattr(sys.modules.get(name), "__file__", None) or "")
    return not (is_library or top == "daifugo_sim" or top in sys.builtin_module_names)


def is_own(value: Any, package: str) -> bool:
    """The same of a function or class."""
    return is_own_module(getattr(value, "__module__", None) or "", package) and value not in JITABLE


def under_its_name(value: Any) -> Any:
    """What the module of a function or class has under its name, which may be something else."""
    found: Any = sys.modules.get(value.__module__)
    for part in value.__qualname__.split("."):
        found = getattr(found, part, None)
    return found


def package_of(function: Callable[..., Any]) -> str:
    """The top-level package, or module, that defines a function."""
    return (getattr(inside(function), "__module__", None) or "").partition(".")[0]


def arithmetic_of(dispatcher: Any) -> dict[str, Any]:
    """Those options of an `@njit` that change its results."""
    options = dispatcher.targetoptions | {"locals": dispatcher.locals}
    return {name: options[name] for name in _ARITHMETIC if name in options}


def parts_in_sight(value: Any, package: str) -> list[Any]:
    """What a value plainly holds."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, FunctionType) and is_own(value, package):
        outer = [part for _, part in sorted(references(value).items())]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *outer]
    if isinstance(value, FunctionType) and value.__module__ == LOOKAHEAD:
        return [source_digest(LOOKAHEAD)]  # its fitted numbers may change between versions
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, type) and is_own(value, package):
        return [part for name, part in vars(value).items() if name != "__firstlineno__"]
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, Definition):  # another strategy
        return value._parts()
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if is_own(type(value), package):
        return [type(value), getattr(value, "__dict__", None)]
    return []


def reached(roots: list[Any], package: str) -> list[Any]:
    """All that is in plain sight from these values, in a fixed order. `fingerprint` sees further.

    It must see neither more nor less. Whether it finds `random` decides how that is seeded, and so
    the matches of a seed; and the saved runs of release aca86c0 hold a hash of it.
    """
    found, opened = list(roots), set()
    for value in found:  # it grows as we go
        if id(value) not in opened and (parts := parts_in_sight(value, package)):
            if not isinstance(value, tuple):  # whether equal tuples are one object is chance
                opened.add(id(value))
            found += parts
    return found
