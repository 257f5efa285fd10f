"""Small questions about code and where it lives."""

import sysconfig
from collections.abc import Iterator
from types import CodeType

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def is_library_file(file: str) -> bool:
    """Whether a file is Python's own, or was installed."""
    return file.startswith(_LIBRARIES) or "site-packages" in file or "dist-packages" in file


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of its comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
