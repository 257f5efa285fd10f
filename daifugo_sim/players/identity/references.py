"""What a function names, found from its bytecode."""

import contextlib
import dis
import functools
from collections.abc import Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

from daifugo_sim.loading.code import codes_in

Path = tuple[str, ...]


def codes_of(values: Iterable[Any]) -> list[CodeType]:
    """The code among the values that a strategy reads, with all that is nested in it."""
    return [inner for each in values if type(each) is CodeType for inner in codes_in(each)]


def files_of(values: Iterable[Any]) -> set[str]:
    """The files of the code among the values that a strategy reads."""
    return {each.co_filename for each in values if type(each) is CodeType}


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
        scope = cells if path[0] in cells else function.__globals__
        if path[0] in scope:
            # Follow the path's attributes for as long as they are those of modules.
            value, used = scope[path[0]], 1
            while isinstance(value, ModuleType) and path[used:] and hasattr(value, path[used]):
                value, used = getattr(value, path[used]), used + 1
            found[path[:used]] = value
    return found
