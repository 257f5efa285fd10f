"""Reaching code and data by address, so that the caller and the callee each compile alone.

A call uses numba's own convention rather than C's, so an exception in the callee travels up through
the caller and is raised in Python.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from daifugo_sim.jit.compiling import twin_of


def calls_by_address(function: Callable[..., Any], callee: Any) -> None:
    """Compile `function(address, *arguments)` as a call of code with the signature `callee`."""
    result, arguments = callee.return_type, callee.args

    @twin_of(function, lambda *args: result(types.int64, *arguments))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = ir.PointerType(convention.get_function_type(result, arguments))
        code = builder.inttoptr(args[0], kind)
        status, returned = convention.call_function(builder, code, result, arguments, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return returned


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
