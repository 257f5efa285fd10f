"""Attributes and methods: of modules, of objects, and of data whose type is not known yet."""

import argparse
import functools
import inspect
from collections.abc import Callable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, cast

import numpy as np
from numba.core import ir

from daifugo_sim.players.compile import library
from daifugo_sim.players.compile.reasons import CHANGES_A_GLOBAL, UNCHECKED
from daifugo_sim.players.compile.translate.flow import Flow, Lesson, why_not_data
from daifugo_sim.players.compile.values import (
    SCALARS,
    Choice,
    Display,
    Instance,
    Symbolic,
    Value,
    Variable,
    class_of,
    field_for,
    is_data,
    is_known,
)
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.ownership import is_own

_MISSING = object()
_READ_NOW = (*SCALARS, tuple, list, FunctionType, np.ufunc, np.iinfo, np.finfo, argparse.Namespace)
_DICT_CHANGERS = {"update", "pop", "popitem", "setdefault", "clear", "__ior__"}
_INTERCEPTED = "compiled code does not call a class's {}; use @property"


def for_each_option(method: Callable[..., Value]) -> Callable[..., Value]:
    """Let a method take a `Choice` for its first argument, by branching on it."""

    @functools.wraps(method)
    def branching(self: Flow, value: Value, *arguments: Any) -> Value:
        if isinstance(value, Choice):
            return self.choose(value, lambda option: branching(self, option, *arguments))
        return method(self, value, *arguments)

    return branching


class Attributes(Flow):
    """The translator's layer for reading and setting attributes.

    `package` is the strategy's, and tells its author's classes from a library's.
    """

    def __init__(self, lessons: set[Lesson], place: Any, package: str) -> None:
        super().__init__(lessons, place)
        self.package = package

    def call(self, function: Value, arguments: Any, named: Any = None) -> Value:
        """Translate a call of any value. The `Calls` layer implements it."""
        raise NotImplementedError

    def is_inlined(self, function_or_class: Any) -> bool:
        """Whether a function or class is the author's or a stand-in, and so ours to translate."""
        return library.has(function_or_class) or is_own(function_or_class, self.package)

    def member(self, value: Value, name: str, after: type | None = None) -> Value:
        """A method or an attribute from a value's class, or from those that follow `after`."""
        kind = class_of(value)
        bases = kind.__mro__[kind.__mro__.index(after) + 1 if after else 0 :]
        found = next((vars(base)[name] for base in bases if name in vars(base)), _MISSING)
        return self._bound(found, value, kind)

    def _bound(self, member: Any, value: Value, kind: type) -> Value:
        """A member of the class `kind` as `value` sees it, by the descriptor protocol."""
        if isinstance(member, functools.cached_property):
            return self._cached(member, value)
        if inspect.isfunction(getter := getattr(type(member), "__get__", None)):
            return self.call(getter, [member, value, kind]) if self.is_inlined(getter) else member
        if isinstance(member, property):
            return self.call(member.fget, [value])
        if isinstance(member, staticmethod):
            return member.__func__
        if isinstance(member, classmethod):
            return functools.partial(member.__func__, kind)
        is_method = isinstance(member, FunctionType) or hasattr(member, "cache_info")
        return functools.partial(member, value) if is_method else member

    def _cached(self, member: Any, owner: Value) -> Value:
        """The value of a `cached_property`, which is worked out at its first read."""
        if not isinstance(owner, Instance):  # a constant, which would keep it
            return self.refuse("a cached_property would outlive the decision; use @property")
        is_missing, kept = owner.cached[member]
        with self.when(self.read(is_missing)):
            self.write(kept, self.call(member.func, [owner]))
            self.write(is_missing, False)
        return self.read(kept)

    def special(self, value: Value, name: str) -> Value | None:
        """An object's method for an operator, such as `len`, if Python code defines one."""
        value = library.as_object(value)
        if isinstance(value, Symbolic) and not isinstance(value, Instance):
            return None
        method = self.member(value, f"__{name}__")
        is_python = isinstance(method, functools.partial) and self.is_inlined(method.func)
        is_generated = is_python and inspect.unwrap(method.func).__code__.co_filename == "<string>"
        return method if is_python and not is_generated else None

    @for_each_option
    def attribute(self, value: Value, name: str) -> Value:
        """`value.name`"""
        if name in UNCHECKED:
            return self.refuse(UNCHECKED[name])
        if isinstance(value, Display) and name in _DICT_CHANGERS:
            self.learn("changes", value.key)
        value = library.as_object(value)
        if self.is_inlined(class_of(value)) and self.special(value, "getattribute"):
            return self.refuse(_INTERCEPTED.format("__getattribute__"))
        if isinstance(value, Instance):
            local = value.attributes.get(name)
            found = self.read(local) if local else self.member(value, name)
        elif isinstance(value, tuple) and field_for(name) in getattr(value, "_fields", ()):
            found = getattr(value, field_for(name))
        elif isinstance(value, BaseStrategy) and name == "with_parameters":
            found = functools.partial(functools.partial, cast(Any, value))  # each call gets them
        elif isinstance(value, ModuleType | type | SimpleNamespace):
            found = getattr(value, name, _MISSING)
        elif self.is_inlined(class_of(value)) and not isinstance(value, Symbolic):
            found = self._of_object(value, name)
        elif is_data(value) and not isinstance(value, SCALARS):
            return self._of_data(value, name)
        elif isinstance(value, _READ_NOW):
            found = getattr(value, name, _MISSING)
        else:
            return self.refuse(why_not_data(value))
        owner = getattr(value, "__name__", class_of(value).__name__)
        return self.refuse(f"{owner} has no {name}") if found is _MISSING else found

    def _of_object(self, value: Value, name: str) -> Value:
        """The attribute of a constant object, or of a record whose class is known."""
        if isinstance(value, tuple) and name in library.METHODS and not is_known(value):
            return functools.partial(library.METHODS[name], value)
        is_guarded = inspect.isdatadescriptor(inspect.getattr_static(type(value), name, None))
        if name in getattr(value, "__dict__", ()) and not is_guarded:
            return vars(value)[name]
        if name == "_replace":
            return functools.partial(library.replace, value)
        found = self.member(value, name)
        return getattr(value, name) if inspect.isdatadescriptor(found) else found

    def _records(self) -> list[Lesson]:
        """The class and the fields of each kind of named tuple that compiled code holds."""
        return [lesson[1:] for lesson in self.lessons if lesson[0] == "record"]

    def records_with(self, name: str) -> set[type]:
        """The author's classes that have a member of this name, and that data may be of."""
        return {kind for kind, _ in self._records() if self.is_inlined(kind) and name in dir(kind)}

    def _of_data(self, value: Value, name: str) -> Value:
        """An attribute of data. The type is not known yet, so the name must say what is meant."""
        is_field = any(field_for(name) in fields for _, fields in self._records())
        kinds = self.records_with(name)
        if kinds and not is_field and name not in dir(tuple):
            if len({inspect.getattr_static(kind, name) for kind in kinds}) > 1:
                return self.refuse(f"several classes in a list have a {name}; use a field instead")
            (kind, *_) = kinds
            return self._bound(inspect.getattr_static(kind, name), value, kind)
        if name in library.METHODS and not is_field:
            return functools.partial(library.METHODS[name], value)
        return self.emit(ir.Expr.getattr(self.operand(value), field_for(name), self.place))

    @for_each_option
    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        """`owner.name = value`"""
        if isinstance(owner, Instance):
            setter = inspect.getattr_static(owner.kind, name, None)
            if self.special(owner, "setattr"):
                self.refuse(_INTERCEPTED.format("__setattr__"))
            elif method := self.special(setter, "set"):
                self.call(method, [owner, value])
            elif isinstance(setter, property):
                self.call(setter.fset, [owner, value])
            else:
                if name not in owner.attributes:
                    is_checked = not library.has(owner.kind)
                    owner.attributes[name] = self.local(name, is_checked, owner.key)
                self.write(owner.attributes[name], value)
        elif isinstance(owner, Variable) and not self.knows("changes", name):
            self.learn("changes", name)  # it may be a dataclass, which must not be a record then
        elif isinstance(owner, Variable):
            self.add(ir.SetAttr(self.operand(owner), name, self.operand(value), self.place))
        else:
            self.learn("changes", name)
            self.refuse(CHANGES_A_GLOBAL)
