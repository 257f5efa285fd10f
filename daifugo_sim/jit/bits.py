"""Operations on words. Each works on an integer and on lanes, and in plain Python."""

from collections.abc import Callable
from operator import index
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from daifugo_sim.jit.compiling import F, data_as, jitable, lowering_of
from daifugo_sim.jit.lanes import WIDE_LANES, spread, word_for


def _primitive(emit: Callable[..., Any], result: Any = None) -> Callable[[F], F]:
    """Compile calls of the decorated function to `emit(builder, *words)`."""

    def signature_for(*args: Any) -> Any:
        word = word_for(*args)
        return (result or word)(*[word] * len(args)) if word else None

    def decorate(function: F) -> F:
        lowering_of(function, signature_for)(lambda _, builder, __, words: emit(builder, *words))
        return function

    return decorate


def _count(builder: Any, name: str, word: Any, *flags: Any, result: Any = None) -> Any:
    suffix = f"v{word.type.count}{word.type.element}" if hasattr(word.type, "count") else "i64"
    kind = ir.FunctionType(result or word.type, [word.type, *(flag.type for flag in flags)])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}")
    return builder.call(function, [word, *flags])


def _nonzero(builder: Any, word: Any) -> Any:
    return builder.icmp_signed("!=", word, word.type(None))


def _select(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    choice = builder.select(_nonzero(builder, condition), yes, no)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))  # keep it branch-free
    return choice


def _lane_bits(builder: Any, word: Any) -> Any:
    bits = builder.bitcast(_nonzero(builder, word), ir.IntType(getattr(word.type, "count", 1)))
    return builder.zext(bits, ir.IntType(64))


def _least(builder: Any, word: Any) -> Any:
    least = _count(builder, "vector.reduce.smin", word, result=word.type.element)
    return builder.sext(least, ir.IntType(64))


def _reversed(builder: Any, word: Any) -> Any:
    bits = _count(builder, "bitreverse", word)
    return bits if hasattr(word.type, "count") else builder.lshr(bits, word.type(48))


@_primitive(_select)
def where(condition: int, yes: int, no: int) -> int:
    """`yes if condition else no`, with no branch to mispredict."""
    return int(yes if condition else no)


@_primitive(_lane_bits, types.int64)
def lanes_where(condition: int) -> int:
    """A plain integer with bit n set if `condition` holds in lane n."""
    return int(condition != 0)


@_primitive(lambda builder, word: _nonzero(builder, _lane_bits(builder, word)), types.boolean)
def any_lane(condition: int) -> bool:
    """Whether `condition` holds anywhere: the guard for work that no lane may need."""
    return bool(condition)


@_primitive(_least, types.int64)
def least(lanes: int) -> int:
    """The smallest number in any of the lanes."""
    return lanes


@_primitive(lambda builder, word: _count(builder, "ctpop", word))
def popcount(word: int) -> int:
    """How many bits are set."""
    return int(word).bit_count()


@_primitive(lambda builder, word: _count(builder, "cttz", word, cgutils.false_bit))
def lowest_index(word: int) -> int:
    """The index of the lowest set bit, or the word's length if there is none."""
    return int(word & -word).bit_length() - 1 if word else 64


@_primitive(lambda builder, word: _count(builder, "ctlz", word, cgutils.false_bit))
def _leading_zeros(word: int) -> int:
    return 64 - int(word).bit_length()


@_primitive(_reversed)
def reversed_bits(word: int) -> int:
    """A 16-bit word, back to front."""
    return int(f"{word:016b}"[::-1], 2)


@_primitive(ir.IRBuilder.add)
def wrapping_add(a: int, b: int) -> int:
    """The sum, modulo 2**64."""
    return (index(a) + index(b) + 2**63 & 2**64 - 1) - 2**63


@_primitive(ir.IRBuilder.mul)
def wrapping_multiply(a: int, b: int) -> int:
    """The product, modulo 2**64."""
    return (index(a) * index(b) + 2**63 & 2**64 - 1) - 2**63


SEARCHED = 16


def index_of(word: int, words: Any) -> int:
    """Where a word first stands among the first `SEARCHED` of an array, or else that number."""
    return [*words[:SEARCHED], word].index(word)


@lowering_of(index_of, lambda word, words: types.int64(types.int64, words))
def _index_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.VectorType(args[0].type, SEARCHED)
    data = context.make_array(signature.args[1])(context, builder, args[1]).data
    words = builder.load(builder.bitcast(data, kind.as_pointer()), align=8)
    others = _lane_bits(builder, builder.xor(words, spread(builder, args[0], kind)))
    return _count(builder, "cttz", builder.not_(others), cgutils.false_bit)


def indices_in(word: int, skipped: int) -> int:
    """In wide lanes, the indices of a word's set bits after the first 0, 8, 16 and so on.

    Only compiled code calls this, and only where the processor `CAN_COMPRESS`.
    """
    raise NotImplementedError


@lowering_of(indices_in, lambda word, skipped: WIDE_LANES(types.int64, types.int64))
def _indices_in(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, flags = (ir.VectorType(ir.IntType(bits), 64) for bits in (8, 1))
    kind, name = ir.FunctionType(row, [row, row, flags]), "llvm.x86.avx512.mask.compress.v64i8"
    compress = cgutils.get_or_insert_function(builder.module, kind, name)
    packed = builder.call(compress, [row([*range(64)]), row(None), builder.bitcast(args[0], flags)])
    words = builder.bitcast(packed, WIDE_LANES.vector)
    eight = builder.extract_element(words, builder.lshr(args[1], args[1].type(3)))
    return builder.zext(builder.bitcast(eight, ir.VectorType(row.element, 8)), WIDE_LANES.vector)


COPIED = 8


def copy_words(target: Any, source: Any) -> None:
    """Copy the first `COPIED` words of one array to another, as one vector."""
    target[:COPIED] = source[:COPIED]


@lowering_of(copy_words, lambda target, source: types.none(target, source))
def _copy_words(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = types.UniTuple(types.int64, COPIED)
    pointer = ir.VectorType(ir.IntType(64), COPIED).as_pointer()
    target, source = (
        builder.bitcast(data_as(kind, context, builder, *each), pointer)
        for each in zip(signature.args, args, strict=True)
    )
    builder.store(builder.load(source, align=8), target, align=8)
    return context.get_dummy_value()


@jitable
def highest_index(word: int) -> int:
    """The index of the highest set bit, or 0 if there is none. It is not for lanes."""
    return 63 - _leading_zeros(word | 1)


@jitable
def lowest_bit(word: int) -> int:
    """The lowest set bit alone."""
    return word & -word


@jitable
def highest_bit(word: int) -> int:
    """The highest set bit alone, of a 16-bit word."""
    word |= word >> 1  # smear it downwards, until all the bits below it are set too
    word |= word >> 2
    word |= word >> 4
    word |= word >> 8
    return word ^ word >> 1


@jitable
def nth_bit(word: int, n: int, each: int) -> tuple[int, int]:
    """The bit that holds item `n`, if each set bit holds `each` items, and the item's place in it.

    In lanes, stripping the bits one by one is quicker than a search.
    """
    while True:
        for _ in range(4):
            skips = n >= each
            word, n = word & (word - skips), n - where(skips, each, 0)
        if not any_lane(n >= each):
            return lowest_bit(word), n
