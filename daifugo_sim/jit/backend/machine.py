"""From LLVM's code to the processor's.

numba lays its code out for anywhere in memory, so it spends an instruction on the address of each
constant. Ours lies in one piece, and reaches its constants for nothing.
"""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import config
from numba.core.registry import cpu_target

ENTRY = "entry"
"""The name of the one function in a piece of machine code that can be called."""

ENVIRONMENT = "NumbaEnv"
"""What is in the name of each variable through which compiled code finds Python's objects."""

_BRANCH = re.compile(r"(?m)^  br (?!.*!llvm.loop).*$")
_NOT_UNROLLED = """
!999998 = distinct !{!999998, !999999}
!999999 = !{!"llvm.loop.unroll.runtime.disable"}
"""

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
    options.loop_vectorization = level > 1
    options.slp_vectorization = False  # it turns short rows of look-ups into slow gathers
    return llvm.create_pass_builder(_machine(), options)


def without_unrolling(text: str) -> str:
    """LLVM code whose branches all say that a loop of unknown length is not to be unrolled."""
    return _BRANCH.sub(r"\g<0>, !llvm.loop !999998", text) + _NOT_UNROLLED


def tidy(text: str) -> Any:
    """Put the variables of numba's raw code in registers, before it is copied into its callers.

    A loop over moves is short, so unrolling one of unknown length only adds branches to miss.
    """
    module = llvm.parse_assembly(without_unrolling(text))
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_mem_copy_opt_pass()  # or a record would be copied to the stack a byte to a line
    passes.run(module, _builder(1))
    return module


def optimise(module: Any, level: int = 3) -> None:
    """Run LLVM's usual passes, and then numba's for needless reference counts."""
    builder = _builder(min(level, int(config.OPT)))
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)


@contextlib.contextmanager
def _keeping_conditional_moves() -> Iterator[None]:
    """On x86, LLVM turns them into branches where it expects a pattern. Cards have none.

    The setting is the whole process's, so it is put back for other users of numba.
    """
    settings = ["-x86-cmov-converter"] * _machine().triple.startswith("x86_64")
    try:
        for setting in settings:
            llvm.set_option("", f"{setting}=false")
        yield
    finally:
        for setting in settings:
            llvm.set_option("", f"{setting}=true")


def emit(module: Any) -> bytes:
    """An object file.

    The loader sets all memory aside first, and forgets the table of addresses for calls to other
    code. It aborts unless there is writable memory to spare, so we ask for some that is never used.
    """
    module.link_in(llvm.parse_assembly("@spare = global [8192 x i8] zeroinitializer"))
    with _keeping_conditional_moves():
        return bytes(_machine().emit_object(module))


def load(code: bytes) -> int:
    """The address of an object file's entry. Every name that it needs must be known to LLVM."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _new_machine(), use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _ENGINES.append(engine)
    return int(engine.get_function_address(ENTRY))
