"""NumPy as people call it: with lists, with `axis`, and with Python's types for dtypes."""

import functools
from typing import Any

import numpy as np

from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library.registry import (
    asked_now,
    each_of,
    is_tuple,
    native,
    stands_for,
)
from daifugo_sim.players.compile.obstacles import NeedsPython, Unsupported
from daifugo_sim.players.compile.sequences import as_array
from daifugo_sim.players.compile.values import Variable

_DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_TIES = 'NumPy orders ties as the processor likes; give kind="stable"'


@asked_now
def _as_dtype(value: Any) -> Any:
    return _DTYPES.get(value, value) if isinstance(value, type) else value


@asked_now
def _with_dtypes(named: dict[str, Any]) -> dict[str, Any]:
    return {name: _as_dtype(value) for name, value in named.items()}


@asked_now
def _may_be_list(value: Any) -> bool:
    return isinstance(value, Variable | list | range)


@asked_now
def _has_floats(value: Any) -> bool:
    """A tuple of integers may be a shape, but one with floats can only stand for an array."""
    return isinstance(value, tuple) and any(isinstance(each, float) for each in value)


def _argument(value: Any) -> Any:
    """An argument in a form that numba's NumPy takes: an array for a list, a dtype for a type."""
    if _has_floats(value):
        return as_array(value)
    return kernels.listless(value) if _may_be_list(value) else _as_dtype(value)


def call_with_arrays(function: Any, *arguments: Any, **named: Any) -> Any:
    """The stand-in for each function of NumPy's that has none of its own."""
    return native(function)(*each_of(_argument, arguments), **_with_dtypes(named))


@stands_for("astype")
def _as_type(values: Any, dtype: Any) -> Any:
    return kernels.converted(values, _as_dtype(dtype))


@stands_for(np.array)
def _array(values: Any, dtype: Any = None) -> Any:
    return kernels.new_array(values) if dtype is None else as_array(values).astype(dtype)


@stands_for(np.asarray)
def _as_array(values: Any, dtype: Any = None) -> Any:
    return call_with_arrays(np.asarray, as_array(values), *(() if dtype is None else (dtype,)))


@stands_for(np.fromiter)
def _from_iterator(items: Any, dtype: Any, count: int = -1) -> Any:
    values = np.array(list(items), dtype)
    if count >= 0 and count != len(values):
        raise NeedsPython("count is not the number of items; leave it out")
    return values


@stands_for("item")
def _item(value: Any) -> Any:
    return kernels.only_item(value)


def _along(function: Any, values: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """A function of all the values, or of each row or column of a matrix."""
    values = as_array(values)
    if axis is None:
        if keepdims:
            raise Unsupported("keepdims is compiled only with an axis")
        return function(values)
    results = np.array([function(line) for line in kernels.lines_along(values, axis)])
    return np.expand_dims(results, axis) if keepdims else results


for _name in ("sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all"):
    stands_for(getattr(np, _name), _name)(functools.partial(_along, native(getattr(np, _name))))
for _name in ("median", "ptp", "count_nonzero"):
    stands_for(getattr(np, _name))(functools.partial(_along, native(getattr(np, _name))))
stands_for(np.amin)(functools.partial(_along, native(np.min)))
stands_for(np.amax)(functools.partial(_along, native(np.max)))


@stands_for(np.var, "var")
def _variance(values: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    def of_line(line: Any) -> Any:
        return np.sum((line - np.mean(line)) ** 2) / (line.size - ddof)

    return _along(of_line, values, axis, keepdims=keepdims)


stands_for(np.std, "std")(lambda *arguments, **named: np.sqrt(np.var(*arguments, **named)))


@stands_for(np.linalg.norm)
def _norm(values: Any, *, axis: Any = None, keepdims: bool = False) -> Any:
    return np.sqrt(np.sum(np.square(as_array(values) * 1.0), axis, keepdims=keepdims))


@stands_for(np.average)
def _average(values: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(values)
    return np.sum(as_array(values) * as_array(weights)) / np.sum(weights)


@stands_for(np.dot, np.matmul, "dot")
def product_of(left: Any, right: Any) -> Any:
    """`left @ right`"""
    return kernels.dot(as_array(left), as_array(right))


@stands_for(np.argsort, "argsort")
def _argsort(values: Any, *, kind: str | None = None, stable: bool = False) -> Any:
    values = kernels.require_flat(as_array(values))
    order = kernels.stable_order(values, False)
    if not (stable or kind in ("stable", "mergesort")):
        for place in range(1, len(order)):
            if values[order[place - 1]] == values[order[place]]:
                raise NeedsPython(_TIES)
    return order


@stands_for(np.argpartition, np.partition)
def _partition(*arguments: Any) -> None:
    raise Unsupported('NumPy partitions as the processor likes; sort, with kind="stable"')


@stands_for(np.lexsort, takes_tuples=True)
def _lexsort(keys: Any) -> Any:
    order = np.arange(len(keys[0]))
    for key in keys:
        order = order[np.argsort(as_array(key)[order], kind="stable")]
    return order


@stands_for(np.unique)
def _unique(values: Any, *, return_counts: bool = False) -> Any:
    distinct = native(np.unique)(values := as_array(values))
    if not return_counts:
        return distinct
    return distinct, np.array([np.sum(values == value) for value in distinct])


@stands_for(np.isin)
def _is_in(values: Any, others: Any, *, invert: bool = False) -> Any:
    """`np.isin`, by a plain search. numba's own takes many seconds to compile."""
    values, others = kernels.listless(as_array(values)), kernels.flattened(as_array(others))
    flat = kernels.flattened(values)
    found = np.empty(len(flat), bool)
    for index, value in enumerate(flat):
        found[index] = (kernels.position(others, value) >= 0) != invert
    return kernels.shaped_like(found, values)


@stands_for(np.clip, "clip")
def _clip(
    values: Any, a_min: Any = None, a_max: Any = None, min: Any = None, max: Any = None
) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    raised = _argument(values) if low is None else np.maximum(values, low)
    return raised if high is None else np.minimum(raised, high)


def _joined(function: Any, of_many: Any, parts: Any, *arguments: Any, **named: Any) -> Any:
    """`function(parts)`, for one that joins arrays, such as `np.stack`.

    numba joins only a tuple of arrays. `of_many` serves for a list of flat ones.
    """
    if is_tuple(parts):
        return function(each_of(as_array, parts), *arguments, **named)
    return of_many([kernels.require_flat(as_array(part)) for part in parts], *arguments, **named)


def _end_to_end(parts: Any) -> Any:
    return np.array([value for part in parts for value in part])


for _function, _of_many in [
    *((each, _end_to_end) for each in (np.concatenate, np.hstack)),
    *((each, as_array) for each in (np.stack, np.vstack)),
    (np.column_stack, lambda parts: as_array(parts).T),
]:
    stands_for(_function, takes_tuples=True)(
        functools.partial(_joined, native(_function), _of_many)
    )


def outer(operation: Any, left: Any, right: Any) -> Any:
    """`operation.outer(left, right)`"""
    return operation(
        kernels.require_flat(as_array(left))[:, None], kernels.require_flat(as_array(right))
    )
