"""Compiling a function that is only ever inlined, without the work that would be thrown away.

numba optimises each function with all that it calls, and makes machine code of it. A chain of ten
small functions pays for the innermost ten times. Here only the kernel at the top pays.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Callers link the code as it stands. This library's own copy needs no machine code."""
        self._shared_module = self._final_module.clone()
        for own, shared in zip(
            self._final_module.functions, self._shared_module.functions, strict=True
        ):
            if not own.is_declaration and own.linkage.name in ("external", "linkonce_odr"):
                own.linkage, shared.linkage = "available_externally", "linkonce_odr"


class ForInlining(Compiler):
    """numba's pipeline, with that library."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _Library(target.codegen(), "inlined"), *others)
