"""Copies of functions for numba to compile from their bytecode, as they and their values now are.

They serve for our own strategies, for `@njit` helpers, and for functions whose source is not found.
"""

import builtins
import dis
import functools
from collections.abc import Callable, Iterator
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import is_jitted

from daifugo_sim.jit.compiling import LINKED
from daifugo_sim.jit.introspection import arithmetic_of
from daifugo_sim.loading.code import codes_in
from daifugo_sim.players.compile.obstacles import Obstacle, Uncompilable
from daifugo_sim.players.compile.reasons import (
    CHANGES_A_GLOBAL,
    IMPORTS,
    RECURSION,
    UNCHECKED,
)
from daifugo_sim.players.compile.sequences import frozen
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.ownership import is_own, package_of
from daifugo_sim.players.identity.references import references


class Cloner:
    """Copies of the author's functions, in which each helper is a copy in its turn.

    `finish(copy, options)` gives what stands for a copy. The options are those of its `@njit`, or
    None if it had none. `other` gives what stands for any other value.
    """

    def __init__(
        self, package: str, finish: Callable[[Any, Any], Any], other: Callable[[Any], Any]
    ) -> None:
        self._package, self._finish, self._other = package, finish, other
        self._done: dict[FunctionType, Any] = {}

    def value(self, value: Any) -> Any:
        """What stands for a value in a copy. The author's functions within it are copied too."""
        if isinstance(value, tuple | list) and any(map(callable, value)):
            return self._other(getattr(value, "_make", type(value))(map(self.value, value)))
        if isinstance(value, ModuleType):  # one that is handed round, and so may give anything
            module = ModuleType(value.__name__)
            member = functools.cache(lambda name: self.value(getattr(value, name)))
            vars(module)["__getattr__"] = member
            return module
        if is_jitted(value) and package_of(value) != "daifugo_sim":
            return self._function(value.py_func, arithmetic_of(value))
        if isinstance(value, FunctionType) and is_own(value, self._package):
            return self._function(value, None)
        return self._other(value)

    def _function(self, function: FunctionType, options: dict[str, Any] | None) -> Any:
        """A function's finished copy, made once. None in `_done` is one under way: recursion."""
        if function not in self._done:
            self._done[function] = None
            try:
                self._done[function] = self._finish(self._copy(function), options)
            finally:
                if self._done[function] is None:
                    del self._done[function]
        if self._done[function] is None:
            code = function.__code__
            raise Uncompilable(Obstacle(RECURSION, code.co_filename, code.co_firstlineno))
        return self._done[function]

    def _copy(self, function: FunctionType) -> FunctionType:
        """A function with globals and cells of its own, which hold only what it reads."""
        scope: dict[str, Any] = {"__name__": function.__module__}
        for path, value in references(function).items():
            inner = scope
            for module in path[:-1]:
                inner = vars(inner.setdefault(module, ModuleType(module)))
            inner[path[-1]] = self.value(value)
        code = function.__code__
        cells = tuple(CellType(scope.get(name)) for name in code.co_freevars)
        keyword_defaults = tuple((function.__kwdefaults__ or {}).values())
        # numba cannot take keyword-only arguments, and nothing is lost by letting them be placed.
        code = code.replace(
            co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0
        )
        defaults = tuple(map(self.value, (function.__defaults__ or ()) + keyword_defaults))
        return FunctionType(code, scope, function.__name__, defaults, cells)


def for_numba(
    package: str, caller_of: Callable[[BaseStrategy], Any], pipeline_for: Callable[[bool], type]
) -> Cloner:
    """A cloner whose copies are compiled with bounds checks, whatever their decorators say."""

    def finish(copy: FunctionType, options: dict[str, Any] | None) -> Any:
        if obstacles := [*_screen(copy)]:
            raise Uncompilable(*obstacles)
        settings = LINKED | {"pipeline_class": pipeline_for(options is None)} | (options or {})
        return numba.njit(boundscheck=True, forceinline=True, **settings)(copy)

    def other(value: Any) -> Any:
        return caller_of(value) if isinstance(value, BaseStrategy) else frozen(value)

    return Cloner(package, finish, other)


def for_python(function: Any, keeps_njit: bool) -> Any:
    """A copy of a function, whose `@njit` helpers are plain Python, or else are compiled afresh.

    The author's own check no index, and keep the values with which they were first compiled.
    """

    def finish(copy: FunctionType, options: dict[str, Any] | None) -> Any:
        is_compiled = keeps_njit and options is not None
        return numba.njit(boundscheck=True, **options or {})(copy) if is_compiled else copy

    return Cloner(package_of(function), finish, lambda value: value).value(function)


def _screen(function: FunctionType) -> Iterator[Obstacle]:
    """What numba would compile unsafely, or would refuse without naming the line."""
    for code in codes_in(function.__code__):
        for each in dis.get_instructions(code):
            if reason := _objection(each.opname, each.argval, function.__globals__):
                line = each.positions and each.positions.lineno
                yield Obstacle(reason, code.co_filename, line or code.co_firstlineno)


def _objection(opcode: str, name: Any, scope: dict[str, Any]) -> str | None:
    """Why an instruction with this argument must not be compiled, if there is a reason."""
    match opcode:
        case "IMPORT_NAME":
            return IMPORTS
        case "STORE_GLOBAL" | "DELETE_GLOBAL":
            return CHANGES_A_GLOBAL
        case "LOAD_GLOBAL" if name not in scope and not hasattr(builtins, name):
            return f"name {name!r} is not defined"
        case "LOAD_ATTR" | "LOAD_METHOD":
            return UNCHECKED.get(name)
    return None
