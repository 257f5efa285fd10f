"""The arithmetic of an NNUE-style network: sums of rows of 16-bit weights, in vector registers.

The input is sparse, so the first layer needs no multiplication. Each active feature picks a row of
the weight matrix, and an *accumulator* is the sum of those rows. Each function here is plain
Python, with LLVM code below that takes its place in compiled callers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.jit.lanes import LANES, word_for

Shorts = NDArray[np.int16]
Block = tuple[int, ...]
"""A feature's rows in a weight matrix: the first one's number, and then the size of each axis."""

UNITS = 64
"""The number of hidden units, which is the length of a row and of an accumulator."""

_UNROLLED = 8
_INT = ir.IntType(32)
_ROW, _WIDE_ROW = ir.VectorType(ir.IntType(16), UNITS), ir.VectorType(_INT, UNITS)


def row_in(block: Block, *indices: int) -> int:
    """The row for a feature's value on each axis. An index out of range counts as the last.

    The indices may be lanes.
    """
    number = 0
    for size, index in zip(block[1:], indices, strict=True):
        number = number * size + (int(index) if 0 <= index < size else size - 1)
    return block[0] + number


def append_rows(active: Shorts, count: int, *rows: int) -> int:
    """Put row numbers after the first `count` of `active`, unchecked. Gives the new count.

    If `active` has two dimensions, it has a list in each column, and the numbers are lanes.
    """
    (active if active.ndim == 1 else active[:, 0])[count : count + len(rows)] = rows
    return count + len(rows)


def accumulate(accumulator: Shorts, start: Shorts, weights: Shorts, rows: Shorts) -> None:
    """Set `accumulator` to `start` plus these rows of `weights`."""
    accumulator[:] = start + weights[rows].sum(axis=0)


def gated_sum(accumulator: Shorts, gates: Shorts) -> int:
    """The output layer: the dot product of ReLU(`accumulator`) and `gates`."""
    return int((np.maximum(accumulator, 0).astype(np.int32) * gates).sum(dtype=np.int32))


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """For a code generator: an array's data, as a pointer to vectors of `UNITS` weights."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, _ROW.as_pointer())


def _type_row_in(block: Any, *indices: Any) -> Any:
    word = word_for(*indices)
    return word(block, *[word] * len(indices)) if len(block) == 1 + len(indices) else None


@lowering_of(row_in, _type_row_in)
def _row_in(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first, *sizes = (
        context.cast(builder, each, types.int64, signature.return_type)
        for each in cgutils.unpack_tuple(builder, args[0])
    )
    one = context.cast(builder, _INT(1), types.int32, signature.return_type)
    number = first.type(None)
    for size, index in zip(sizes, args[1:], strict=True):
        last = builder.sub(size, one)
        # Compared without sign, a negative index is out of range too.
        index = builder.select(builder.icmp_unsigned("<", index, last), index, last)
        number = builder.add(builder.mul(number, size), index)
    return builder.add(first, number)


def _type_append_rows(active: Any, count: Any, *rows: Any) -> Any:
    return types.int64(
        active, types.int64, *[LANES if active.ndim == 2 else types.int16] * len(rows)
    )


@lowering_of(append_rows, _type_append_rows)
def _append_rows(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, count = signature.args[0], args[1]
    active = context.make_array(kind)(context, builder, args[0])
    for row in args[2:]:
        index = [count, count.type(0)][: kind.ndim]
        place = cgutils.get_item_pointer(context, builder, kind, active, index)
        builder.store(row, builder.bitcast(place, row.type.as_pointer()), align=2)
        count = builder.add(count, count.type(1))
    return count


@lowering_of(accumulate, lambda *arrays: types.none(*arrays))
def _accumulate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    *kinds, kind = signature.args
    accumulator, start, weights = (
        _row_pointer(context, builder, *each) for each in zip(kinds, args, strict=False)
    )
    rows = context.make_array(kind)(context, builder, args[3])
    running = cgutils.alloca_once_value(builder, builder.load(start, align=2))

    def add_row(index: Any) -> None:
        number = builder.load(cgutils.get_item_pointer(context, builder, kind, rows, [index]))
        row = builder.load(builder.gep(weights, [builder.zext(number, cgutils.intp_t)]), align=2)
        builder.store(builder.add(builder.load(running), row), running)

    # Counting costs as much as adding, so the rows go several to a turn of the loop.
    count, word = builder.extract_value(rows.shape, 0), cgutils.intp_t
    whole = builder.and_(count, word(-_UNROLLED))
    with cgutils.for_range_slice(builder, word(0), whole, word(_UNROLLED)) as (first, _):
        for offset in range(_UNROLLED):
            add_row(builder.add(first, word(offset)))
    with cgutils.for_range_slice(builder, whole, count, word(1)) as (index, _):
        add_row(index)
    builder.store(builder.load(running), accumulator, align=2)
    return context.get_dummy_value()


@lowering_of(gated_sum, lambda accumulator, gates: types.int64(accumulator, gates))
def _gated_sum(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    units, gates = (
        builder.load(_row_pointer(context, builder, *each), align=2)
        for each in zip(signature.args, args, strict=True)
    )
    zeros = _ROW(None)
    activations = builder.select(builder.icmp_signed(">", units, zeros), units, zeros)
    products = builder.mul(builder.sext(activations, _WIDE_ROW), builder.sext(gates, _WIDE_ROW))
    add_up = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_INT, [_WIDE_ROW]), f"llvm.vector.reduce.add.v{UNITS}i32"
    )
    return builder.sext(builder.call(add_up, [products]), cgutils.intp_t)
