"""numba's pipeline for a user's function, with our passes in the places of some of its own."""

from collections.abc import Callable
from typing import Any

from numba.core import ir, typed_passes, untyped_passes
from numba.core.compiler import DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.ir_utils import build_definitions

from daifugo_sim.jit.backend.inlining import ForInlining
from daifugo_sim.jit.view_methods import RenameViews
from daifugo_sim.players.compile.obstacles import Uncompilable
from daifugo_sim.players.compile.passes.differences import TypedFunction
from daifugo_sim.players.compile.passes.inference import infer
from daifugo_sim.players.compile.passes.lowering import CheckedLower

Blocks = dict[int, Any]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translate(FunctionPass):
    """The pass that takes the IR from our translator, in place of reading bytecode."""

    _name = "daifugo_translate"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks, identity = state.pipeline.translate(), state.func_id
        names, definitions = identity.arg_names, build_definitions(blocks)
        state.nargs = len(names)
        state.func_ir = ir.FunctionIR(
            blocks, False, identity, blocks[0].loc, definitions, len(names), names
        )
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Infer(FunctionPass):
    """The pass that infers types, and refuses what would be unsafe or unlike Python."""

    _name = "daifugo_infer"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        infer(state)
        typed = TypedFunction(state.func_ir, state.typemap, state.calltypes)
        if obstacles := [*typed.obstacles(state.pipeline.as_python)]:
            raise Uncompilable(*obstacles)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(typed_passes.BaseNativeLowering):
    """The pass that generates code with `CheckedLower`."""

    _name = "daifugo_lower"
    lowering_class = CheckedLower

    def run_pass(self, state: Any) -> bool:
        typed = TypedFunction(state.func_ir, state.typemap, state.calltypes)
        state.metadata.update(typed=typed, nudges=state.pipeline.nudges)
        return bool(super().run_pass(state))


def pipeline_for(
    as_python: bool, nudges: bool, translate: Callable[[], Blocks] | None = None
) -> type:
    """The compiler class to give numba as a function's `pipeline_class`.

    `translate` gives the IR, or else numba reads the bytecode. `nudges` is for `rounding`. Code
    that is not to act `as_python` is an `@njit` function, whose author asked for numba's ways.
    """
    ours = {typed_passes.NopythonTypeInference: _Infer}
    ours |= {typed_passes.NativeLowering: _Lower} if as_python else {}
    front = [_Translate, untyped_passes.IRProcessing, untyped_passes.ReconstructSSA]

    class Pipeline(ForInlining):
        def define_pipelines(self) -> list[Any]:
            self.as_python, self.nudges, self.translate = as_python, nudges, translate
            usual = [
                each for each, _ in DefaultPassBuilder.define_nopython_pipeline(self.state).passes
            ]
            start = usual.index(typed_passes.NopythonTypeInference)
            manager = PassManager("nopython")
            # The rewrites would fuse array expressions, even across a change to one of the arrays.
            rewrites = typed_passes.NopythonRewrites
            back = [RenameViews if each is rewrites else each for each in usual[start:]]
            for each in (*front, *back) if translate else usual:
                manager.add_pass(ours.get(each, each), "")
            manager.finalize()
            return [manager]

    return Pipeline
