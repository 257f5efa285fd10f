"""The primitives of lanes, each against what it does for one integer."""

import numba
import numpy as np
import pytest

from daifugo_sim.jit.addresses import place_of
from daifugo_sim.jit.bits import reversed_bits
from daifugo_sim.jit.lanes import WIDE_WIDTH, WIDTH, load, load_first, pick, store
from daifugo_sim.jit.records import CACHE_LINE, on_stack, record_type

CHANCE = np.random.default_rng(0)
ODD = record_type("word", rest=(np.uint8, 5))


@numba.njit
def use_each(words, places, wide, picked, mirrored, first):
    store(picked, pick(words, load(places)))
    store(mirrored, reversed_bits(load(words)))
    store(first, load_first(wide))
    return reversed_bits(words[0]), place_of(on_stack(ODD)) | place_of(on_stack(ODD))


@pytest.mark.parametrize("length", [1, 3, WIDE_WIDTH, WIDE_WIDTH + 5])
def test_each_lane_gets_what_python_gives(length):
    words = CHANCE.integers(0, 2**15, WIDTH, np.int16)
    places = CHANCE.integers(0, WIDTH, WIDTH, np.int16)
    picked, mirrored, first = np.empty_like(words), np.empty_like(words), np.empty(WIDE_WIDTH, int)
    wide = np.arange(1, 20)[:length]
    scalar, addresses = use_each(words, places, wide, picked, mirrored, first)
    assert picked.tolist() == words[places].tolist()
    assert mirrored.view(np.uint16).tolist() == [*map(reversed_bits, words.tolist())]
    assert scalar == reversed_bits(int(words[0]))
    assert first.tolist() == [*wide, *[0] * WIDE_WIDTH][:WIDE_WIDTH]
    assert addresses % CACHE_LINE == 0
