"""Many integers in one value, so that the same source works on one or on many at once.

`LANES` is a numba type for a vector of `WIDTH` 16-bit integers with Python's operators. A
function that uses only those, and the primitives of `bits`, compiles for either type; its
annotations say `int`. Comparisons give 0 or 1 in each lane, and a plain integer beside a
vector stands in every lane. LLVM maps a vector to whatever registers the processor has.
`WIDE_LANES` is the same for fewer 64-bit integers.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, lower_cast, models, register_model
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import JIT, data_as, declare, lowering_of

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

WIDTH = 1 if not JIT else 32 if "+avx512f" in _FEATURES else 16
"""Lanes in a value. Plain Python has one."""

WIDE_WIDTH = 8 if JIT else 1
"""Lanes in a value of whole 64-bit words."""


LANE_NUMBERS = np.arange(WIDE_WIDTH)
"""`load` of this has the number of each wide lane."""

CAN_COMPRESS = "+avx512vbmi2" in _FEATURES
"""Whether one instruction lists the set bits of a word."""


class _LanesType(types.Type):
    def __init__(self, word: Any, width: int) -> None:
        super().__init__(f"Lanes of {word}")
        self.word, self.vector = word, ir.VectorType(ir.IntType(word.bitwidth), width)

    def unify(self, typingctx: Any, other: Any) -> Any:
        """A variable that is an integer on one path and a vector on another is a vector."""
        return self if isinstance(other, types.Integer | types.Boolean) else None


LANES, WIDE_LANES = _LanesType(types.int16, WIDTH), _LanesType(types.int64, WIDE_WIDTH)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


def word_for(*args: Any) -> Any:
    """The type in which to work on these: any lanes among them, or `int64`; None if none will."""
    others = {each for each in args if not isinstance(each, types.Integer | types.Boolean)}
    if others in ({LANES}, {WIDE_LANES}):
        return others.pop()
    return None if others else types.int64


def spread(builder: Any, word: Any, vector: Any) -> Any:
    """For a code generator: a vector of that type, with this word in every lane."""
    first = builder.insert_element(vector(None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


@lower_cast(types.Integer, _LanesType)
@lower_cast(types.Boolean, _LanesType)
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return spread(builder, context.cast(builder, value, source, target.word), target.vector)


def _define(operators: list[Callable[..., Any]], arity: int, emit: Callable[..., Any]) -> None:
    def signature_for(*args: Any) -> Any:
        word = word_for(*args)
        return word(*[word] * arity) if isinstance(word, _LanesType) else None

    for each in operators:
        declare(each, signature_for)
        lower_builtin(each, *[_LanesType] * arity)(lambda _, builder, __, xs: emit(builder, *xs))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(symbol, a, b), a.type)


_define([operator.add, operator.iadd], 2, ir.IRBuilder.add)
_define([operator.sub, operator.isub], 2, ir.IRBuilder.sub)
_define([operator.mul, operator.imul], 2, ir.IRBuilder.mul)
_define([operator.and_, operator.iand], 2, ir.IRBuilder.and_)
_define([operator.or_, operator.ior], 2, ir.IRBuilder.or_)
_define([operator.xor, operator.ixor], 2, ir.IRBuilder.xor)
_define([operator.lshift, operator.ilshift], 2, ir.IRBuilder.shl)
# Callers shift only sets of bits, which have no sign.
_define([operator.rshift, operator.irshift], 2, ir.IRBuilder.lshr)
_define([operator.neg], 1, lambda builder, a: builder.sub(a.type(None), a))
_define([operator.invert], 1, lambda builder, a: builder.xor(a, a.type([-1] * a.type.count)))
_define([operator.eq], 2, _comparison("=="))
_define([operator.ne], 2, _comparison("!="))
_define([operator.lt], 2, _comparison("<"))
_define([operator.le], 2, _comparison("<="))
_define([operator.gt], 2, _comparison(">"))
_define([operator.ge], 2, _comparison(">="))


def load(words: NDArray[Any]) -> int:
    """The lanes at the start of an array: `WIDTH` of `int16`, or `WIDE_WIDTH` of `int64`."""
    return int(words[0])


def load_first(words: NDArray[Any]) -> int:
    """As `load`, for an array that may be shorter than the lanes. The others are then 0."""
    return int(words[0])


def store(words: NDArray[Any], lanes: int) -> None:
    """Put lanes at the start of an array."""
    half = 1 << 8 * words.itemsize - 1
    words[0] = (int(lanes) + half) % (2 * half) - half  # as a lane wraps


def pick(words: NDArray[Any], places: int) -> int:
    """In each lane, the word at that lane's place among the first `WIDTH` of an `int16` array."""
    return int(words[places])


def width_of(words: NDArray[Any]) -> int:
    """How many words `load` takes from such an array. Called from Python, it takes one."""
    return 1


def _lanes_in(words: Any) -> Any:
    return WIDE_LANES if words.dtype == types.int64 else LANES


@lowering_of(width_of, lambda words: types.int64(words))
def _width_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return ir.IntType(64)(_lanes_in(signature.args[0]).vector.count)


@lowering_of(load, lambda words: _lanes_in(words)(words))
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = data_as(signature.return_type, context, builder, signature.args[0], args[0])
    return builder.load(place, align=2)


@lowering_of(load_first, lambda words: _lanes_in(words)(words))
def _load_first(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector, kind = signature.return_type.vector, signature.args[0]
    length = context.make_array(kind)(context, builder, args[0]).nitems
    numbers = ir.VectorType(length.type, vector.count)([*range(vector.count)])
    is_there = builder.icmp_signed("<", numbers, spread(builder, length, numbers.type))
    place = data_as(signature.return_type, context, builder, kind, args[0])
    given = [place, ir.IntType(32)(2), is_there, vector(None)]  # 2 is the alignment
    masked_load = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(vector, [each.type for each in given]),
        f"llvm.masked.load.v{vector.count}{vector.element}.p0",
    )
    return builder.call(masked_load, given)


@lowering_of(store, lambda words, lanes: types.none(words, _lanes_in(words)))
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = data_as(signature.args[1], context, builder, signature.args[0], args[0])
    builder.store(args[1], place, align=2)
    return context.get_dummy_value()


@lowering_of(pick, lambda words, places: LANES(words, LANES))
def _pick(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Lane by lane, which LLVM knows for one permutation where the processor has that."""
    words = builder.load(data_as(LANES, context, builder, signature.args[0], args[0]), align=2)
    picked = LANES.vector(None)
    for lane in map(ir.IntType(32), range(WIDTH)):
        word = builder.extract_element(words, builder.extract_element(args[1], lane))
        picked = builder.insert_element(picked, word, lane)
    return picked
