"""The module that stands before the colon of `path/to/file.py:function` or `module:function`."""

import inspect
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from daifugo_sim.errors import InputError, unknown
from daifugo_sim.files import expanded
from daifugo_sim.loading import modules
from daifugo_sim.loading.texts import quote_line

LOADED: set[str] = set()
"""The places whose code this process has run, or tried to."""


def is_file_name(place: str) -> bool:
    """Whether what stands before the colon of a name is a path, and not a dotted module name."""
    return place.endswith(".py") or not all(map(str.isidentifier, place.split(".")))


def load(place: str) -> ModuleType:
    """The module of a path or a dotted name. A failure is an `InputError` that quotes its line."""
    path = Path(expanded(place))
    if is_file_name(place) and not path.is_file():
        raise InputError(f"There is no file {place}. Write path/to/file.py:function.")
    LOADED.add(place)
    try:
        return modules.run_file(path) if is_file_name(place) else modules.import_module(place)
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
    """Whether a member of a module is worth suggesting: its own function, or a `Strategy`."""
    is_function = inspect.isfunction(getattr(value, "py_func", value))
    is_ours = type(value).__module__.startswith("daifugo_sim.") and callable(value)
    return is_ours or (is_function and value.__module__ == module.__name__)


def function_in(module: ModuleType, place: str, name: str, kind: str, arguments: str) -> Any:
    """What the module of a `place` has under a name. It is to be a `kind` with these arguments."""
    value = getattr(module, name, None)
    if callable(value) and not isinstance(value, type):
        return value
    known = [name for name, value in vars(module).items() if _is_candidate(value, module)]
    if not known:
        raise InputError(f"{place} defines no {kind}. Add def {name}({arguments}).")
    raise unknown(f"function in {place}:", name, known)
