"""Lists in compiled code: constant ones, and appending to the others.

A `Frozen` is a sequence that can be read but not changed, with a list's meaning for `+`, `*` and
`==`. It stands for a global list, for a tuple of unknown length, and for a variable that is a list
on one path and an array on another, as after `cheap or moves`.
"""

import operator
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.cpython.listobj import ListInstance, ListPayloadAccessor, get_itemsize
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from daifugo_sim.jit.compiling import INLINED, lowering_of
from daifugo_sim.players.compile.obstacles import NeedsPython
from daifugo_sim.players.compile.values import as_record

_AMBIGUOUS = "this is an array here and a list elsewhere, and the two differ; use list() on it"
_NO_ROWS = "an array of no rows has another shape; test for that first"
_RAGGED = "the rows of an array must be as long as each other"
_FIRST_CAPACITY = 16
_OPERATORS = "add", "mul", "sub", "truediv", "eq", "ne", "lt", "le", "gt", "ge"


class Frozen(NamedTuple):
    """A constant list, as numba is given it: an array of numbers, or a tuple of anything else."""

    items: Any


class FrozenType(types.IterableType):
    """The items, in an array, a tuple or a list, and whether Python would have had an array."""

    def __init__(self, items: Any) -> None:
        super().__init__(f"constant list({items})")
        self.items, self.dtype = items, items.dtype

    @property
    def iterator_type(self) -> Any:
        return self.items.iterator_type

    def is_precise(self) -> bool:
        return bool(self.items.is_precise())


register_model(FrozenType)(
    lambda manager, kind: models.StructModel(
        manager, kind, [("items", kind.items), ("is_array", types.boolean)]
    )
)
make_attribute_wrapper(FrozenType, "items", "_items")
make_attribute_wrapper(FrozenType, "is_array", "_is_array")
typeof_impl.register(Frozen)(lambda frozen, context: FrozenType(numba.typeof(frozen.items)))


def frozen(value: Any) -> Any:
    """A constant as numba is given it. Arrays are copied: it keeps only a large one's address."""
    value = as_record(value)
    if isinstance(value, np.ndarray):
        copy = value.copy("K")
        copy.flags.writeable = False
        return copy
    if isinstance(value, list):
        if all(isinstance(each, int | float | np.number | np.bool_) for each in value):
            numbers = np.array(value or np.empty(0, np.int64))
            is_exact = numbers.dtype.kind in "biuf" and numbers.tolist() == value
            if is_exact and not any(hasattr(each, "name") for each in value):  # as an IntEnum has
                return Frozen(frozen(numbers))
        items = tuple(map(frozen, value))
        return Frozen(items) if _is_uniform(items) else items
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(frozen, value))
    return value


def _is_uniform(items: tuple[Any, ...]) -> bool:
    """Whether numba gives all these items one type."""
    try:
        return isinstance(numba.typeof(items), types.UniTuple)
    except (ValueError, numba.NumbaError):
        return False


def item_type(kind: Any) -> Any:
    """The type of the items of a list, a flat array or a uniform tuple. Anything else has None."""
    if isinstance(kind, types.Array):
        return kind.dtype if kind.ndim == 1 else None
    if kind == types.Tuple(()):
        return types.undefined
    return kind.dtype if isinstance(kind, types.List | types.UniTuple | FrozenType) else None


def without_none(kind: Any) -> Any:
    """The type of a value where it is not None."""
    return kind.type if isinstance(kind, types.Optional) else kind


def scalar_type(kind: Any) -> Any:
    """The type of an array's numbers. Any other type is as it was."""
    return kind.dtype if isinstance(kind, types.Array) else kind


def _pack(context: Any, builder: Any, kind: FrozenType, items: Any, is_array: Any) -> Any:
    """For a code generator: a frozen list, from its two fields."""
    return cgutils.make_anonymous_struct(builder, [items, is_array], context.get_value_type(kind))


@lower_constant(FrozenType)
def _constant(context: Any, builder: Any, kind: FrozenType, value: Frozen) -> Any:
    items = context.get_constant_generic(builder, kind.items, value.items)
    return _pack(context, builder, kind, items, cgutils.false_bit)


def _cast(context: Any, builder: Any, source: Any, target: FrozenType, value: Any) -> Any:
    """For a code generator: a sequence as a frozen list, and a new reference to it.

    It shares a list of the same type, and copies anything else.
    """
    is_array = cgutils.true_bit if isinstance(source, types.Array) else cgutils.false_bit
    if isinstance(source, FrozenType):
        source, (value, is_array) = source.items, cgutils.unpack_tuple(builder, value, 2)
    if source == target.items:
        context.nrt.incref(builder, source, value)
        return _pack(context, builder, target, value, is_array)
    items = preallocated_list(context, builder, target.items)
    if source != types.Tuple(()):
        context.compile_internal(builder, _extend, types.none(target.items, source), [items, value])
    return _pack(context, builder, target, items, is_array)


def _extend(items: list[Any], more: Any) -> None:
    for item in more:
        append(items, item)


def owned_cast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """A value as another type, and a new reference to it. numba's casts can make nothing new."""
    if isinstance(target, FrozenType):
        return _cast(context, builder, source, target, value)
    if isinstance(target, types.BaseTuple) and source != target:
        parts = zip(source, target, cgutils.unpack_tuple(builder, value), strict=True)
        cast = [owned_cast(context, builder, *part) for part in parts]
        return context.make_tuple(builder, target, cast)
    cast = context.cast(builder, value, source, target)
    context.nrt.incref(builder, target, cast)
    return cast


@lower_builtin("getiter", FrozenType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    inner = signature.return_type(signature.args[0].items)
    return context.get_function("getiter", inner)(builder, [builder.extract_value(args[0], 0)])


def freeze(items: list[Any]) -> Any:
    """What stands for a tuple of these items."""
    return tuple(items)


@lowering_of(freeze, lambda items: FrozenType(items)(items))
def _freeze(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _cast(context, builder, signature.args[0], signature.return_type, args[0])


def as_list(value: Any) -> Any:
    """A frozen list or a tuple as a list. Anything else is as it was."""
    raise NotImplementedError


def as_array(value: Any) -> Any:
    """Any sequence of numbers, or of rows of them, as an array. Anything else is as it was."""
    raise NotImplementedError


@overload(as_list, jit_options=INLINED, strict=False)
def _as_list(value: Any) -> Any:
    def thaw(value: Any) -> Any:
        if value._is_array:
            raise NeedsPython(_AMBIGUOUS)
        return [item for item in value]  # noqa: C416

    if isinstance(value, types.UniTuple):
        return lambda value: [item for item in value]  # noqa: C416
    return thaw if isinstance(value, FrozenType) else lambda value: value


@overload(as_array, jit_options=INLINED, strict=False)
def _as_array(value: Any) -> Any:
    if isinstance(value, FrozenType):
        if isinstance(value.items, types.Array):
            return lambda value: value._items
        return lambda value: as_array(value._items)
    if not isinstance(value, types.List | types.BaseTuple):
        return lambda value: value
    if _is_list_of_numbers(value):
        dtype = value.dtype

        def copy(value: Any) -> Any:
            numbers = np.empty(len(value), dtype)
            for index, item in enumerate(value):
                numbers[index] = item
            return numbers

        return copy
    if isinstance(value, types.List) and _is_list_of_numbers(value.dtype):
        dtype = value.dtype.dtype

        def copy_rows(value: Any) -> Any:
            if not len(value):
                raise NeedsPython(_NO_ROWS)
            rows = np.empty((len(value), len(value[0])), dtype)
            for index, row in enumerate(value):
                if len(row) != rows.shape[1]:
                    raise ValueError(_RAGGED)
                for place, number in enumerate(row):
                    rows[index, place] = number
            return rows

        return copy_rows
    if all(isinstance(each, types.Number | types.Boolean) for each in _item_types(value)):
        return lambda value: np.array(value)

    def stack_rows(value: Any) -> Any:
        """`as_array` for a sequence of rows: a matrix, as `np.array` would give."""
        if not len(value):
            raise NeedsPython(_NO_ROWS)
        first = as_array(value[0])
        rows = np.empty((len(value), *first.shape), first.dtype)
        for index, item in enumerate(value):
            row = as_array(item)
            if row.shape != first.shape:
                raise ValueError(_RAGGED)
            for place, number in enumerate(row):
                rows[index, place] = number
        return rows

    return stack_rows


def _is_list_of_numbers(kind: Any) -> bool:
    return isinstance(kind, types.List) and isinstance(kind.dtype, types.Number | types.Boolean)


def _item_types(kind: Any) -> Any:
    return [kind.dtype] if isinstance(kind, types.List) else kind.types


def _has_truth(items: Any) -> bool:
    if items._is_array:
        raise NeedsPython(_AMBIGUOUS)
    return len(items) > 0


@overload(len, jit_options=INLINED, strict=False)
def _length(items: Any) -> Any:
    return (lambda items: len(items._items)) if isinstance(items, FrozenType) else None


@overload(bool, jit_options=INLINED, strict=False)
def _truth(items: Any) -> Any:
    return _has_truth if isinstance(items, FrozenType) else None


@overload(operator.contains, jit_options=INLINED, strict=False)
def _contains(items: Any, item: Any) -> Any:
    def search(items: Any, item: Any) -> bool:
        for each in items:  # noqa: SIM110
            if each == item:
                return True
        return False

    return search if isinstance(items, FrozenType) else None


@overload(operator.getitem, jit_options=INLINED | {"boundscheck": True}, strict=False)
def _item(items: Any, index: Any) -> Any:
    """numba's `items[index]`, for a frozen list, or for an array that a list indexes."""
    if isinstance(items, types.Array) and isinstance(index, types.List | FrozenType):
        return lambda items, index: items[as_array(index)]
    if not isinstance(items, FrozenType):
        return None
    if isinstance(index, types.Integer | types.Boolean):
        return lambda items, index: items._items[int(index)]
    if isinstance(index, types.SliceType):
        return lambda items, index: _like(items, as_list(items._items)[index])
    return None


@overload(operator.setitem, jit_options=INLINED | {"boundscheck": True}, strict=False)
def _set_row(items: Any, index: Any, row: Any) -> Any:
    """numba's `array[index] = row`, for a row that is a mixed tuple or a frozen list."""

    def assign(items: Any, index: Any, row: Any) -> None:
        items[index] = as_array(row)

    is_row = isinstance(row, types.Tuple | FrozenType)
    return assign if isinstance(items, types.Array) and is_row else None


def _like(model: Any, items: Any) -> Any:
    """Items that are frozen, and that were an array if the model was."""
    raise NotImplementedError


@lowering_of(_like, lambda model, items: FrozenType(items)(model, items))
def _emit_like(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    context.nrt.incref(builder, signature.args[1], args[1])
    is_array = builder.extract_value(args[0], 1)
    return _pack(context, builder, signature.return_type, args[1], is_array)


@overload_method(FrozenType, "index", jit_options=INLINED, strict=False)
def _index(items: Any, item: Any) -> Any:
    return lambda items, item: as_list(items).index(item)


@overload_method(FrozenType, "copy", jit_options=INLINED, strict=False)
def _copy(items: Any) -> Any:
    return lambda items: as_list(items)


def _define(operation: Any) -> None:
    """Teach numba an operator on lists.

    Beside an array, a list acts as an array. Otherwise a frozen one acts as a list.
    """

    @overload(operation, jit_options=INLINED, strict=False)
    def implementation(left: Any, right: Any) -> Any:
        def has(kind: Any) -> bool:
            return isinstance(left, kind) or isinstance(right, kind)

        if has(types.Array) and has(types.List | FrozenType):
            return lambda left, right: operation(as_array(left), as_array(right))
        if has(FrozenType):
            return lambda left, right: operation(as_list(left), as_list(right))
        return None


for _name in _OPERATORS:
    _define(getattr(operator, _name))


def preallocated_list(context: Any, builder: Any, kind: Any) -> Any:
    """For a code generator: an empty list that a typical number of moves will not outgrow."""
    items = ListInstance.allocate(context, builder, kind, _FIRST_CAPACITY)
    items.size = items.size.type(0)
    return items.value


def append(items: list[Any], item: Any) -> None:
    """`items.append(item)`. Inference widens the list's type to fit the item."""
    items.append(item)


def _payload(context: Any, builder: Any, kind: Any, items: Any) -> Any:
    """For a code generator: a list's length and items. It is good until the list grows."""
    data = context.nrt.meminfo_data(builder, ListInstance(context, builder, kind, items).meminfo)
    return ListPayloadAccessor(context, builder, kind, data)


def _grow(context: Any, builder: Any, kind: Any, items: Any, size: Any) -> None:
    """For a code generator: double the capacity of a list that is full."""
    capacity = builder.add(builder.add(size, size), size.type(_FIRST_CAPACITY))
    item_bytes = get_itemsize(context, kind)
    with_one_item = context.get_abi_sizeof(context.get_data_type(types.ListPayload(kind)))
    needed = builder.add(builder.mul(capacity, size.type(item_bytes)), size.type(with_one_item))
    instance = ListInstance(context, builder, kind, items)
    data = context.nrt.meminfo_varsize_realloc_unchecked(builder, instance.meminfo, needed)
    cgutils.guard_memory_error(context, builder, data, "cannot resize list")
    instance._payload.allocated = capacity
    if context.data_model_manager[kind.dtype].contains_nrt_meminfo():
        instance.zfill(size, capacity)  # numba's own `append` drops what was in its place


def _appending(items: Any, item: Any) -> Any:
    """The signature of `append` for these types, if it has one."""
    return types.none(items, item) if isinstance(items, types.List) else None


@lowering_of(append, _appending)
def _append(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Append within a list's capacity, and grow it only when it is full.

    numba's own `append` would shrink a new list's capacity, and then grow it again and again.
    """
    kind = signature.args[0]
    payload = _payload(context, builder, kind, args[0])
    size = payload.size
    with cgutils.if_unlikely(builder, builder.icmp_signed(">=", size, payload._payload.allocated)):
        _grow(context, builder, kind, args[0], size)
    item = owned_cast(context, builder, signature.args[1], kind.dtype, args[1])
    payload = _payload(context, builder, kind, args[0])
    payload.size = builder.add(size, size.type(1))
    builder.store(payload._datamodel.as_data(builder, item), payload._gep(size))
    return context.get_dummy_value()


def present(value: Any) -> Any:
    """A value that might have been None, where it must not be."""
    return value


def _presenting(value: Any) -> Any:
    """The signature of `present` for this type. A value that is always None has none."""
    kind = without_none(value)
    return None if kind == types.none else kind(kind)


@lowering_of(present, _presenting)
def _emit_present(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    context.nrt.incref(builder, signature.return_type, args[0])
    return args[0]
