"""Compiling a function that is only ever inlined, without the work that would be thrown away.

numba links each function with all that it calls, optimises the lot and makes machine code of it. A
chain of ten small functions pays for the innermost ten times. Here only the one at the top pays.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from daifugo_sim.jit.backend.machine import ENVIRONMENT, tidy


class _Library(JITCodeLibrary):
    """One function's own code, and a list of the libraries that it calls.

    A function that steps out to Python needs numba's environment, and is finished in numba's way.
    """

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, "inlined")
        self._needs_python = False
        self._loaders: list[Callable[[], object]] = []  # of what its code calls by address

    def add_ir_module(self, ir_module: Any) -> None:
        text = str(ir_module)
        self._needs_python |= text.count(ENVIRONMENT) > 1  # once is its definition
        self._final_module.link_in(tidy(text))

    def finalize(self) -> None:
        if self._needs_python:
            self._load()
            super().finalize()
        self._finalized = True

    def _load(self) -> None:
        for load in self._loaders:
            load()

    @property
    def codegen(self) -> Any:
        return self._codegen if self._needs_python else self

    def set_env(self, name: str, environment: Any) -> None:
        """There is no machine code to tell of it."""

    def _get_module_for_linking(self) -> Any:
        if self._needs_python:
            return super()._get_module_for_linking()
        for each in _reach(self)[0]:
            each._load()
        module = linked(self)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


def load_in_time(library: Any, load: Callable[[], object]) -> None:
    """Have what a library calls by address loaded before numba makes machine code of the call.

    For one that is only inlined, that may be never.
    """
    if isinstance(library, _Library):
        library._loaders.append(load)
    else:
        load()


def _reach(library: Any) -> tuple[list[_Library], list[Any]]:
    """A library with all the unfinished ones that it calls, and the finished ones that they do."""
    found, finished = [library], list[Any]()
    for caller in found:  # it grows as we go
        for callee in caller._linking_libraries:
            is_open = isinstance(callee, _Library) and not callee._needs_python
            if callee not in (kind := found if is_open else finished):
                kind.append(callee)
    return found, finished


def linked(library: Any) -> Any:
    """A new module with a library's code, and once each all that it calls."""
    module, (found, finished) = library._final_module.clone(), _reach(library)
    for callee in found[1:]:
        module.link_in(callee._final_module, preserve=True)
    for callee in finished:  # last, since only what is called by then is taken from these
        module.link_in(callee._get_module_for_linking(), preserve=True)
    return module


class ForInlining(Compiler):
    """numba's pipeline, with that library."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _Library(target.codegen()), *others)
