"""Telling a near tie from a fault, by nudging the floats that Python may round otherwise.

A sum in another order, or another library's `exp`, differs in its last bits. If random nudges of
that size change a decision, then rounding decides it, and either answer is right.
"""

import math
import operator
from typing import Any

import numpy as np
from numba.core import cgutils, types

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.sequences import scalar_type

_INEXACT = {
    *(kernels.rounded, kernels.dot, operator.pow, operator.matmul, pow, sum, round),
    *(np.sum, np.prod, np.mean, np.var, np.std, np.dot, np.average, np.cumsum, np.power),
    *(np.interp, np.percentile, np.quantile, np.convolve, np.linspace, np.corrcoef, np.cov),
    *("array.sum", "array.mean", "array.var", "array.std", "array.prod", "array.dot"),
}
_FAMILIES = ("exp", "log", "sin", "cos", "tan", "arc", "atan", "erf", "hypot", "pow", "gamma")
_SIZES = {types.float64: 1e-12, types.float32: 1e-5}


def may_differ(function: Any, result: Any, arguments: list[Any]) -> bool:
    """Whether Python might get a float of other last bits from this operation."""
    if scalar_type(result) not in _SIZES or function in (None, operator.getitem):
        return False
    home = getattr(function, "__module__", None) or ""
    is_library = isinstance(function, np.ufunc) or home == math.__name__
    is_single = types.float32 in map(scalar_type, arguments) and (is_library or home == "_operator")
    is_transcendental = is_library and function.__name__.startswith(_FAMILIES)
    return is_single or is_transcendental or function in _INEXACT or home == "numpy.linalg"


def _noise() -> float:
    """The next of a fixed series of numbers from -1 to 1."""
    raise NotImplementedError


@lowering_of(_noise, lambda: types.float64())
def _emit_noise(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A step of a linear congruential generator, whose state is a global of the module."""
    word, name = cgutils.intp_t, "daifugo.noise"
    state = builder.module.globals.get(name) or cgutils.add_global_variable(
        builder.module, word, name
    )
    state.linkage, state.initializer = "linkonce_odr", word(1)
    following = builder.add(builder.mul(builder.load(state), word(6364136223846793005)), word(1))
    builder.store(following, state)
    number = context.cast(builder, following, types.int64, types.float64)
    return builder.fmul(number, number.type(2.0**-63))


def _nudge_one(number: float, size: float) -> float:
    """A finite number, moved at random by up to `size` times one more than its magnitude."""
    return number + size * _noise() * (1 + abs(number)) if math.isfinite(number) else number


def _nudge_all(numbers: Any, size: float) -> None:
    """Nudge each number of an array in place, as `_nudge_one` would."""
    for index in np.ndindex(numbers.shape):
        if math.isfinite(numbers[index]):
            numbers[index] += size * _noise() * (1 + abs(numbers[index]))


def nudged(context: Any, builder: Any, kind: Any, arguments: list[Any], result: Any) -> Any:
    """For a code generator: a result, a little off."""
    size = max(_SIZES.get(scalar_type(each), 0) for each in (kind, *arguments))
    operands = [result, context.get_constant(types.float64, size)]
    if not isinstance(kind, types.Array):
        return context.compile_internal(builder, _nudge_one, kind(kind, types.float64), operands)
    if kind.mutable:
        context.compile_internal(builder, _nudge_all, types.none(kind, types.float64), operands)
    return result
