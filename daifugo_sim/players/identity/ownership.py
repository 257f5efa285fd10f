"""Telling the work of a strategy's author from a library's."""

import sys
from collections.abc import Callable
from typing import Any

from daifugo_sim.jit.compiling import JITABLE
from daifugo_sim.loading.code import is_library_file
from daifugo_sim.players.parameters import inside


def is_own_module(name: str, package: str) -> bool:
    """Whether a module is the work of the author of a strategy in `package`."""
    if (top := name.partition(".")[0]) == package:
        return True
    is_library = is_library_file(getattr(sys.modules.get(name), "__file__", None) or "")
    return not (is_library or top == "daifugo_sim" or top in sys.builtin_module_names)


def is_own(value: Any, package: str) -> bool:
    """Whether a function or a class is the work of the author of a strategy in `package`."""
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
