"""numba's code generator, with a check wherever a machine's numbers can part from Python's.

A check that fails raises `NeedsPython`. LLVM drops those that it can prove needless.
"""

import math
import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types

from daifugo_sim.players.compile import rounding
from daifugo_sim.players.compile.obstacles import NeedsPython
from daifugo_sim.players.compile.passes.differences import TypedFunction
from daifugo_sim.players.compile.passes.freeing import FreeingLower
from daifugo_sim.players.compile.sequences import (
    append,
    owned_cast,
    preallocated_list,
    scalar_type,
    without_none,
)

_WORD, _FLOAT = cgutils.intp_t, llvm.DoubleType()
_TOO_LARGE = "an integer outgrows 64 bits; take a remainder sooner, or use floats"
_TOO_NARROW = "NumPy's small integers wrap round here; use int() on them"
_INEXACT = "a variable or list holds floats and a large integer, such as a move; keep them apart"
_NEGATIVE = "a negative power of an integer is a float; make the base a float"
_SHIFT = "a shift is negative or beyond 63 bits; keep it within those"
_NOT_FINITE = "a result is infinite or not a number; test the argument first"
_AN_OR = "the sum of NumPy's truth values is their OR; put int() round the first"

_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_TO_INTEGER = {int, round, math.floor, math.ceil, math.trunc}


def _power(base: int, exponent: int) -> int:
    """A power by squaring. That of numba 0.62 passes through a float, and so loses bits."""
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


class CheckedLower(FreeingLower):
    """The code generator that adds the checks.

    Its `metadata` has the `TypedFunction`, and says whether to nudge floats.
    """

    def _require(self, holds: Any, reason: str) -> None:
        """Emit a raise of `NeedsPython`, for when a condition does not hold."""
        with cgutils.if_unlikely(self.builder, self.builder.not_(holds)):
            words = reason, self.loc.filename, self.loc.line
            self.call_conv.return_user_exc(self.builder, NeedsPython, words)

    def _within(self, word: Any, least: int, most: int) -> Any:
        """Emit `least <= word <= most`, as one unsigned comparison."""
        offset = self.builder.sub(word, _WORD(least))
        return self.builder.icmp_unsigned("<=", offset, _WORD(most - least))

    def _below(self, number: Any, bound: float) -> Any:
        """Emit `abs(number) < bound`, which is false of a NaN."""
        number = number if number.type == _FLOAT else self.builder.fpext(number, _FLOAT)
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_FLOAT]), [number])
        return self.builder.fcmp_ordered("<", size, _FLOAT(bound))

    def _load(self, variable: Any) -> tuple[Any, Any]:
        """The type and value of a variable that is not None here."""
        kind, value = self.typeof(variable.name), self.loadvar(variable.name)
        plain = self._typed.type_of(variable)
        return plain, self.context.cast(self.builder, value, kind, plain)

    def lower_statement(self, statement: Any) -> None:
        function, variables = self._typed.operation(statement)
        if function in (append, operator.setitem):
            items, item = self.typeof(variables[0].name), variables[-1]
            if isinstance(items, types.List):
                self._check_cast(self.typeof(item.name), items.dtype, self.loadvar(item.name))
        self._operation = function, variables
        super().lower_statement(statement)

    @property
    def _typed(self) -> TypedFunction:
        typed: TypedFunction = self.metadata["typed"]
        return typed

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        if not isinstance(statement.value, ir.Var):
            return super().lower_assign(kind, statement)
        source, value = self.typeof(statement.value.name), self.loadvar(statement.value.name)
        self._check_cast(source, kind, value)
        return owned_cast(self.context, self.builder, source, kind, value)

    def _check_cast(self, source: Any, target: Any, value: Any) -> None:
        """Where an integer and a float meet in one variable, the integer must survive."""
        target = without_none(target)
        if isinstance(source, types.Optional):
            source, value = source.type, self.context.make_helper(self.builder, source, value).data
        if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
            parts = cgutils.unpack_tuple(self.builder, value) if source != target else ()
            for each in zip(source, target, parts, strict=False):
                self._check_cast(*each)
        elif isinstance(source, types.Integer) and isinstance(target, types.Float):
            word = self.context.cast(self.builder, value, source, types.int64)
            self._require(self._within(word, -(2**53), 2**53), _INEXACT)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        """numba's code for an expression, between checks of its operands and of its result."""
        if expression.op == "build_list" and not expression.items:
            return preallocated_list(self.context, self.builder, kind)
        function, variables = self._operation
        is_call = expression.op == "call"
        kinds = [*map(self._typed.type_of, variables)]
        is_operator = bool(function) and not is_call and function is not operator.getitem
        are_integers = all(isinstance(each, types.Integer | types.Boolean) for each in kinds)
        if are_integers and (is_operator or function is abs):
            self._check_integers(function, [*map(self._load, variables)])
        if function in _TO_INTEGER and len(kinds) == 1 and isinstance(kinds[0], types.Float):
            self._require(self._below(self._load(variables[0])[1], 2.0**63), _TOO_LARGE)
        if function is int and kinds == [types.uint64]:
            self._require(self._within(self._load(variables[0])[1], 0, 2**63 - 1), _TOO_LARGE)

        if are_integers and function is operator.pow and kind == types.int64:
            operands = map(self._load, variables)
            words = [self.context.cast(self.builder, value, each, kind) for each, value in operands]
            result = self.context.compile_internal(self.builder, _power, kind(kind, kind), words)
        else:
            result = super().lower_expr(kind, expression)

        is_math = getattr(function, "__module__", None) == math.__name__
        if isinstance(kind, types.Float) and (is_math or function is operator.pow):
            self._require(self._below(result, math.inf), _NOT_FINITE)
        if is_operator:
            self._check_widening(expression, kinds, kind, result)
        if self.metadata["nudges"] and rounding.may_differ(function, kind, kinds):
            return rounding.nudged(self.context, self.builder, kind, kinds, result)
        return result

    def _check_integers(self, function: Any, operands: list[tuple[Any, Any]]) -> None:
        """Check that an operation on integers has Python's result in 64 bits."""
        builder, kinds = self.builder, [kind for kind, _ in operands]
        words = [self.context.cast(builder, value, kind, types.int64) for kind, value in operands]
        first, last = words[0], words[-1]
        if function in (operator.lshift, operator.rshift):
            self._require(self._within(last, 0, 63), _SHIFT)
        if kinds[0] == types.uint64 and (function is operator.rshift or {*kinds} == {types.uint64}):
            return  # they wrap in NumPy too
        for word in (word for word, kind in zip(words, kinds, strict=True) if kind == types.uint64):
            self._require(self._within(word, 0, 2**63 - 1), _TOO_LARGE)
        if name := _WITH_OVERFLOW.get(function):
            pair = getattr(builder, f"{name}_with_overflow")(first, last)
            self._require(builder.not_(builder.extract_value(pair, 1)), _TOO_LARGE)
        elif function in (operator.neg, abs, operator.floordiv):
            self._require(builder.icmp_signed("!=", first, _WORD(-(2**63))), _TOO_LARGE)
        elif function is operator.lshift:
            back = builder.ashr(builder.shl(first, last), last)
            self._require(builder.icmp_signed("==", back, first), _TOO_LARGE)
        elif function is operator.pow:
            self._require(builder.icmp_signed(">=", last, _WORD(0)), _NEGATIVE)
            power = self.module.declare_intrinsic("llvm.pow", [_FLOAT])
            estimate = builder.call(power, [builder.sitofp(word, _FLOAT) for word in words])
            self._require(self._below(estimate, 0.99 * 2**63), _TOO_LARGE)

    def _check_widening(self, expression: Any, operands: list[Any], kind: Any, result: Any) -> None:
        """Check that a result fits the type that NumPy would give it.

        numba widens small integers and truth values, where NumPy keeps their type.
        """
        dtype, *given = map(scalar_type, (kind, *operands))
        narrow = [each for each in given if isinstance(each, types.Integer) and each.bitwidth < 64]
        if id(expression) in self._typed.sums_of_truths:
            least, most, reason = 0, 1, _AN_OR
        elif narrow and isinstance(dtype, types.Integer):
            widest = max(narrow, key=lambda each: each.bitwidth)
            least, most, reason = widest.minval, widest.maxval, _TOO_NARROW
        else:
            return
        if isinstance(kind, types.Array):
            signature = types.boolean(kind, types.int64, types.int64)
            arguments = [result, _WORD(least), _WORD(most)]
            fits = self.context.compile_internal(self.builder, _are_within, signature, arguments)
        else:
            fits = self._within(
                self.context.cast(self.builder, result, kind, types.int64), least, most
            )
        self._require(fits, reason)


def _are_within(numbers: Any, least: int, most: int) -> bool:
    outside = 0
    for number in numbers.flat:
        outside += not least <= number <= most
    return not outside
