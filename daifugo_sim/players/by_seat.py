"""Tuples with an entry for each seat. In compiled code, the view's type gives their length."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numpy.typing import NDArray

from daifugo_sim.jit.compiling import data_as, twin_of


def words_by_seat(view: Any, words: NDArray[np.int64]) -> tuple[int, ...]:
    """The first words of an array."""
    return tuple(words[: view._seats].tolist())


def nibbles_by_seat(view: Any, packed: int) -> tuple[int, ...]:
    """The nibbles of a word, with 15 as -1."""
    word = int(packed)
    return tuple([((word >> 4 * seat & 15) ^ 8) - 8 for seat in range(view._seats)])


def members_by_seat(view: Any, seats: int) -> tuple[bool, ...]:
    """Whether each seat is in a set."""
    return tuple([seats >> seat & 1 == 1 for seat in range(view._seats)])


@twin_of(words_by_seat, lambda view, words: types.UniTuple(types.int64, view.seats)(view, words))
def _words(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(
        data_as(signature.return_type, context, builder, signature.args[1], args[1])
    )


def _from_a_word(function: Any, kind: Any, entry: Callable[[Any, Any, int], Any]) -> None:
    @twin_of(function, lambda view, word: types.UniTuple(kind, view.seats)(view, types.int64))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        entries = [entry(builder, args[1], seat) for seat in range(signature.args[0].seats)]
        return context.make_tuple(builder, signature.return_type, entries)


def _nibble(builder: Any, word: Any, seat: int) -> Any:
    return builder.ashr(builder.shl(word, word.type(60 - 4 * seat)), word.type(60))


def _member(builder: Any, word: Any, seat: int) -> Any:
    return builder.icmp_signed("!=", builder.and_(word, word.type(1 << seat)), word.type(0))


_from_a_word(nibbles_by_seat, types.int64, _nibble)
_from_a_word(members_by_seat, types.boolean, _member)
