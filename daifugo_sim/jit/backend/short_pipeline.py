"""A short pipeline for our own functions.

numba puts each function through some thirty passes, which are mostly for what ours do without:
inner functions, comprehensions, generators, `try` and `with`. One that has any gets them all.
"""

import inspect
from types import CodeType
from typing import Any

from numba.core import ir, typed_passes, types, untyped_passes
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager, register_pass

from daifugo_sim.jit.backend.inlining import ForInlining
from daifugo_sim.jit.backend.lowering import BriefLowering
from daifugo_sim.jit.backend.operators import RememberingInference

_WITH_PASSES_OF_THEIR_OWN = {"literal_unroll", "literally", "isinstance", "hasattr"}


def _is_plain(code: CodeType) -> bool:
    """Whether a function needs none of the passes that are left out."""
    return not (
        any(isinstance(each, CodeType) for each in code.co_consts)
        or code.co_flags & inspect.CO_GENERATOR
        or code.co_exceptiontable  # from Python 3.12 on, a comprehension has one too
        or _WITH_PASSES_OF_THEIR_OWN.intersection(code.co_names)
    )


@register_pass(mutates_CFG=True, analysis_only=False)
class _RewritesIfAny(typed_passes.NopythonRewrites):
    """numba's rewrites of arithmetic on arrays and of fields by name, where there may be any."""

    _name = "daifugo_rewrites_if_any"

    def run_pass(self, state: Any) -> bool:
        has_arithmetic = any(
            isinstance(each, ir.Expr)
            and each.op in ("binop", "inplace_binop", "unary")
            and isinstance(signature.return_type, types.Array)
            for each, signature in state.calltypes.items()
        )
        has_names = any(isinstance(each, types.StringLiteral) for each in state.typemap.values())
        return bool((has_arithmetic or has_names) and super().run_pass(state))


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.ReconstructSSA,
    untyped_passes.DeadBranchPrune,
    RememberingInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    _RewritesIfAny,
    typed_passes.IRLegalization,
    BriefLowering,
    typed_passes.NoPythonBackend,
)


class Short(Compiler):
    """The compiler with those passes, for numba's `pipeline_class`."""

    def define_pipelines(self) -> list[Any]:
        if not _is_plain(self.state.func_id.code):
            return list(super().define_pipelines())
        manager = PassManager("nopython")
        for each in _PASSES:
            manager.add_pass(each, each.name())
        manager.finalize()
        return [manager]


class ShortForInlining(Short, ForInlining):
    """The same, for a function that only compiled code calls."""
