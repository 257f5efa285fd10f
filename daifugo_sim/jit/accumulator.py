"""Sums of the rows of a table of 16-bit integers, kept in vector registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.jit.lanes import word_for

Shorts = NDArray[np.int16]
Block = tuple[int, ...]
"""Some rows of a table, as an array: the first one's number, and then the size of each axis."""

UNITS = 64
"""The length of a row."""

_INT = ir.IntType(32)
_ROW, _WIDE_ROW = ir.VectorType(ir.IntType(16), UNITS), ir.VectorType(_INT, UNITS)


def row_in(block: Block, *indices: int) -> int:
    """The number of one of its rows, also in lanes. An index out of range counts as the last."""
    number = 0
    for size, index in zip(block[1:], indices, strict=True):
        number = number * size + (int(index) if 0 <= index < size else size - 1)
    return block[0] + number


def note(notes: Shorts, count: int, *rows: int) -> int:
    """Add to a list of `count` rows, which must have room. Gives the new count."""
    notes[count : count + len(rows)] = rows
    return count + len(rows)


def add_rows(total: Shorts, start: Shorts, table: Shorts, rows: Shorts) -> None:
    """Make `total` the sum of `start` and these rows."""
    total[:] = start + table[rows].sum(axis=0)


def gated(units: Shorts, gates: Shorts) -> int:
    """The sum of the positive units, each times its gate."""
    return int((np.maximum(units, 0).astype(np.int32) * gates).sum(dtype=np.int32))


def _rows_at(context: Any, builder: Any, kind: Any, array: Any) -> Any:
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
    one, number = (
        context.cast(builder, _INT(1), types.int32, signature.return_type),
        first.type(None),
    )
    for size, index in zip(sizes, args[1:], strict=True):
        last = builder.sub(size, one)
        index = builder.select(builder.icmp_unsigned("<", index, last), index, last)
        number = builder.add(builder.mul(number, size), index)
    return builder.add(first, number)


@lowering_of(note, lambda notes, *numbers: types.int64(notes, *[types.int64] * len(numbers)))
def _note(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    notes, count = context.make_array(signature.args[0])(context, builder, args[0]), args[1]
    for row in args[2:]:
        place = cgutils.get_item_pointer(context, builder, signature.args[0], notes, [count])
        builder.store(builder.trunc(row, _ROW.element), place)
        count = builder.add(count, count.type(1))
    return count


@lowering_of(add_rows, lambda *arrays: types.none(*arrays))
def _add_rows(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    *kinds, kind = signature.args
    total, start, table = (
        _rows_at(context, builder, *each) for each in zip(kinds, args, strict=False)
    )
    rows = context.make_array(kind)(context, builder, args[3])
    running = cgutils.alloca_once_value(builder, builder.load(start, align=2))
    with cgutils.for_range(builder, builder.extract_value(rows.shape, 0)) as loop:
        number = builder.load(cgutils.get_item_pointer(context, builder, kind, rows, [loop.index]))
        row = builder.load(builder.gep(table, [builder.zext(number, cgutils.intp_t)]), align=2)
        builder.store(builder.add(builder.load(running), row), running)
    builder.store(builder.load(running), total, align=2)
    return context.get_dummy_value()


@lowering_of(gated, lambda units, gates: types.int64(units, gates))
def _gated(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    units, gates = (
        builder.load(_rows_at(context, builder, *each), align=2)
        for each in zip(signature.args, args, strict=True)
    )
    units = builder.select(builder.icmp_signed(">", units, _ROW(None)), units, _ROW(None))
    products = builder.mul(builder.sext(units, _WIDE_ROW), builder.sext(gates, _WIDE_ROW))
    kind, name = ir.FunctionType(_INT, [_WIDE_ROW]), f"llvm.vector.reduce.add.v{UNITS}i32"
    total = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [products])
    return builder.sext(total, cgutils.intp_t)
