"""The parts of the stand-ins that depend on types, or are better compiled once than inlined."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import overload
from numba.np.numpy_support import as_dtype

from daifugo_sim.helpers.states import StateType
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import INLINED, JITABLE, jitable, lowering_of
from daifugo_sim.players.compile.obstacles import NeedsPython
from daifugo_sim.players.compile.sequences import FrozenType, as_array, item_type


def _by_types(choose: Callable[..., Any]) -> Callable[..., Any]:
    """A function for compiled code, whose body `choose` picks from the types of its arguments."""

    def function(*arguments: Any) -> Any:
        raise NotImplementedError

    function.__name__ = function.__qualname__ = choose.__name__
    overload(function, jit_options=INLINED, strict=False)(choose)
    JITABLE.add(function)
    return function


def _unchanged(check: Callable[[Any], str | None]) -> Callable[[Any], Any]:
    """A function that gives back its argument, unless `check` has words against its type."""

    def function(value: Any) -> Any:
        return value

    def signature_for(kind: Any) -> Any:
        if words := check(kind):
            raise numba.TypingError(f"in compiled code, {words}")
        return kind(kind)

    @lowering_of(function, signature_for)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, signature.return_type, args[0])
        return args[0]

    return function


require_list = _unchanged(
    lambda kind: None if isinstance(kind, types.List) else "only a list takes += [...]"
)
require_flat = _unchanged(lambda kind: "this takes a flat array" * (getattr(kind, "ndim", 1) != 1))
require_state = _unchanged(
    lambda kind: None if isinstance(kind, StateType) else "deepcopy takes only a state"
)
rounded = _unchanged(lambda kind: None)
"""An identity function, by which `rounding` knows a sum that Python may round otherwise."""

pythons_numbers = _unchanged(lambda kind: None)
"""An identity function, by which `differences` knows a list that must not hold NumPy's integers."""


@jitable
def position(items: Any, item: Any) -> int:
    """Where an item first stands, or -1."""
    for index in range(len(items)):
        if items[index] == item:
            return index
    return -1


@jitable
def drop_last(items: list[Any]) -> None:
    """`items.pop()`"""
    items.pop()


@jitable
def joined(separator: str, parts: list[str]) -> str:
    """`separator.join(parts)`"""
    return separator.join(parts)


@jitable
def only_item(value: Any) -> Any:
    """`value.item()`"""
    return value.item()


@jitable
def converted(values: Any, dtype: Any) -> Any:
    """`values.astype(dtype)`"""
    return values.astype(dtype)


@jitable
def stable_order(keys: Any, reverse: bool) -> Any:
    """The places of some keys in sorted order, with equal ones as they stood.

    It is Shell's sort, which is small. Breaking ties by place makes any sort stable.
    """
    order = np.empty(len(keys), np.int64)
    gap = len(keys)
    for place, key in enumerate(keys):
        order[place] = place
        if key != key:
            raise NeedsPython("a NaN is sorted, and has no place in any order")
    while gap > 1:
        gap = gap // 3 if gap > 16 else 1
        for end in range(gap, len(keys)):
            moving, place = order[end], end
            while place >= gap:
                other = order[place - gap]
                low, high = (other, moving) if reverse else (moving, other)
                if not (keys[low] < keys[high] or (moving < other and keys[low] == keys[high])):
                    break
                order[place] = other
                place -= gap
            order[place] = moving
    return order


@_by_types
def count_in(items: Any, item: Any) -> Any:
    """`items.count(item)`"""

    def count(items: Any, item: Any) -> int:
        found = 0
        for each in items:
            found += each == item
        return found

    is_text = types.unliteral(items) == types.unicode_type
    return (lambda items, item: items.count(item)) if is_text else count


@_by_types
def bits_for(items: Any) -> Any:
    """A bit for each item, if all are whole numbers from 0 to 7. Otherwise it is 0."""

    def gather(items: Any) -> int:
        bits = 0
        for item in items:
            if not 0 <= item < 8:
                return 0
            bits |= 1 << int(item)
        return bits

    return gather if _are_whole(items) else lambda items: 0


@_by_types
def lowest_of(items: Any, bits: Any) -> Any:
    """The item that the lowest of these `bits_for` stands for. With no bits, it is the first."""
    if not _are_whole(items):
        return lambda items, bits: items[0]
    dtype = items.dtype
    return lambda items, bits: dtype(lowest_index(bits)) if bits else items[0]


def _are_whole(items: Any) -> bool:
    return isinstance(items.dtype, types.Integer | types.Boolean)


@_by_types
def next_set_bit(word: Any, first: Any, last: Any) -> Any:
    """The lowest place from `first` on at which a word has a set bit, but no later than `last`.

    Of anything but a 64-bit integer nothing is assumed, and it is `first`.
    """
    if word != types.int64:
        return lambda word, first, last: first
    return lambda word, first, last: first + lowest_index((word | 1 << last) >> first)


@_by_types
def new_array(values: Any) -> Any:
    """`as_array`, with a copy of what is an array already."""
    if isinstance(values, types.List | types.BaseTuple):
        return lambda values: as_array(values)
    return lambda values: as_array(values).copy()


@_by_types
def flattened(values: Any) -> Any:
    """`np.ravel(values)`, which numba leaves to a call of C even for an array that is flat."""
    if getattr(values, "ndim", 0) == 1:
        return lambda values: values
    return lambda values: np.asarray(values).ravel()


@_by_types
def indexable(items: Any) -> Any:
    """A range as an array. Anything else is as it was."""
    if isinstance(items, types.RangeType):
        return lambda items: np.arange(items.start, items.stop, items.step)
    return lambda items: items


@_by_types
def listless(value: Any) -> Any:
    """A list or a range as an array. Anything else is as it was."""
    if isinstance(value, types.List | FrozenType):
        return lambda value: as_array(value)
    return lambda value: indexable(value)


@_by_types
def shaped_like(flat: Any, model: Any) -> Any:
    """Values in the shape of an array, or the only one for a number."""
    if getattr(model, "ndim", 0) == 1:
        return lambda flat, model: flat
    if isinstance(model, types.Array):
        return lambda flat, model: flat.reshape(model.shape)
    return lambda flat, model: flat[0]


@_by_types
def population(items: Any) -> Any:
    """What `np.random.choice` draws from."""
    if isinstance(items, types.Integer):
        return lambda items: np.arange(items)
    return (lambda items: as_array(items)) if item_type(items) else None


@_by_types
def lines_along(matrix: Any, axis: Any) -> Any:
    """The columns of a matrix for axis 0, or its rows for axis 1."""

    def lines(matrix: Any, axis: int) -> Any:
        if not -2 <= axis < 2:
            raise ValueError("a matrix has no such axis")
        return matrix if axis % 2 else matrix.T

    if getattr(matrix, "ndim", 0) != 2:
        raise numba.TypingError("in compiled code, only a matrix takes an axis")
    return lines


@_by_types
def dot(left: Any, right: Any) -> Any:
    """`left @ right`. numba has it only for floats of one type that lie in one piece."""
    if not (isinstance(left, types.Array) and isinstance(right, types.Array)):
        return lambda left, right: left * right
    dtype = np.result_type(as_dtype(left.dtype), as_dtype(right.dtype)).type
    if issubclass(dtype, np.floating):
        return lambda left, right: _packed(left, dtype) @ _packed(right, dtype)
    if dtype is not np.int64 or right.ndim != 1:
        raise numba.TypingError("in compiled code, this product needs an array of floats")

    if left.ndim == 1:
        return lambda left, right: _whole_dot(left, right)
    return lambda left, right: np.array([_whole_dot(row, right) for row in left])


@jitable
def _whole_dot(left: Any, right: Any) -> Any:
    """The dot product of two flat arrays of integers."""
    if len(left) != len(right):
        raise ValueError("the shapes of a product do not match")
    return (left * right).sum()


@jitable
def _packed(values: Any, dtype: Any) -> Any:
    """Values as a contiguous array of this type."""
    return np.ascontiguousarray(np.asarray(values, dtype))
