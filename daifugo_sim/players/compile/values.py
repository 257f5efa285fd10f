"""What an expression may stand for while a strategy is translated.

A value that is known then is the Python object itself: a number, a module, a global list. A tuple
is a real tuple too, even if its items are not known. The classes here stand for all the rest.

*Data* is what compiled code can hold: numbers, text, arrays, and tuples, lists and records of them.
"""

import collections
import dataclasses
import enum
import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

Value = Any
Consumer = Callable[[Value], object]
"""What emits the code that deals with one item of a loop."""

SCALARS = (type(None), int, float, complex, str, np.generic, enum.Enum)
_COMPARISONS = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__", "__contains__")
_OPERATORS = ("add", "sub", "mul", "and", "or", "neg", "bool", "len", "iter", "getitem", "call")


class Symbolic:
    """A value that only the translator can use."""

    def __call__(self) -> None:
        """Never called. It is here because `functools.partial` takes only callables."""


@dataclasses.dataclass(eq=False)
class Variable(Symbolic):
    """Data that compiled code works out. One statement of the IR gives it its value."""

    name: str
    may_be_none: bool = False


@dataclasses.dataclass(eq=False)
class Local:
    """A place that can be assigned to: a local name, an attribute, or the result of branches."""

    key: int  # the same in every pass of the translator
    name: str  # of the IR's variable, where one is needed
    is_checked: bool = False  # whether it might be read before it has a value
    has_data: bool = False
    options: list[Value] = dataclasses.field(default_factory=list)  # all else that it has held


@dataclasses.dataclass(eq=False)
class Choice(Symbolic):
    """One of several values that are not data, such as functions. `tag` has its number."""

    tag: Variable
    options: dict[int, Value]


@dataclasses.dataclass(eq=False)
class Lazy(Symbolic):
    """An iterator. `run` emits its loop with a consumer's code inside, so that the two fuse."""

    run: Callable[[Consumer], object]
    is_spent: Local


@dataclasses.dataclass(eq=False)
class Instance(Symbolic):
    """An object that the strategy makes. Each attribute is a variable of its own."""

    kind: type
    key: int
    attributes: dict[str, Local] = dataclasses.field(default_factory=dict)
    # For each `cached_property`, whether it is yet to be worked out, and its value.
    cached: dict[object, tuple[Local, Local]] = dataclasses.field(default_factory=dict)


class Display(dict[Any, Value]):
    """A dict that is written out with constant keys, and taken never to change."""

    key: int  # of the place where it is written


def class_of(value: Value) -> type:
    """The class that a value has in Python."""
    if isinstance(value, Instance):
        return value.kind
    return getattr(type(value), "_stands_for", type(value))


def field_for(attribute: str) -> str:
    """An attribute's name in a named tuple, where none may start with an underscore."""
    return f"private{attribute}" if attribute.startswith("_") else attribute


@functools.lru_cache(maxsize=256)
def record_class(kind: type, fields: tuple[str, ...]) -> Any:
    """The named tuple that compiled code holds for an object, or for a dict with these keys."""
    names = map(field_for, fields)
    record = collections.namedtuple(kind.__name__, names, rename=True)  # type: ignore[misc]
    record._stands_for = kind  # type: ignore[attr-defined]
    return record


@functools.lru_cache(maxsize=256)
def acts_as_tuple(kind: type) -> bool:
    """Whether a class defines no comparison and no operator of its own."""
    for name in (*_COMPARISONS, *(f"__{each}__" for each in _OPERATORS)):
        method = inspect.unwrap(getattr(kind, name) if name in dir(kind) else len)
        is_written = inspect.isfunction(method) and method.__code__.co_filename != "<string>"
        if is_written:  # and not made by `dataclass`
            return False
    return not dataclasses.is_dataclass(kind) or all(f.compare for f in dataclasses.fields(kind))


def as_record(value: Value) -> Value:
    """A constant dataclass, or a dict whose keys are names, as a named tuple. Else the value."""
    if isinstance(value, Display) and all(str(key).isidentifier() for key in value):
        # A field of another type comes first, so that no loop takes the values for the keys.
        return record_class(dict, ("dict", *value))(None, *value.values())
    if dataclasses.is_dataclass(value) and not isinstance(value, type | Symbolic):
        fields = tuple(field.name for field in dataclasses.fields(value))
        if acts_as_tuple(type(value)) and type(value).__eq__ is not object.__eq__:
            return record_class(type(value), fields)(*(getattr(value, name) for name in fields))
    return value


def is_data(value: Value) -> bool:
    """Whether compiled code can hold a value."""
    value = as_record(value)
    if isinstance(value, tuple) or type(value) is list:
        is_plain = type(value) is list or acts_as_tuple(type(value))
        return is_plain and all(map(is_data, value))
    return isinstance(value, (Variable, *SCALARS, np.ndarray, np.dtype, range, slice))


def is_known(value: Value) -> bool:
    """Whether all of a value is known while translating, before any game."""
    if isinstance(value, functools.partial):
        return is_known((value.func, value.args, *value.keywords.values()))
    if isinstance(value, slice):
        return is_known((value.start, value.stop, value.step))
    if isinstance(value, tuple | dict):
        return all(map(is_known, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, Symbolic)


def is_immutable(value: Value) -> bool:
    """Whether a value is a known number or text, or a tuple of them, to work with at once."""
    if type(value) is tuple:
        return all(map(is_immutable, value))
    return isinstance(value, (*SCALARS, range))
