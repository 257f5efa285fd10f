"""What numba knows of users' own compiled helpers and generators, and has no public way to tell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import _helperlib
from numba.core import imputils
from numba.core.ccallback import CFunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing import templates
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.dufunc import DUFunc

from daifugo_sim.jit.addresses import array_at

COMPILER_LOCK = global_compiler_lock

_ARITHMETIC = ("error_model", "fastmath", "locals")
_GENERATOR_STATE = np.dtype(  # numba's rnd_state_t
    [("pos", "i4"), ("key", "u4", 624), ("has_gauss", "i4"), ("gauss", "f8")], align=True
)


def is_compiled_once(value: Any) -> bool:
    """Whether it is a `cfunc`, a `vectorize` or a `jitclass`, which numba cannot compile again."""
    return isinstance(value, CFunc | DUFunc | JitClassType)


def source_and_types(helper: Any) -> list[Any]:
    """The Python behind a helper that `is_compiled_once`, and the types that it was given."""
    if isinstance(helper, JitClassType):
        return [helper.__bases__, str(helper.class_type.struct)]
    if isinstance(helper, CFunc):
        return [helper.__wrapped__, str(helper._sig)]
    return [helper.__wrapped__, helper._frozen and helper.types]  # else it gains types with use


def arithmetic_of(dispatcher: Any) -> dict[str, Any]:
    """The options of an `@njit` that change its results."""
    options = dispatcher.targetoptions | {"locals": dispatcher.locals}
    return {name: options[name] for name in _ARITHMETIC if name in options}


def extensions() -> Iterator[Any]:
    """The functions with which numba has been taught to type or to compile something."""
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    listed = (each for _, kind in typing.globals for each in getattr(kind, "templates", ()))
    for template in (*typing.functions, *typing.attributes, *listed):
        function = getattr(template, "_overload_func", template)
        yield function
        if getattr(function, "__module__", None) == "numba.core.extending":  # `register_jitable`
            yield template.key
    for kind in ("functions", "getattrs", "setattrs", "casts", "constants"):
        yield from (entry[0] for entry in getattr(lowering, kind))


def generator_states() -> list[Any]:
    """The memory of this thread's generators in compiled code, for `random` and `np.random`."""
    addresses = _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()
    return [array_at(address, _GENERATOR_STATE, 1) for address in addresses]
