"""Compiling a user's function, with its helpers, into an entry that the engine can call."""

import functools
import math
from collections.abc import Callable, Mapping
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import intrinsic, is_jitted, overload

import daifugo_sim.players.helpers  # noqa: F401  (teaches numba the card text functions)
from daifugo_sim.core.calling import VIEW, ViewType, call_at, entry_for
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.jit.addresses import address_of, borrowed, value_at
from daifugo_sim.jit.cache import Slot
from daifugo_sim.jit.compiling import INLINED, LINKED, kernel
from daifugo_sim.jit.units import Unit, finder_of, unit_of
from daifugo_sim.players.chance import seed_shared_generators
from daifugo_sim.players.compile_errors import calls_itself, explain, screen
from daifugo_sim.players.definition import Definition
from daifugo_sim.players.parameters import Value
from daifugo_sim.players.sources import arithmetic_of, is_own, package_of, references
from daifugo_sim.players.view import View

StandIn = Callable[[Definition], Any]


@kernel
def call_entry(address: int, view: View, moves: Moves, values: int) -> Move:
    """Call a compiled strategy from Python."""
    return call_at(address, view, moves, values)


def as_moves(moves: Any) -> Moves:
    """Any list or array of moves, as the array that an entry takes."""
    return np.array(moves, np.int64)


@overload(as_moves, jit_options=INLINED, strict=False)
def _as_moves(moves: Any) -> Any:
    if moves == entry_for(VIEW).args[1]:
        return lambda moves: moves
    return lambda moves: np.array([move for move in moves], np.int64)  # noqa: C416


def _define(source: str, name: str, **scope: Any) -> Any:
    """A function made from text, since numba needs every parameter spelt out."""
    scope["__name__"] = __name__
    exec(source, scope)
    scope["function"].__qualname__ = name
    return scope["function"]


class Cloner:
    """Copies of the author's functions, in which each helper is a compiled copy in its turn.

    All get bounds checks, whatever their own decorators say, and so do a library's `@njit`
    functions. The originals stay as they were. `stand_in` gives what is called in the place of
    another strategy; with none, every copy is plain Python.
    """

    def __init__(self, package: str, stand_in: StandIn | None) -> None:
        self._package, self._stand_in = package, stand_in
        self._done: dict[FunctionType, Any] = {}
        self._arrays: dict[int, Any] = {}

    def value(self, value: Any) -> Any:
        if isinstance(value, Definition):
            return self._stand_in(value) if self._stand_in else value
        if isinstance(value, np.ndarray):  # numba keeps only the address of a large one
            if id(value) not in self._arrays:
                self._arrays[id(value)] = value.copy("K")
            return self._arrays[id(value)]
        if isinstance(value, list):
            is_numbers = value and all(isinstance(each, int | float) for each in value)
            return np.array(value) if is_numbers else tuple(map(self.value, value))
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self.value, value))
        if isinstance(value, ModuleType):  # one that is handed round, and so may give anything
            module = ModuleType(value.__name__)
            member = functools.cache(lambda name: self.value(getattr(value, name)))
            vars(module)["__getattr__"] = member
            return module
        if is_jitted(value) and package_of(value) != "daifugo_sim":
            return self.function(value.py_func, arithmetic_of(value))
        if isinstance(value, FunctionType) and is_own(value, self._package):
            return self.function(value, {})
        return value

    def function(self, function: FunctionType, options: dict[str, Any]) -> Any:
        if function not in self._done:
            self._done[function] = None
            compiled = numba.njit(boundscheck=True, forceinline=True, **options, **LINKED)
            copy = self._copy(function)
            self._done[function] = compiled(copy) if self._stand_in else copy
        if self._done[function] is None:
            raise calls_itself(function)
        return self._done[function]

    def _copy(self, function: FunctionType) -> FunctionType:
        screen(function)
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
        defaults = self.value((function.__defaults__ or ()) + keyword_defaults)
        return FunctionType(code, scope, function.__name__, defaults, cells)


def uncompiled(function: Callable[..., Any]) -> Any:
    """A copy that is plain Python throughout. The author's own `@njit` helpers check no index."""
    return Cloner(package_of(function), None).value(function)


@intrinsic
def _as_move(typing_context: Any, returned: Any) -> Any:
    """Refuse what numba would otherwise turn into an integer without a word."""
    if not isinstance(getattr(returned, "type", returned), types.Integer):
        what = "nothing" if returned == types.none else str(returned)
        raise numba.TypingError(f"it returns {what}, but must return one of `moves`")
    return types.int64(types.int64), lambda context, builder, signature, args: args[0]


def _kind_of(value: Value) -> str:
    return next(kind for kind in (bool, int, float) if isinstance(value, kind)).__name__


def compile_entry(
    function: Callable[..., Any],
    arguments: tuple[str, ...],
    defaults: Mapping[str, Value],
    seeds_generators: bool,
    cloner: Cloner,
    seats: int,
    slot: Slot | None,
) -> Unit:
    """An entry that calls `function` with these of its parameters, and a view of so many seats."""
    passed = "".join(
        f", {name}={_kind_of(default)}(value_at(values, {index}))"
        for index, (name, default) in enumerate(defaults.items())
        if name in arguments
    )
    try:
        source = _define(
            "def function(view, moves, values):\n"
            f"    {'seed(view)' if seeds_generators else ''}\n"
            f"    return as_move(strategy(view, borrowed(moves){passed}))",
            "entry",
            strategy=cloner.value(function),
            seed=seed_shared_generators,
            borrowed=borrowed,
            value_at=value_at,
            as_move=_as_move,
        )
        return unit_of(numba.njit(**LINKED)(source), entry_for(ViewType(seats)), slot)
    except Exception as error:  # numba's errors have no one base class
        raise explain(function, error) from None


def caller_of(plays: Unit, gives: Unit, values: Mapping[str, Value]) -> Any:
    """What stands for a strategy in another's code: a call by address, which compiles at once."""
    signature = "".join(f", {name}={value!r}" for name, value in values.items())
    packed = "".join(f"1.0 * {name}, " for name in values)
    source = _define(
        f"def function(_view, _moves{signature}):\n"
        "    _entry = _gives() if _view.to_give else _plays()\n"
        f"    return _call_at(_entry, _view, _array(_moves), _address_of(({packed}0.0,)))",
        "another_strategy",
        _plays=finder_of(plays),
        _gives=finder_of(gives),
        _call_at=call_at,
        _address_of=address_of,
        _array=as_moves,
        inf=math.inf,  # as a default's repr may spell them
        nan=math.nan,
    )
    return numba.njit(**LINKED)(source)
