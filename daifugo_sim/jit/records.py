"""NumPy records as the memory of compiled code, which gets them as bare pointers.

Arrays inside tuples or structrefs would bring atomic reference counts into the hot loops.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.jit.lanes import LANES

Record = Any
"""One element of an array whose dtype comes from `record_type`."""

Records = NDArray[np.record]
"""An array of records. Python hands a kernel an array of one far faster than the bare record."""

CACHE_LINE = 64  # bytes

_ZERO = cgutils.intp_t(0)


def record_type(*words: str, **others: Any) -> np.dtype[Any]:
    """The dtype of a record with some single `int64` words, and then other fields."""
    if hidden := [name for name in (*words, *others) if hasattr(np.record, name)]:
        raise TypeError(f"Outside compiled code, NumPy's own attribute would hide {hidden}.")
    fields = np.dtype([*((name, np.int64) for name in words), *others.items()], align=True)
    return np.dtype((np.record, fields))


def blank(dtype: np.dtype[Any]) -> Record:
    """A new record of zeros. It starts a cache line, so that no vector in it need span two."""
    memory = np.zeros(dtype.itemsize + CACHE_LINE, np.uint8)
    return np.frombuffer(memory, dtype, 1, -memory.ctypes.data % CACHE_LINE)[0]


def on_stack(dtype: np.dtype[Any]) -> Record:
    """A record that is not filled in. It starts a cache line, and lasts until its maker returns."""
    return blank(dtype)


@lowering_of(on_stack, lambda dtype: dtype.dtype(dtype))
def _on_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        record = builder.alloca(context.get_data_type(signature.return_type))
    record.align = CACHE_LINE
    return record


def copy_of(record: Record) -> Record:
    """A copy of a record, with memory of its own."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]


def lower_tuple_access(kind: Any, read: Callable[..., Any], write: Callable[..., Any]) -> None:
    """Compile `read(words)` and `write(words, value)`, for a named tuple that is kept in an array.

    An array of one dimension has a word for each field. One of two has a row of lanes for each.
    """
    count = len(kind._fields)

    def tuple_type(words: Any) -> Any:
        return types.NamedUniTuple(LANES if words.ndim == 2 else types.int64, count, kind)

    def fields_in(
        context: Any, builder: Any, array_type: Any, words: Any, start: Any = _ZERO
    ) -> tuple[Any, list[Any]]:
        """The type in which the fields are kept, and a pointer to each."""
        array = context.make_array(array_type)(context, builder, words)
        stored = LANES if array_type.ndim == 2 else array_type.dtype
        pointers = []
        for field in range(count):
            index = [builder.add(start, start.type(field)), start.type(0)][: array_type.ndim]
            pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
            pointers.append(builder.bitcast(pointer, context.get_value_type(stored).as_pointer()))
        return stored, pointers

    @lowering_of(read, lambda words, *start: tuple_type(words)(words, *start))
    def emit_read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored, pointers = fields_in(context, builder, signature.args[0], *args)
        result = signature.return_type
        loaded = (builder.load(pointer, align=2) for pointer in pointers)
        fields = [context.cast(builder, each, stored, result.dtype) for each in loaded]
        return context.make_tuple(builder, result, fields)

    @lowering_of(write, lambda words, *rest: types.none(words, *rest[:-1], tuple_type(words)))
    def emit_write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored, pointers = fields_in(context, builder, signature.args[0], *args[:-1])
        for field, pointer in zip(cgutils.unpack_tuple(builder, args[-1]), pointers, strict=True):
            converted = context.cast(builder, field, signature.args[-1].dtype, stored)
            builder.store(converted, pointer, align=2)
        return context.get_dummy_value()


def tuple_access(kind: Any) -> tuple[Callable[..., Any], Callable[..., None]]:
    """A `read` and a `write` as for `lower_tuple_access`, which also take where to start."""
    count = len(kind._fields)

    def read(words: NDArray[Any], start: int) -> Any:
        return kind._make(words[start : start + count].reshape(count, -1)[:, 0].tolist())

    def write(words: NDArray[Any], start: int, fields: Any) -> None:
        words[start : start + count] = fields

    lower_tuple_access(kind, read, write)
    return read, write


def lower_with_constants(function: Callable[..., Any], constants: Sequence[int | None]) -> None:
    """Compile `function(record)` as a copy of a record of words, with these constants in it.

    A word whose constant is None is read from the record. The copy is on the caller's stack, where
    LLVM sees the constants, and drops every branch that they rule out.
    """

    @lowering_of(function, lambda record: record(record))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = builder.bitcast(args[0], cgutils.intp_t.as_pointer())
        words = [
            builder.load(cgutils.gep(builder, given, at)) if word is None else cgutils.intp_t(word)
            for at, word in enumerate(constants)
        ]
        copy = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, words))
        return builder.bitcast(copy, args[0].type)
