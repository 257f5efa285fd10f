"""The functions of `random` and `np.random`, where compiled code can draw just as Python does."""

import bisect
import itertools
import math
import random
from typing import Any

import numpy as np

from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library.lists import indexable
from daifugo_sim.players.compile.library.registry import stands_for
from daifugo_sim.players.compile.obstacles import NeedsPython, Unsupported

DRAW_ALIKE = {
    *(random.random, random.uniform, random.randrange, random.randint, random.getrandbits),
    *(random.betavariate, random.gammavariate, random.expovariate, random.triangular),
    *(np.random.random, np.random.random_sample, np.random.rand, np.random.uniform),
    *(np.random.randint, np.random.shuffle, np.random.permutation, np.random.seed),
    *(np.random.normal, np.random.randn, np.random.standard_normal, np.random.exponential),
    *(np.random.poisson, np.random.gumbel),
}
"""The functions whose compiled versions give Python's numbers from Python's state."""

DRAWS_OTHERWISE = "compiled code would draw other numbers for this; build it on view.random()"


def draw_otherwise(*arguments: Any, **named: Any) -> None:
    """The stand-in that refuses each draw that has no other, and is not in `DRAW_ALIKE`."""
    raise Unsupported(DRAWS_OTHERWISE)


@stands_for(random.choice, takes_tuples=True)
def _choice(items: Any) -> Any:
    listed = indexable(items)
    if not len(listed):
        raise IndexError("Cannot choose from an empty sequence")
    return listed[random.randrange(len(listed))]


@stands_for(random.shuffle)
def _shuffle(items: Any) -> None:
    for place in range(len(items) - 1, 0, -1):
        other = random.randrange(place + 1)
        items[place], items[other] = items[other], items[place]


@stands_for(random.choices)
def _choices(population: Any, weights: Any = None, *, k: int = 1) -> list[Any]:
    items = indexable(population)
    if weights is None:
        return [items[math.floor(random.random() * len(items))] for _ in range(k)]
    ends = list(itertools.accumulate(weights))
    if len(ends) != len(items) or not 0 < ends[-1] < math.inf:
        raise ValueError("choices needs a weight for each item, and a total above 0")
    last = len(items) - 1
    return [items[bisect.bisect(ends, random.random() * ends[-1], 0, last)] for _ in range(k)]


@stands_for(random.sample)
def _sample(population: Any, k: int) -> list[Any]:
    """`random.sample`. Python draws from a shrinking pool, unless that is far larger than `k`."""
    pool = list(population)
    picked: list[Any] = []
    if not 0 <= k <= len(pool):
        raise ValueError("Sample larger than population or is negative")
    if len(pool) <= 21 + (4 ** math.ceil(math.log(k * 3, 4)) if k > 5 else 0):
        for left in range(len(pool), len(pool) - k, -1):
            picked.append(pool[place := random.randrange(left)])
            pool[place] = pool[left - 1]
        return picked
    places: list[int] = []
    while len(places) < k:
        if (place := random.randrange(len(pool))) not in places:
            places.append(place)
    return [pool[place] for place in places]


@stands_for(np.random.choice)
def _numpy_choice(a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    items = kernels.population(a)
    if not replace:
        if p is not None or size is None:
            raise Unsupported(DRAWS_OTHERWISE)
        if size > len(items):
            raise ValueError("Cannot take a larger sample than population")
        return items[np.random.permutation(len(items))[:size]]
    if p is None:
        return items[np.random.randint(0, len(items), *(() if size is None else (size,)))]
    ends = np.cumsum(p)
    if len(ends) != len(items) or not abs(ends[-1] - 1) < 1e-8 or np.min(p) < 0:
        raise NeedsPython("these may not be probabilities, one for each item")
    draws = np.random.random(*(() if size is None else (size,)))
    return items[np.searchsorted(ends / ends[-1], draws, side="right")]
