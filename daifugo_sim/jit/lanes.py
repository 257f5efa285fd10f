"""Many integers in one value, so that the same source works on one or on many at once.

`LANES` is a numba type for a vector of `WIDTH` 16-bit integers with Python's operators. A
function that uses only those, and the primitives of `bits`, compiles for either type; its
annotations say `int`. Comparisons give 0 or 1 in each lane, and a plain integer beside a
vector stands in every lane. LLVM maps a vector to whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, lower_cast, models, register_model
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import JIT, data_as, declare, twin_of

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

WIDTH = 1 if not JIT else 32 if "+avx512f" in _FEATURES else 16
"""Lanes in a value. Plain Python has one."""

_WORD = ir.IntType(16)
_VECTOR = ir.VectorType(_WORD, WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")

    def unify(self, typingctx: Any, other: Any) -> Any:
        """A variable that is an integer on one path and a vector on another is a vector."""
        return self if is_word(other) else None


LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def is_word(numba_type: Any) -> bool:
    """Whether values of this type can go into an operator beside lanes."""
    return isinstance(numba_type, types.Integer | types.Boolean | _LanesType)


@lower_cast(types.Integer, _LanesType)
@lower_cast(types.Boolean, _LanesType)
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    word = context.cast(builder, value, source, types.int16)
    first = builder.insert_element(_VECTOR(None), word, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _define(operators: list[Callable[..., Any]], arity: int, emit: Callable[..., Any]) -> None:
    def signature_for(*args: Any) -> Any:
        return LANES(*[LANES] * arity) if LANES in args and all(map(is_word, args)) else None

    for each in operators:
        declare(each, signature_for)
        lower_builtin(each, *[_LanesType] * arity)(lambda _, builder, __, xs: emit(builder, *xs))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(symbol, a, b), _VECTOR)


_define([operator.add, operator.iadd], 2, ir.IRBuilder.add)
_define([operator.sub, operator.isub], 2, ir.IRBuilder.sub)
_define([operator.mul, operator.imul], 2, ir.IRBuilder.mul)
_define([operator.and_, operator.iand], 2, ir.IRBuilder.and_)
_define([operator.or_, operator.ior], 2, ir.IRBuilder.or_)
_define([operator.xor, operator.ixor], 2, ir.IRBuilder.xor)
_define([operator.lshift, operator.ilshift], 2, ir.IRBuilder.shl)
# Callers shift only sets of bits, which have no sign.
_define([operator.rshift, operator.irshift], 2, ir.IRBuilder.lshr)
_define([operator.neg], 1, lambda builder, a: builder.sub(_VECTOR(None), a))
_define([operator.invert], 1, lambda builder, a: builder.xor(a, _VECTOR([-1] * WIDTH)))
_define([operator.eq], 2, _comparison("=="))
_define([operator.ne], 2, _comparison("!="))
_define([operator.lt], 2, _comparison("<"))
_define([operator.le], 2, _comparison("<="))
_define([operator.gt], 2, _comparison(">"))
_define([operator.ge], 2, _comparison(">="))


def load(words: NDArray[np.int16]) -> int:
    """The lanes that an array of `WIDTH` integers holds."""
    return int(words[0])


def store(words: NDArray[np.int16], lanes: int) -> None:
    """Put lanes into an array of `WIDTH` integers."""
    words[0] = (int(lanes) + 2**15) % 2**16 - 2**15  # as a lane wraps


@twin_of(load, lambda words: LANES(words))
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(data_as(LANES, context, builder, signature.args[0], args[0]), align=2)


@twin_of(store, lambda words, lanes: types.none(words, LANES))
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[1], data_as(LANES, context, builder, signature.args[0], args[0]), align=2)
    return context.get_dummy_value()
