"""Finding a strategy by the name that a user types."""

import dataclasses
import hashlib
import importlib
import inspect
import os
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from daifugo_sim.errors import InputError, unknown
from daifugo_sim.players.compile_errors import quote_line
from daifugo_sim.players.strategy import BUILT_IN_PACKAGE, Function, Strategy, strategy

StrategyLike = Strategy | str | Function

BUILT_INS = ("random", "greedy", "tips", "expert", "search")

# A path may hold commas and colons, so the function's name is what ends it.
_NAME = re.compile(
    r"(?P<name>(?P<place>.+):(?P<function>\w+)|[^,]*)\s*(?:,(?P<parameters>.*))?", re.S
)


def _run_file(path: Path) -> ModuleType:
    """A file as a module, run anew whenever its text has changed. It may import its neighbours."""
    source = path.read_bytes()
    name = f"_daifugo_{hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        if str(path.resolve().parent) not in sys.path:
            sys.path.append(str(path.resolve().parent))
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _load(place: str) -> ModuleType:
    is_file = place.endswith(".py") or not all(map(str.isidentifier, place.split(".")))
    path = Path(place).expanduser()
    if is_file and not path.is_file():
        raise InputError(f"There is no file {place}. Write path/to/file.py:function.")
    if not is_file and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return _run_file(path) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InputError(f"There is no module {place}. For a file, end it in .py.") from None
        frames = traceback.extract_tb(error.__traceback__)
        ours = str(Path(__file__).parents[1])
        places = [(f.filename, f.lineno) for f in frames if not f.filename.startswith((ours, "<"))]
        if isinstance(error, SyntaxError):
            places = [(error.filename or place, error.lineno)]
        lines = [f"Cannot load {place}: {type(error).__name__}: {error}"]
        lines += [quote_line(file, line or 0) for file, line in places[:1]]
        raise InputError("\n".join(lines)) from error


def _is_candidate(value: Any, module: ModuleType) -> bool:
    is_function = inspect.isfunction(getattr(value, "py_func", value))
    return isinstance(value, Strategy) or (is_function and value.__module__ == module.__name__)


def _from_module(place: str, function: str) -> Strategy:
    module = _load(place)
    value = getattr(module, function, None)
    if not (isinstance(value, Strategy) or inspect.isfunction(getattr(value, "py_func", value))):
        known = [name for name, value in vars(module).items() if _is_candidate(value, module)]
        if not known:
            raise InputError(f"{place} defines no strategy. Add def {function}(view, moves).")
        raise unknown(f"function in {place}:", function, known)
    assert value is not None
    return dataclasses.replace(get_strategy(value), _typed=f"{place}:{function}")


def get_strategy(name: StrategyLike) -> Strategy:
    """The strategy for a name such as `tips,eights=off` or `mine.py:f`, or for a bare function."""
    if isinstance(name, Strategy):
        return name
    if not isinstance(name, str):
        return strategy(name)
    parts = _NAME.fullmatch(name.strip())
    assert parts is not None
    if parts["place"]:
        found = _from_module(parts["place"], parts["function"])
    elif (built_in := parts["name"].strip()) in BUILT_INS:
        found = getattr(importlib.import_module(f"{BUILT_IN_PACKAGE}.{built_in}"), built_in)
    elif built_in.endswith(".py"):
        raise InputError(f"Name the function too: {built_in}:function.")
    else:
        raise unknown("strategy", built_in, BUILT_INS, ", or path/to/file.py:function")

    values: dict[str, Any] = {}
    for setting in filter(str.strip, (parts["parameters"] or "").split(",")):
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals or key in values:
            raise InputError(
                f"Cannot read {setting!r} in {name!r}. Set each parameter once, as name=value, "
                "and put spaces between strategies."
            )
        values[key] = value
    return found.with_parameters(**values) if values else found
