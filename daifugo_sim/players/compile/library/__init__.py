"""Stand-ins for Python's functions and classes, in plain Python that the translator inlines.

To support another, write it here under `@stands_for`, in terms of what compiles already. It must do
what the original does, in the same order. Where it cannot, it raises `NeedsPython`, which sends one
decision to Python, or `Unsupported`, which is an obstacle wherever the translator reaches it.
"""

import collections
import contextlib
import enum
import functools
import math
import operator
import types
from typing import Any

import numpy as np

from daifugo_sim.jit.compiling import JITABLE
from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library import arrays, dicts, functions, rng, sets
from daifugo_sim.players.compile.library import numbers as numbers
from daifugo_sim.players.compile.library.arrays import product_of as product_of
from daifugo_sim.players.compile.library.functions import replace as replace
from daifugo_sim.players.compile.library.lists import at_least as at_least
from daifugo_sim.players.compile.library.lists import extended as extended
from daifugo_sim.players.compile.library.lists import repeated as repeated
from daifugo_sim.players.compile.library.loops import Columns as Columns
from daifugo_sim.players.compile.library.loops import chain as chain
from daifugo_sim.players.compile.library.loops import is_among as is_among
from daifugo_sim.players.compile.library.registry import (
    ASKED_NOW,
    ASKED_OF_EACH,
    INLINED,
    STAND_INS,
    TAKE_TUPLES,
)
from daifugo_sim.players.compile.library.registry import METHODS as METHODS
from daifugo_sim.players.compile.library.registry import Native as Native
from daifugo_sim.players.compile.values import Display, Symbolic, class_of, is_known
from daifugo_sim.players.rng import is_shared_generator

_PURE = {int, float, str, abs, round, range, ord, chr, np.dtype, np.iinfo, np.finfo}
_GETTERS = {operator.itemgetter: operator.getitem, operator.attrgetter: getattr}
_CONSTANT_FORMS: dict[Any, type] = {
    **dict.fromkeys((dict, Display, collections.OrderedDict), dicts.Dict),
    **dict.fromkeys((set, frozenset), sets.ConstantSet),
    types.MappingProxyType: dicts.Dict,
    collections.Counter: dicts.Counter,
    collections.defaultdict: dicts.DefaultDict,
}
_PYTHONS_CLASS = {dicts.Dict: dict, sets.FrozenSet: frozenset, sets.Set: set}


def has(value: Any) -> bool:
    """Whether a function or a class is one of this library's."""
    return (getattr(value, "__module__", None) or "").startswith(__name__) or _is_in(value, INLINED)


def _is_in(function: Any, functions: Any) -> bool:
    with contextlib.suppress(TypeError):  # it has no hash
        return function in functions
    return False


def stand_in(function: Any) -> Any:
    """What to call in the place of a function, which may be the function itself."""
    if isinstance(function, Symbolic):
        return function
    if _is_in(function, STAND_INS):
        return STAND_INS[function]
    if type(function) in _GETTERS:
        return functools.partial(functions.pick, _GETTERS[type(function)], function.__reduce__()[1])
    if isinstance(function, enum.EnumMeta):
        return functools.partial(functions.member_of, function)
    owner = getattr(function, "__self__", None)
    if is_shared_generator(owner) and function not in rng.DRAW_ALIKE:
        return rng.draw_otherwise
    if isinstance(owner, np.ufunc) and function.__name__ == "outer":
        return functools.partial(arrays.outer, owner)
    is_numpys = isinstance(function, np.ufunc) or getattr(function, "__module__", None) == "numpy"
    if is_numpys and not isinstance(function, type):
        return functools.partial(arrays.call_with_arrays, function)
    return function


def takes_tuples(function: Any) -> bool:
    """Whether a list that is written out may be given to a function as a tuple."""
    return _is_in(stand_in(function), TAKE_TUPLES)


def is_asked_now(function: Any) -> bool:
    """Whether the translator is to call a function on its own values, and not inline it."""
    return _is_in(function, ASKED_NOW)


def is_asked_of_each(function: Any) -> bool:
    """Whether such a function is to be called on each option of a `Choice`."""
    return _is_in(function, ASKED_OF_EACH)


def is_helper(function: Any) -> bool:
    """Whether a function is one of the package's helpers for strategies, such as `ds.size`."""
    home = function.__module__ if _is_in(function, JITABLE) else ""
    return home.startswith("daifugo_sim.") and not home.startswith(kernels.__package__ or "")


def is_pure(function: Any) -> bool:
    """Whether a call with constants can be made once, while translating."""
    if is_helper(function) or function is kernels.position:
        return True
    home = getattr(function, "__module__", None)
    is_number_type = isinstance(function, type) and issubclass(function, np.generic)
    is_of_text = isinstance(getattr(function, "__self__", None), str | int | float)
    return is_number_type or is_of_text or home == math.__name__ or _is_in(function, _PURE)


def is_instance(value: Any, kind: Any) -> bool:
    """`isinstance`, with a stand-in taken for what it stands for."""
    own = class_of(value)
    originals = (python for ours, python in _PYTHONS_CLASS.items() if issubclass(own, ours))
    return issubclass(next(originals, own), kind)


def as_object(value: Any) -> Any:
    """A constant dict or set as an object of its stand-in's class. Else the value."""
    if (kind := _CONSTANT_FORMS.get(type(value))) is None:
        return value
    made: Any = object.__new__(kind)
    if kind is sets.ConstantSet:
        made.members = list(value)
    else:
        made.key_list, made.default_factory = list(value), getattr(value, "default_factory", None)
        made.value_list = (list if is_known(value) else tuple)(value.values())
    return made
