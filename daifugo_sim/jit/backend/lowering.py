"""From numba's IR to LLVM's, without the instructions that LLVM would only throw away.

Each one is built in Python, printed, parsed, and copied into every caller before it is dropped.
"""

import functools
from typing import Any

from numba.core import cgutils, imputils, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext

from daifugo_sim.jit.backend.operators import signature_of


@functools.cache
def _is_counted(kind: Any) -> bool:
    """Whether a value of this type holds a counted reference. An array in a record holds none."""
    model = cpu_target.target_context.data_model_manager[kind]
    return model.contains_nrt_meminfo() and not isinstance(kind, types.NestedArray)


class _Counting(NRTContext):
    """Reference counting that does not take apart a tuple of numbers in search of arrays."""

    def get_meminfos(self, builder: Any, kind: Any, value: Any) -> Any:
        return super().get_meminfos(builder, kind, value) if _is_counted(kind) else []


class _Lower(lowering.Lower):
    """The code generator for a function that catches no exception."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self.context.nrt = _Counting(self.context, self.context.enable_nrt)
        self.builder.catches_nothing = True

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        if expression.static_rhs is not ir.UNDEFINED:  # a constant power has code of its own
            return super().lower_binop(kind, expression, operation)
        context, builder = self.context, self.builder
        signature = self.fndesc.calltypes[expression]
        names = expression.lhs.name, expression.rhs.name
        operands = [
            context.cast(builder, self.loadvar(name), self.typeof(name), wanted)
            for name, wanted in zip(names, signature.args, strict=True)
        ]
        function = context.typing_context.resolve_value_type(operation)
        emit = context.get_function(function, signature_of(function, signature.args))
        return context.cast(builder, emit(builder, operands), signature.return_type, kind)

    def delvar(self, name: str) -> None:
        if _is_counted(self.typeof(name)):
            super().delvar(name)


def _call_of(description: Any, library: Any) -> Any:
    """The code generator for calls of a function.

    A caller that catches nothing lets the callee write any exception straight to its own caller.
    """
    usual = imputils.user_function(description, [library])

    @functools.wraps(usual)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not getattr(builder, "catches_nothing", False):
            return usual(context, builder, signature, args)
        callee = context.declare_function(builder.module, description)
        result = cgutils.alloca_once(builder, callee.args[0].type.pointee)
        exception = builder.function.args[1]
        arguments = context.get_arg_packer(description.argtypes).as_arguments(builder, args)
        status = builder.call(callee, [result, exception, *arguments])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
        return context.get_returned_value(builder, description.restype, builder.load(result))

    return emit


@register_pass(mutates_CFG=True, analysis_only=False)
class BriefLowering(typed_passes.NativeLowering):
    """The pass that generates such code, and has later calls of the function made briefly too."""

    _name = "daifugo_brief_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> bool:
        super().run_pass(state)
        function, description = state.cr.cfunc, state.cr.fndesc
        if not isinstance(description.restype, types.Optional):  # its None is a status too
            state.targetctx.remove_user_function(function)
            call = _call_of(description, state.library)
            state.targetctx.insert_func_defn([(call, function, description.argtypes)])
        return True
