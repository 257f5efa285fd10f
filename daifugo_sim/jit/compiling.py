"""The basic kinds of compiled function. `separate` and `tiers` have the others.

`jitable`      plain Python when Python calls it, and inlined into any compiled caller.
`kernel`       a way in from Python: compiled on first call, kept on disk, run without the GIL.
`lowering_of`  LLVM code for what numba lacks, beside a Python function that does the same.
"""

import contextlib
import functools
import gc
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, overload, overload_attribute, overload_method

from daifugo_sim.jit.backend.short_pipeline import Short, ShortForInlining
from daifugo_sim.jit.cache import DiskCache

F = TypeVar("F", bound=Callable[..., Any])

JIT = not numba.config.DISABLE_JIT
LINKED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": ShortForInlining}
"""numba's options for a function that only compiled code calls."""

INLINED = {"forceinline": True, "error_model": "numpy", **LINKED}

JITABLE: set[Callable[..., Any]] = set()
"""Our functions that compiled code can call as they are."""


def implemented_by(function: Callable[..., Any]) -> Callable[..., Any]:
    """What numba's overloads ask for: a function of the argument types that returns `function`."""
    return functools.wraps(function)(lambda *types, **named_types: function)


def expose(kind: type[types.Type], name: str, member: Any) -> None:
    """Give a type in compiled code a Python property or method, compiled from the same source."""
    overloader = overload_attribute if isinstance(member, property) else overload_method
    body = implemented_by(getattr(member, "fget", member))
    overloader(kind, name, jit_options=INLINED, strict=False)(body)


def compiled_as(implementation: Callable[..., Any]) -> Callable[[F], F]:
    """Let compiled code call the decorated function, and have `implementation` run in its place."""

    def decorate(function: F) -> F:
        overload(function, jit_options=INLINED, strict=False)(implemented_by(implementation))
        JITABLE.add(function)
        return function

    return decorate


def jitable(function: F) -> F:
    """Let compiled code call `function`."""
    return compiled_as(function)(function)


class _Sweeper(event.Listener):
    """Collects each function's garbage as it is finished, while the processor has that at hand."""

    def on_start(self, compiling: Any) -> None:
        pass

    def on_end(self, compiling: Any) -> None:
        gc.collect(0)


@contextlib.contextmanager
def collecting_later() -> Iterator[None]:
    """Hold off the collector's own rounds, which would take a tenth of the compiler's time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        with event.install_listener("numba:compile", _Sweeper()):
            yield
    finally:
        gc.enable()


def kernel(function: F) -> F:
    """Compile `function` when it is first called, unless the disk has it."""
    if not JIT:
        return function
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Short}
    dispatcher: Any = numba.njit(nogil=True, **options)(function)
    dispatcher._cache = DiskCache(function.__module__, function.__name__)
    dispatcher.compile = collecting_later()(dispatcher.compile)
    return cast(F, dispatcher)


def entry_point(function: F, *kinds: Any) -> F:
    """A kernel's code for these numba types, which Python calls with no look at its arguments.

    That saves the time that numba takes to type them. An array of another kind would be misread.
    """
    dispatcher: Any = function
    return cast(F, dispatcher.compile(kinds))


def declare(function: Callable[..., Any], signature_for: Callable[..., Any]) -> None:
    """Type calls of `function`: `signature_for` maps argument types to a signature or None."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            return None if kws else signature_for(*map(types.unliteral, args))

    infer_global(function, types.Function(Typing))
    JITABLE.add(function)


def lowering_of(
    function: Callable[..., Any], signature_for: Callable[..., Any]
) -> Callable[[F], F]:
    """Make the decorated code generator the compiled form of `function`."""
    declare(function, signature_for)
    return cast(Callable[[F], F], lower_builtin(function, types.VarArg(types.Any)))


def data_as(numba_type: Any, context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    """For a code generator: an array's data, as a pointer to one value of another type."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, context.get_value_type(numba_type).as_pointer())
