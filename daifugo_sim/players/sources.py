"""All the code and data that a user's function reaches, found from its bytecode."""

import contextlib
import dis
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from daifugo_sim.jit.cache import source_digest
from daifugo_sim.jit.compiling import JITABLE

Path = tuple[str, ...]

_LOOKAHEAD = "daifugo_sim.players.lookahead.interface"
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def _paths(code: CodeType) -> Iterator[Path]:
    """Each outer name that the code reads, with the attributes that follow it."""
    path: Path = ()
    for instruction in dis.get_instructions(code):
        if path and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            path += (instruction.argval,)
        elif instruction.opname != "EXTENDED_ARG":
            if path:
                yield path
            is_outer = instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
            path = (instruction.argval,) if is_outer else ()
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _paths(constant)


def references(function: FunctionType) -> dict[Path, Any]:
    """The outer values that a function reads, by name. `np.sum` is one, under ("np", "sum")."""
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # a cell with no value yet
            scope[name] = cell.cell_contents
    found = {}
    for path in _paths(function.__code__):
        if path[0] in scope:
            value, used = scope[path[0]], 1
            while isinstance(value, ModuleType) and path[used:] and hasattr(value, path[used]):
                value, used = getattr(value, path[used]), used + 1
            found[path[:used]] = value
    return found


def is_own(value: Any, package: str) -> bool:
    """Whether a function or class is the strategy author's, and not some installed library's."""
    name = getattr(value, "__module__", None) or ""
    if name.partition(".")[0] == package:
        return value not in JITABLE
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    is_library = file.startswith(_LIBRARIES) or "site-packages" in file
    return not (is_library or name.partition(".")[0] in ("daifugo_sim", *sys.builtin_module_names))


def package_of(function: Callable[..., Any]) -> str:
    """The top-level package, or module, that defines a function."""
    return (function.__module__ or "").partition(".")[0]


def _parts(value: Any, package: str) -> list[Any]:
    """What a value is made of, as far as that can change how a strategy plays."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, FunctionType) and is_own(value, package):
        outer = [part for _, part in sorted(references(value).items())]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *outer]
    if isinstance(value, FunctionType) and value.__module__ == _LOOKAHEAD:
        return [source_digest(_LOOKAHEAD)]  # its fitted numbers may change between versions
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
    if hasattr(type(value), "_parts"):  # another strategy
        return list(value._parts())
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if is_own(type(value), package):
        return [type(value), getattr(value, "__dict__", None)]
    return []


def reached(roots: list[Any], package: str) -> list[Any]:
    """Everything that these values lead to, in a fixed order."""
    found, opened = list(roots), set()
    for value in found:  # it grows as we go
        if id(value) not in opened and (parts := _parts(value, package)):
            if not isinstance(value, tuple):  # whether equal tuples are one object is chance
                opened.add(id(value))
            found += parts
    return found


def fingerprint(values: list[Any]) -> str:
    """A hash of code and data that is the same in every process, wherever the lines stand."""
    digest = hashlib.sha256()
    for value in values:
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            digest.update(repr((value.dtype, value.shape)).encode() + value.tobytes())
        elif isinstance(value, int | float | complex | str | bytes | range | np.generic):
            digest.update(repr(value).encode())
        elif isinstance(value, dict | list | tuple | set | frozenset):
            digest.update(str(len(value)).encode())
        else:
            digest.update(str(getattr(value, "__name__", type(value).__name__)).encode())
        digest.update(b"\0")
    return digest.hexdigest()
