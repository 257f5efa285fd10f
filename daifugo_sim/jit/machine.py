"""From LLVM's code to the processor's.

numba lays its code out for anywhere in memory, so it spends an instruction on the address of each
constant. Ours lies in one piece, and reaches its constants for nothing.
"""

import functools
from typing import Any

import llvmlite.binding as llvm
from numba.core import config
from numba.core.registry import cpu_target

ENTRY = "entry"
"""The name of the one function in a piece of machine code that can be called."""

ENVIRONMENT = "NumbaEnv"
"""What is in the name of each variable through which compiled code finds Python's objects."""

_ENGINES: list[Any] = []  # an address is good only while its engine lives


def _new_machine() -> Any:
    triple, processor, features = cpu_target.target_context.codegen().magic_tuple()
    is_near = triple.startswith("x86_64") and "linux" in triple  # where that has been tried
    layout = {"reloc": "pic", "codemodel": "small"} if is_near else {}
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(processor, features, opt=2, jit=True, **layout)


_machine = functools.cache(_new_machine)


def _builder(level: int) -> Any:
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = options.slp_vectorization = level > 1
    return llvm.create_pass_builder(_machine(), options)


def tidy(module: Any) -> Any:
    """Put the variables of numba's raw code in registers, before it is copied into its callers."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, _builder(1))
    return module


def optimise(module: Any, level: int = 3) -> None:
    """Run LLVM's usual passes, and then numba's for needless reference counts."""
    builder = _builder(min(level, int(config.OPT)))
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)


def emit(module: Any) -> bytes:
    """An object file.

    It calls other code through a table of addresses and never by a stub, for which the loader
    would have set no room aside. The flag says so for calls that LLVM adds, as of `memset`.
    """
    for function in module.functions:
        if function.is_declaration and not function.name.startswith("llvm."):
            function.add_function_attribute("nonlazybind")
    module.link_in(
        llvm.parse_assembly('!llvm.module.flags = !{!0} !0 = !{i32 7, !"RtLibUseGOT", i32 1}')
    )
    return bytes(_machine().emit_object(module))


def load(code: bytes) -> int:
    """The address of an object file's entry. Every name that it needs must be known to LLVM."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _new_machine(), use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _ENGINES.append(engine)
    return int(engine.get_function_address(ENTRY))
