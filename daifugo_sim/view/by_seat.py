"""Tuples with an entry for each seat. In compiled code, the view's type gives their length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.jit.tuples import lower_as_bits, lower_as_first_words, lower_as_signed_nibbles


def words_by_seat(view: Any, words: NDArray[np.int64]) -> tuple[int, ...]:
    """The first words of an array, one for each of the view's seats."""
    return tuple(words[: view._seats].tolist())


def nibbles_by_seat(view: Any, packed: int) -> tuple[int, ...]:
    """The low nibbles of a word, one for each of the view's seats, with 15 as -1."""
    word = int(packed)
    # (nibble ^ 8) - 8 extends the sign of four bits.
    return tuple([(((word >> (4 * seat)) & 15) ^ 8) - 8 for seat in range(view._seats)])


def members_by_seat(view: Any, seats: int) -> tuple[bool, ...]:
    """Whether each seat is in a set."""
    return tuple([((seats >> seat) & 1) == 1 for seat in range(view._seats)])


lower_as_first_words(words_by_seat)
lower_as_signed_nibbles(nibbles_by_seat)
lower_as_bits(members_by_seat)
