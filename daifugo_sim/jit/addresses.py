"""Reaching code and data by address, so that the caller and the callee compile separately.

A call uses numba's own convention rather than C's, so an exception in the callee travels up through
the caller and is raised in Python.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from daifugo_sim.jit.compiling import lowering_of

UNCOMPILED: dict[int, Callable[..., int]] = {}
"""What stands at each address while the compiler is off."""


def emit_call(context: Any, builder: Any, address: Any, kinds: Any, arguments: Any) -> Any:
    """For a code generator: the integer that the code at an address returns."""
    convention = context.call_conv
    code = builder.inttoptr(address, convention.get_function_type(types.int64, kinds).as_pointer())
    status, returned = convention.call_function(builder, code, types.int64, kinds, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return returned


def call(address: int, *arguments: Any) -> int:
    """Call the code at an address, whose arguments have just these types."""
    return UNCOMPILED[address](*arguments)


@lowering_of(call, lambda address, *given: types.int64(types.int64, *given))
def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return emit_call(context, builder, args[0], signature.args[1:], args[1:])


def array_at(address: int, dtype: Any, count: int) -> Any:
    """The memory at an address, which someone else must keep alive."""
    size = np.dtype(dtype).itemsize * count
    return np.frombuffer((ctypes.c_byte * size).from_address(address), dtype)


def copy_bytes(target: int, source: int, count: int) -> None:
    """Copy so many bytes from one address to another. The two stretches must not overlap."""
    ctypes.memmove(target, source, int(count))


@lowering_of(copy_bytes, lambda *given: types.none(types.int64, types.int64, types.int64))
def _copy_bytes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    target, source = (builder.inttoptr(each, cgutils.voidptr_t) for each in args[:2])
    cgutils.raw_memcpy(builder, target, source, args[2], 1)
    return context.get_dummy_value()


def borrowed(array: Any) -> Any:
    """An array whose references need no counting, since the caller keeps it alive."""
    return array


@lowering_of(borrowed, lambda array: array(array))
def _borrowed(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    copy = context.make_array(signature.args[0])(context, builder, args[0])
    copy.meminfo = copy.meminfo.type(None)
    return copy._getvalue()


@intrinsic
def value_at(typing_context: Any, address: Any, index: Any) -> Any:
    """One of the floats that start at an address."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.inttoptr(args[0], context.get_value_type(types.float64).as_pointer())
        return builder.load(builder.gep(values, [args[1]]))

    return types.float64(types.int64, types.int64), emit


@intrinsic
def address_of(typing_context: Any, values: Any) -> Any:
    """The address of a copy of a tuple, which lasts until the function that asks returns."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(cgutils.alloca_once_value(builder, args[0]), cgutils.intp_t)

    return types.int64(values), emit


def place_of(data: Any) -> int:
    """The address of a record, or of an array's first item."""
    return int(np.asarray(data).ctypes.data)


@lowering_of(place_of, lambda data: types.int64(data))
def _place_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, pointer = signature.args[0], args[0]
    if isinstance(kind, types.Array):
        pointer = context.make_array(kind)(context, builder, pointer).data
    return builder.ptrtoint(pointer, cgutils.intp_t)


@lowering_of(
    array_at, lambda address, dtype, count: dtype.dtype[::1](types.int64, dtype, types.int64)
)
def _array_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    array = context.make_array(kind)(context, builder)
    size = cgutils.intp_t(context.get_abi_sizeof(array.data.type.pointee))
    data = builder.inttoptr(args[0], array.data.type)
    populate_array(array, data, [args[2]], [size], itemsize=size, meminfo=None)
    return array._getvalue()
