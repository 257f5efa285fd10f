"""What numba lacks of integers' methods, `math` and `statistics`."""

import math
import statistics
from collections import Counter
from typing import Any

from daifugo_sim.jit.bits import highest_index, popcount
from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library.registry import native, stands_for
from daifugo_sim.players.compile.obstacles import NeedsPython, Unsupported


@stands_for(divmod)
def _divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


@stands_for(pow)
def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


@stands_for("bit_count", int.bit_count)
def _bit_count(number: int) -> int:
    return popcount(abs(number))


@stands_for("bit_length", int.bit_length)
def _bit_length(number: int) -> int:
    return highest_index(abs(number)) + 1 if number else 0


@stands_for(bin)
class _Binary:
    """Enough for `bin(x).count("1")`."""

    def __init__(self, number: int) -> None:
        self.number = number

    def count(self, digit: str) -> int:
        if digit != "1":
            raise Unsupported("compiled code can only count the 1s of bin(); use bit operators")
        return self.number.bit_count()


@stands_for(math.log)
def _log(number: float, base: float | None = None) -> Any:
    natural = native(math.log)
    return natural(number) if base is None else natural(number) / natural(base)


@stands_for(math.prod, takes_tuples=True)
def _product(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@stands_for(math.fsum, takes_tuples=True)
def _float_sum(items: Any) -> Any:
    return sum(items, 0.0)


@stands_for(math.perm)
def _arrangements(count: int, picked: int | None = None) -> Any:
    picked = count if picked is None else picked
    if count < 0 or picked < 0:
        raise ValueError("it needs numbers that are not negative")
    return math.prod(range(count - picked + 1, count + 1)) if picked <= count else 0


@stands_for(math.factorial)
def _factorial(count: int) -> int:
    return math.perm(count)


@stands_for(math.comb)
def _selections(count: int, picked: int) -> int:
    if count < 0 or picked < 0:
        raise ValueError("it needs numbers that are not negative")
    ways = int(picked <= count)
    for step in range(min(picked, count - picked)):
        ways = ways * (count - step) // (step + 1)
    return ways


@stands_for(math.isqrt)
def _whole_root(number: int) -> int:
    if number > 2**50:
        raise NeedsPython("isqrt is compiled only for numbers below 2**50")
    return int(math.sqrt(number))


@stands_for(math.isclose)
def _is_close(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    gap = abs(a - b)
    return a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


@stands_for(math.dist, takes_tuples=True)
def _distance(one: Any, other: Any) -> float:
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(one, other, strict=True)))


def _sample(items: Any, least: int = 1) -> list[Any]:
    """The items as a list, of which `statistics` needs at least so many."""
    listed = list(items)
    if len(listed) < least:
        raise statistics.StatisticsError("too few data points")
    return listed


@stands_for(statistics.fmean)
def _float_mean(items: Any) -> Any:
    listed = _sample(items)
    return sum(listed) / len(listed)


@stands_for(statistics.mean)
def _mean(items: Any) -> Any:
    return statistics.fmean(kernels.pythons_numbers(_sample(items)))


def _variance(items: Any, lost: int) -> Any:
    """The variance of some items, with `lost` degrees of freedom: 1 for a sample's."""
    listed = kernels.pythons_numbers(_sample(items, 1 + lost))
    mean = statistics.fmean(listed)
    return sum((item - mean) ** 2 for item in listed) / (len(listed) - lost)


stands_for(statistics.pvariance)(lambda items: _variance(items, 0))
stands_for(statistics.variance)(lambda items: _variance(items, 1))
stands_for(statistics.pstdev)(lambda items: math.sqrt(_variance(items, 0)))
stands_for(statistics.stdev)(lambda items: math.sqrt(_variance(items, 1)))


def _middle(items: Any) -> Any:
    """The two items in the middle, which may be one and the same, and whether they are."""
    ranked = sorted(_sample(items))
    return ranked[(len(ranked) - 1) // 2], ranked[len(ranked) // 2], len(ranked) % 2


@stands_for(statistics.median)
def _median(items: Any) -> Any:
    low, high, is_odd = _middle(items)
    return low if is_odd else (low + high) / 2


stands_for(statistics.median_low)(lambda items: _middle(items)[0])
stands_for(statistics.median_high)(lambda items: _middle(items)[1])
stands_for(statistics.mode)(lambda items: Counter(_sample(items)).most_common(1)[0][0])
