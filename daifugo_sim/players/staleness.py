"""Whether a module that the user imported is still what its file says."""

import contextlib
import dis
import itertools
import marshal
import os
import warnings
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from daifugo_sim.lazy import IMPORTED_AT

_HEADER_BYTES = 16  # of a .pyc file


def code_in(file: str) -> CodeType | None:
    """A file's code as it now stands, if it compiles."""
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)
    return None


def _kept_code(module: ModuleType) -> object:
    with contextlib.suppress(OSError, EOFError, ValueError):
        kept = Path(getattr(module.__spec__, "cached", None) or "").read_bytes()
        return marshal.loads(kept[_HEADER_BYTES:]) if kept.startswith(MAGIC_NUMBER) else None
    return None


def _changed_names(module: ModuleType, code: CodeType) -> list[str]:
    """The constants and plain functions that differ between a file and its module."""
    steps, members = list(dis.get_instructions(code)), vars(module)
    stores = [pair for pair in itertools.pairwise(steps) if pair[1].opname == "STORE_NAME"]
    last = {store.argval: load for load, store in stores}
    changed = [
        name
        for name, load in last.items()
        if load.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
        and repr(members.get(name)) != repr(load.argval)
    ]
    for name, member in members.items():
        own = member.__code__ if type(member) is FunctionType else None
        if own and own.co_qualname == name and own.co_filename == code.co_filename:
            changed += [name] * (own not in code.co_consts)
    return changed


def is_behind(module: ModuleType, code: CodeType) -> bool:
    """Whether the file, whose code this is, was surely edited after the import.

    The bytecode that Python kept can show that. Without it, a difference may as well be a value
    that the user has set, so it gets a warning.
    """
    if _kept_code(module) not in (None, code):
        return True
    if os.path.getmtime(code.co_filename) > IMPORTED_AT and (names := _changed_names(module, code)):
        warnings.warn(
            f"{module.__name__}.{names[0]} is not what {code.co_filename} says. The one in memory "
            f"plays. If you edited the file, call importlib.reload({module.__name__}).",
            stacklevel=1,
        )
    return False
