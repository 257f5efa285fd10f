"""Typing each use of an operator once.

For `a & b`, numba tries its rules for every type in turn, and words an error for each that fails.
It does so again in each round of inference, and once more as it generates the code.
"""

import functools
import operator
from typing import Any

from numba.core import typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

_OPERATORS = {getattr(operator, name) for name in operator.__all__}


@functools.cache
def signature_of(function: Any, operands: tuple[Any, ...]) -> Any:
    """The signature that an operator, as numba's type for it, has for operands of these types."""
    return cpu_target.typing_context.resolve_function_type(function, operands, {})


class _Remembering:
    """numba's typing context, but that it asks `signature_of` about operators."""

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        if isinstance(function, types.Function) and function.typing_key in _OPERATORS and not kws:
            return signature_of(function, tuple(args))
        return cpu_target.typing_context.resolve_function_type(function, args, kws)


@register_pass(mutates_CFG=True, analysis_only=False)
class RememberingInference(typed_passes.NopythonTypeInference):
    """numba's pass that infers types, with that context."""

    _name = "daifugo_remembering_inference"

    def run_pass(self, state: Any) -> bool:
        usual, state.typingctx = state.typingctx, _Remembering()
        try:
            return bool(super().run_pass(state))
        finally:
            state.typingctx = usual
