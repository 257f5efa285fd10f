"""Separate compilation of our own large functions, each of which returns an integer.

A `jitable` is compiled again within each caller. These are compiled once, and called by address.
"""

import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock

from daifugo_sim.jit.addresses import UNCOMPILED, call, emit_call
from daifugo_sim.jit.backend.inlining import load_in_time
from daifugo_sim.jit.cache import CacheEntry
from daifugo_sim.jit.compiling import INLINED, JIT, F, kernel, lowering_of
from daifugo_sim.jit.object_code import (
    SEPARATELY_COMPILED,
    ObjectCode,
    address_in,
    compile_and_keep,
    load_or_compile,
)


class SeparatelyCompiled:
    """A function that is compiled when it is first needed. Python and compiled code can call it."""

    def __init__(self, function: Callable[..., int], arguments: tuple[Any, ...]) -> None:
        self.function, self._signature = function, types.int64(*arguments)
        self.key = function.__module__, function.__name__
        self._code: ObjectCode | None = None
        SEPARATELY_COMPILED[self.key] = self

    @property
    def cache_entry(self) -> CacheEntry:
        """Where the function's object code is kept on disk."""
        return CacheEntry(*self.key, None)

    @functools.cached_property
    def symbol(self) -> str:
        """The name by which other code calls it, which is known before it is compiled."""
        return f"object.{self.cache_entry.name}"

    @property
    def is_loaded(self) -> bool:
        """Whether this process has its code."""
        return self._code is not None

    @property
    def code(self) -> ObjectCode:
        """The function's object code, which is loaded or compiled if need be."""
        if self._code is None:
            with global_compiler_lock:  # a thread that waited here may find the work done
                code = self._code or load_or_compile(
                    self._dispatcher(), self._signature, self.cache_entry
                )
                llvm.add_symbol(self.symbol, code.address)
                self._code = code
        return self._code

    def compile_for_disk(self) -> None:
        """Fill its cache entry. That needs none of the separate functions that it calls."""
        compile_and_keep(self._dispatcher(), self._signature, self.cache_entry)

    def _dispatcher(self) -> Any:
        # numba compiles a callee anew for each set of options that its callers have.
        return numba.njit(**INLINED)(self.function)

    @property
    def address(self) -> int:
        """Where its code starts. With the compiler off, it is a number by which `call` finds it."""
        if not JIT:
            UNCOMPILED[id(self)] = self.function
        return self.code.address if JIT else id(self)

    def ready(self) -> Callable[..., int]:
        """What Python calls, with all the compiling done."""
        if not JIT:
            return self.function
        address, way_in = self.address, self._way_in
        return lambda *arguments: int(way_in(address, arguments))

    def __call__(self, *arguments: Any) -> int:
        return self.ready()(*arguments)

    @functools.cached_property
    def _way_in(self) -> Any:
        """A kernel that takes just the function's types, so that no others can reach it."""
        way_in: Any = kernel(_enter)
        way_in.compile((types.int64, types.Tuple(self._signature.args)))
        way_in.disable_compile()
        return way_in

    def stand_for(self, function: F) -> F:
        """Have compiled code call this object code wherever it calls `function`."""

        @lowering_of(function, lambda *given: self._signature)
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            load_in_time(context.active_code_library, lambda: self.code)
            address = address_in(builder, self.symbol)
            return emit_call(context, builder, address, signature.args, args)

        return function


def separate_kernel(*arguments: Any) -> Callable[[Callable[..., int]], SeparatelyCompiled]:
    """Compile a function separately, for these numba types. Python calls its compiled code too."""
    return lambda function: (code := SeparatelyCompiled(function, arguments)).stand_for(code)


def separate_jitable(*arguments: Any) -> Callable[[F], F]:
    """Compile a function separately, for these numba types. Python calls the plain function."""
    return lambda function: SeparatelyCompiled(function, arguments).stand_for(function)


def _enter(address: int, arguments: tuple[Any, ...]) -> int:
    return call(address, *arguments)
