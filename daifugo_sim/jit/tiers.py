"""Plain Python first, so that one match needs no compiler.

Code that is not yet on disk runs uncompiled until this process has spent a few seconds so. Both
ways give the same results, so the clock decides only how long they take.
"""

import contextlib
import contextvars
import functools
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba

from daifugo_sim.jit.compiling import JIT, F, kernel

T = TypeVar("T")

seconds_left = 2.0  # about a tenth of what it takes to compile the lot

_MAY_COMPILE = contextvars.ContextVar("whether a helper may start compiling", default=True)


@contextlib.contextmanager
def staying_uncompiled() -> Iterator[None]:
    """In here, no helper that Python calls starts to compile. Code that is loaded may be used."""
    token = _MAY_COMPILE.set(False)
    try:
        yield
    finally:
        _MAY_COMPILE.reset(token)


def may_compile() -> bool:
    """Whether there is a compiler, and the caller is outside `staying_uncompiled`."""
    return JIT and _MAY_COMPILE.get()


def has_time() -> bool:
    """Whether plain Python is still the quicker way."""
    return seconds_left > 0


def uncompiled(function: Callable[..., T], *arguments: Any, **named: Any) -> T:
    """Call plain Python, charge its time to `seconds_left`, and let it start no compiling."""
    global seconds_left
    start, token = time.perf_counter(), _MAY_COMPILE.set(False)
    try:
        return function(*arguments, **named)
    finally:
        _MAY_COMPILE.reset(token)
        seconds_left -= time.perf_counter() - start


def at_first_uncompiled(dispatcher: F) -> F:
    """A kernel for brief work, which is compiled only once that is worth the wait."""
    if not JIT:
        return dispatcher
    compiled: Any = dispatcher
    function = compiled.py_func
    is_missing = False  # the disk is asked once, since typing the arguments outlasts most calls

    @functools.wraps(function)
    def choose(*arguments: Any) -> Any:
        nonlocal is_missing
        if has_time() and not compiled.overloads:
            is_missing = is_missing or not _is_on_disk(compiled, arguments)
            if is_missing:
                return uncompiled(function, *arguments)
        if function.__globals__[function.__name__] is choose:  # later calls need not come by here
            function.__globals__[function.__name__] = compiled
        return compiled(*arguments)

    return cast(F, choose)


def _is_on_disk(dispatcher: Any, arguments: tuple[Any, ...]) -> bool:
    return bool(dispatcher._cache.cache_entry(tuple(map(numba.typeof, arguments))).is_filled())


def tiered(function: F) -> F:
    """Make a kernel that runs as plain Python until compiling it is worth the wait."""
    return at_first_uncompiled(kernel(function))
