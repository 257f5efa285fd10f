"""Calls. The author's functions and our stand-ins are inlined, and the rest are left to numba."""

import contextlib
import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np
from numba.core import ir
from numba.extending import is_jitted

from daifugo_sim.players.compile import library
from daifugo_sim.players.compile.obstacles import Uncompilable
from daifugo_sim.players.compile.translate.flow import Lesson
from daifugo_sim.players.compile.translate.inlining import Closure, Inlining
from daifugo_sim.players.compile.values import (
    Choice,
    Instance,
    Symbolic,
    Value,
    Variable,
    acts_as_tuple,
    class_of,
    is_data,
    is_known,
    record_class,
)
from daifugo_sim.players.definition import BaseStrategy

_ASKING_TYPES = (bool, int, float, type, super)
_UNARY = {operator.neg, operator.pos, operator.invert, operator.not_}


@dataclasses.dataclass(eq=False)
class Super(Symbolic):
    """What `super()` gives."""

    value: Value
    after: type


class Calls(Inlining):
    """The translator's layer for calls, those that make objects among them.

    `compiled` gives what numba is to call for a strategy, or for a function with no source.
    """

    def __init__(
        self, lessons: set[Lesson], place: Any, package: str, compiled: Callable[[Any], Any]
    ) -> None:
        super().__init__(lessons, place, package)
        self._compiled = compiled
        self._serial = self.local("serial")  # see `_as_record`
        self.write(self._serial, 0)

    def call(self, function: Value, arguments: Any, named: Any = None) -> Value:
        """Translate a call of any value: done now, inlined, or left to numba."""
        arguments, named = tuple(arguments), dict(named or {})
        if not self.block:
            return self.refuse("it is never reached")
        function = library.stand_in(function)
        match function:
            case Choice():
                return self.choose(function, lambda each: self.call(each, arguments, named))
            case Closure():
                return self.inline(function, arguments, named)
            case functools.partial():
                return self.call(
                    function.func, function.args + arguments, function.keywords | named
                )
            case MethodType() if self.is_inlined(function):
                return self.call(function.__func__, (function.__self__, *arguments), named)
            case library.Native():
                return self._leave_to_numba(function.function, arguments, named)
            case BaseStrategy():
                return self._call_compiled(function, arguments, named)
        if (result := self._at_once(function, arguments, named)) is not NotImplemented:
            return result
        if is_jitted(function):
            return self._call_compiled(function, arguments, named)
        if hasattr(function, "cache_info"):  # it gives what the function would
            return self.call(function.__wrapped__, arguments, named)
        if isinstance(function, FunctionType) and self.is_inlined(function):
            if closure := self.closure_of(function):
                return self.inline(closure, arguments, named)
            return self._call_compiled(function, arguments, named)
        if isinstance(function, type) and self.is_made_here(function):
            return self._construct(function, arguments, named)
        if method := self.special(function, "call"):
            return self.call(method, arguments, named)
        return self._leave_to_numba(function, arguments, named)

    def is_made_here(self, kind: type) -> bool:
        """Whether a class's objects are ours to make."""
        is_ours = self.is_inlined(kind) or hasattr(kind, "_fields") or kind is SimpleNamespace
        return is_ours and not hasattr(kind, "class_type")

    def _call_compiled(self, function: Any, arguments: Any, named: Any) -> Value:
        """A call of something that is compiled by itself. Its obstacles become the caller's."""
        try:
            return self.call_numba(self._compiled(function), arguments, named)
        except Uncompilable as error:
            for obstacle in error.obstacles:
                where = ir.Loc(obstacle.file, obstacle.line) if obstacle.file else self.place
                with self.within(self.scope):
                    self.place = where
                    result = self.refuse(obstacle.reason)
            return result

    def _leave_to_numba(self, function: Value, arguments: Any, named: Any) -> Value:
        """A call that is not inlined. That of a pure function on constants is made now."""
        for index, argument in enumerate(arguments):
            if isinstance(argument, Choice):
                return self.choose(
                    argument,
                    lambda option, at=index: self._leave_to_numba(
                        function, (*arguments[:at], option, *arguments[at + 1 :]), named
                    ),
                )
        if library.is_pure(function) and is_known((*arguments, *named.values())):
            with contextlib.suppress(Exception):  # which compiled code then meets in its turn
                result = function(*arguments, **named)
                if not isinstance(result, np.ndarray):  # which the caller may change
                    return result
        return self.call_numba(function, arguments, named)

    def _at_once(self, function: Value, arguments: Any, named: Any) -> Value:
        """The calls that ask about values, or that are operators, or else `NotImplemented`."""
        if library.is_asked_of_each(function) and isinstance(arguments[0], Choice):
            return self.choose(arguments[0], function)
        if function is functools.partial or library.is_asked_now(function):
            return function(*arguments, **named)
        if named or not (inspect.isbuiltin(function) or function in _ASKING_TYPES):
            return NotImplemented
        match function.__name__, arguments:
            case _, (Choice() as choice, *rest):
                return self.choose(choice, lambda option: self.call(function, (option, *rest)))
            case "len", (tuple() | list() | str() | range() as items,):
                return len(items)
            case "len" | "abs" | "int" | "float" as name, (value,) if self.special(value, name):
                return self.call(self.special(value, name), [])
            case "bool", (value,):
                return self.truth(value)
            case "isinstance", (value, kind) if not isinstance(value, Variable):
                return library.is_instance(value, kind)
            case "type", (value,) if not isinstance(value, Variable):
                return class_of(value)
            case "getattr", (value, str() as name):
                return self.attribute(value, name)
            case "super", ():
                after = inspect.getclosurevars(self.scope.function).nonlocals["__class__"]
                return Super(self.read(next(iter(self.scope.locals.values()))), after)
            case "print", _:
                return self.add(ir.Print([*map(self.operand, arguments)], None, self.place))
            case "getitem", (items, index):
                return self.item(items, index)
            case "contains", (items, item):
                return self.contains(items, item)
            case _, (value,) if function in _UNARY:
                return self.unary(value, function)
            case _, (left, right) if function.__module__ == "_operator":
                return self.binary(function, left, right)
        return NotImplemented

    def _construct(self, kind: Any, arguments: Any, named: Any) -> Value:
        """`kind(*arguments, **named)`, as an `Instance` or as a named tuple."""
        if inspect.isfunction(type(kind).__call__):
            return self.refuse(f"{kind.__name__} is made by its metaclass; use a plain class")
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            with contextlib.suppress(TypeError):
                if kind.__new__.__module__ != kind.__module__:  # or the author has written one
                    return kind(*arguments, **named)
            return self.refuse(f"these are not the fields of {kind.__name__}")
        if kind is not SimpleNamespace and kind.__new__ is not object.__new__:
            return self.refuse(f"{kind.__name__} extends a built-in type; hold one in an attribute")
        made = Instance(kind, hash((self.site, kind)))
        for name, member in inspect.getmembers_static(kind):
            if isinstance(member, functools.cached_property):
                made.cached[member] = self.local(f"lacks_{name}"), self.local(name)
                self.write(made.cached[member][0], True)
        if kind is SimpleNamespace:
            for name, value in named.items():
                self.set_attribute(made, name, value)
        elif initialise := self.special(made, "init"):
            self.call(initialise, arguments, named)
        elif dataclasses.is_dataclass(kind):
            self._fill(made, arguments, named)
        return self._as_record(made)

    def _fill(self, made: Instance, arguments: Any, named: Any) -> None:
        """What a dataclass's own `__init__` does, which has no source."""
        try:
            given = inspect.signature(made.kind).bind(*arguments, **named).arguments
        except TypeError as error:
            self.refuse(f"{made.kind.__name__}: {error}")
            return
        for field in dataclasses.fields(made.kind):
            if field.name in given or field.default is not dataclasses.MISSING:
                self.set_attribute(made, field.name, given.get(field.name, field.default))
            elif field.default_factory is not dataclasses.MISSING:
                self.set_attribute(made, field.name, self.call(field.default_factory, []))
        if finish := self.special(made, "post_init"):
            self.call(finish, [])

    def _as_record(self, made: Instance) -> Value:
        """An object that is only read can be a named tuple, which a list can hold.

        One with no `==` of its own equals only itself, so it gets a serial number.
        """
        kind, names = made.kind, tuple(made.attributes)
        is_wanted = dataclasses.is_dataclass(kind) or self.knows("used as data", kind)
        is_changed = made.cached or any(self.knows("changes", name) for name in names)
        if not is_wanted or is_changed or library.has(kind) or not acts_as_tuple(kind):
            return made
        fields = {name: self.read(local) for name, local in made.attributes.items()}
        if not all(map(is_data, fields.values())):
            return made
        if inspect.getattr_static(kind, "__eq__") is object.__eq__:
            self.write(self._serial, self.binary(operator.add, self.read(self._serial), 1))
            fields = {"serial number": self.read(self._serial)} | fields
        return record_class(kind, tuple(fields))(*fields.values())

    def spread(self, function: Value, before: int, items: Value) -> tuple[Value, ...]:
        """The arguments for `*items`. If their number is not known, it is as many as are needed."""
        if isinstance(items, tuple | list):
            return tuple(items)
        while isinstance(function, functools.partial):
            function, before = function.func, before + len(function.args)
        with contextlib.suppress(TypeError, ValueError):
            signature = getattr(function, "signature", None) or inspect.signature(function)
            kinds = [
                each.kind for each in signature.parameters.values() if each.default is each.empty
            ]
            if not isinstance(function, Variable) and inspect.Parameter.VAR_POSITIONAL not in kinds:
                return tuple(self.unpack(items, len(kinds) - before))
        return (self.refuse("the number of these arguments is not known; write them out"),)
