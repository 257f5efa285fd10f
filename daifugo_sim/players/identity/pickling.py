"""Pickling a strategy's functions: by name where they have one, and else with their code."""

import contextlib
import functools
import io
import operator
import pickle
import sys
import threading
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import is_jitted

from daifugo_sim.jit.introspection import arithmetic_of
from daifugo_sim.loading.modules import was_run_by_us
from daifugo_sim.loading.texts import RECEIVED, texts_of
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.fingerprint import all_read_by
from daifugo_sim.players.identity.ownership import is_own_module, package_of, under_its_name
from daifugo_sim.players.identity.references import files_of
from daifugo_sim.players.parameters import inside
from daifugo_sim.players.rng import SHARED_GENERATORS

_REGISTERING = threading.RLock()  # cloudpickle has one list of the modules to send whole


def has_a_name(function: Any, protocol: int) -> bool:
    """Whether pickle can be left to find a function, or a callable object's class, by its name."""
    function = getattr(inside(function), "__self__", inside(function))
    named = function if isinstance(function, FunctionType | type) else type(function)
    if isinstance(function, BaseStrategy):
        return True  # it sees to itself
    module = sys.modules.get(named.__module__)
    if module is None or was_run_by_us(module):
        return False
    found = under_its_name(named)
    for path in ("definition.plays", "py_func"):  # a decorator's result has taken its name
        with contextlib.suppress(AttributeError):
            if found is not named and operator.attrgetter(path)(found) is named:
                named.__qualname__, found = f"{named.__qualname__}.{path}", named
    return found is named and (protocol >= 4 or "." not in named.__qualname__)


def _shared_generator(index: int) -> Any:
    """This process's generator behind `random` or `np.random`. Pickles name this function."""
    return SHARED_GENERATORS[index]


def _jitted(function: FunctionType, options: dict[str, Any]) -> Any:
    """A user's `@njit` helper, made afresh. Pickles name this function."""
    return numba.njit(**options)(function)


@functools.cache
def _pickler() -> Any:
    """cloudpickle's pickler class, taught about generators, strategies and `@njit` helpers."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            for index, generator in enumerate(SHARED_GENERATORS):
                if value is generator:  # a copy, after `from random import choice`, is never seeded
                    return _shared_generator, (index,)
            if isinstance(value, BaseStrategy) and not value.definition.built_in:
                return object.__reduce_ex__(value, pickle.HIGHEST_PROTOCOL)
            if is_jitted(value) and is_own_module(value.__module__ or "", ""):
                # numba's own way would give back the copy that a worker had, with its old values.
                return _jitted, (value.py_func, arithmetic_of(value))
            return super().reducer_override(value)

    return Pickler


def _own_modules(strategy: BaseStrategy) -> set[str]:
    """The user's modules that a strategy comes from, and all of theirs that those import."""
    package = package_of(strategy.definition.plays)

    def home(value: Any) -> str:
        if isinstance(value, ModuleType):
            return value.__name__
        return (value if isinstance(value, FunctionType | type) else type(value)).__module__ or ""

    def homes(values: Iterable[Any]) -> set[str]:
        loaded = set(map(home, values)) & sys.modules.keys()
        return {name for name in loaded if is_own_module(name, package)}

    names = list(homes(all_read_by(strategy)))
    for name in names:  # it grows as we go
        names += homes(list(vars(sys.modules[name]).values())).difference(names)
    return {name for name in names if name.partition(".")[0] != "daifugo_sim"}


class _WithSources:
    """A value that unpickles as itself, and gives the compiler the texts of its files."""

    def __init__(self, value: Any, texts: list[str]) -> None:
        self._parts = value, texts

    def __reduce__(self) -> tuple[Any, ...]:
        return _noting_sources, self._parts


def _noting_sources(value: Any, texts: list[str]) -> Any:
    """Unpickle a `_WithSources`: keep its texts for the compiler, and give its value."""
    RECEIVED.update(texts)
    return value


def dumps(value: Any, strategies: Iterable[BaseStrategy]) -> bytes:
    """A pickle that holds these strategies' code and values, for a process without their files."""
    import cloudpickle

    theirs = [each for each in strategies if not each.definition.built_in]
    names = {name for each in theirs for name in _own_modules(each)}
    files = files_of(
        part for each in theirs if each.definition.may_compile for part in all_read_by(each)
    )
    value = _WithSources(value, sorted({text for file in files for text in texts_of(file)}))
    with _REGISTERING:
        names -= {"__main__", *cloudpickle.list_registry_pickle_by_value()}
        modules = [sys.modules[name] for name in names]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            _pickler()(content := io.BytesIO()).dump(value)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    return content.getvalue()
