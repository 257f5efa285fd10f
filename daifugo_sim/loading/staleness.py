"""Whether a module that the user imported is still what its file says."""

import contextlib
import dis
import itertools
import marshal
import os
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType, ModuleType

from daifugo_sim.inputs import IMPORTED, LISTENING_SINCE

_HEADER_BYTES = 16  # of a .pyc file


def code_in(file: str) -> CodeType | None:
    """A file's code as it now stands, if it compiles."""
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)
    return None


def _kept_code(module: ModuleType) -> object:
    """The code in a module's `.pyc` file, if it has one that this Python can read."""
    with contextlib.suppress(OSError, EOFError, ValueError):
        kept = Path(getattr(module.__spec__, "cached", None) or "").read_bytes()
        return marshal.loads(kept[_HEADER_BYTES:]) if kept.startswith(MAGIC_NUMBER) else None
    return None


def has_other_constants(module: ModuleType, code: CodeType) -> bool:
    """Whether the user has changed a number or a text that the module's file sets."""
    steps = itertools.pairwise(dis.get_instructions(code))
    last = {store.argval: load for load, store in steps if store.opname == "STORE_NAME"}
    return any(
        repr(vars(module).get(name)) != repr(load.argval)
        for name, load in last.items()
        if load.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
    )


def is_behind(module: ModuleType, code: CodeType) -> bool:
    """Whether the file, whose code this is, was edited after the import."""
    if (ran := IMPORTED.get(code.co_filename)) is not None:
        return ran != code
    # It was imported before this package was.
    is_newer = os.path.getmtime(code.co_filename) > LISTENING_SINCE
    return is_newer or _kept_code(module) not in (None, code)
