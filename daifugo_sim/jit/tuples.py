"""Unpacking words into tuples. A tuple's length is part of its type, so code cannot vary it.

Each function here compiles `function(owner, source)`, where the owner's numba type has a `length`.
"""

from collections.abc import Callable
from typing import Any

from numba.core import types

from daifugo_sim.jit.compiling import data_as, lowering_of

Function = Callable[..., Any]


def lower_as_first_words(function: Function) -> None:
    """Compile it as the first words of an `int64` array."""

    @lowering_of(
        function, lambda owner, words: types.UniTuple(types.int64, owner.length)(owner, words)
    )
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = data_as(signature.return_type, context, builder, signature.args[1], args[1])
        return builder.load(place)


def lower_as_signed_nibbles(function: Function) -> None:
    """Compile it as the nibbles of a word, from the lowest, each from -8 to 7."""

    def nibble(builder: Any, word: Any, index: int) -> Any:
        at_the_top = builder.shl(word, word.type(60 - 4 * index))
        return builder.ashr(at_the_top, word.type(60))

    _lower_as_parts(function, types.int64, nibble)


def lower_as_bits(function: Function) -> None:
    """Compile it as the bits of a word, from the lowest, as truth values."""

    def bit(builder: Any, word: Any, index: int) -> Any:
        return builder.icmp_signed("!=", builder.and_(word, word.type(1 << index)), word.type(0))

    _lower_as_parts(function, types.boolean, bit)


def _lower_as_parts(function: Function, kind: Any, part: Callable[[Any, Any, int], Any]) -> None:
    @lowering_of(
        function, lambda owner, word: types.UniTuple(kind, owner.length)(owner, types.int64)
    )
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = [part(builder, args[1], index) for index in range(signature.args[0].length)]
        return context.make_tuple(builder, signature.return_type, parts)
