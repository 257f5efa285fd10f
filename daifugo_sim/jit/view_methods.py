"""Letting an opaque value have a method called `view`.

After typing, numba refuses that name on anything but an array or a NumPy number. So its uses are
renamed between the typing and that check. By then the call is resolved, and the name does no more.
"""

from typing import Any

from numba.core import rewrites, types
from numba.core.compiler_machinery import FunctionPass, register_pass

from daifugo_sim.jit.opaque import Opaque

_OTHER_NAME = "_view"


def _uses_in(block: Any, typemap: dict[str, Any]) -> list[Any]:
    """The expressions of a block that read `view` of an opaque value, which may be optional."""
    named = (each for each in block.find_exprs("getattr") if each.attr == "view")
    kinds = ((each, typemap[each.value.name]) for each in named)
    return [
        each
        for each, kind in kinds
        if isinstance(kind.type if isinstance(kind, types.Optional) else kind, Opaque)
    ]


@rewrites.register_rewrite("after-inference")
class _Renaming(rewrites.Rewrite):
    """The renaming in numba's own pipeline, as for an `@njit` helper that Python calls."""

    def match(self, function_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self._block, self._uses = block, _uses_in(block, typemap)
        return bool(self._uses)

    def apply(self) -> Any:
        for each in self._uses:
            each.attr = _OTHER_NAME
        return self._block


@register_pass(mutates_CFG=False, analysis_only=False)
class RenameViews(FunctionPass):
    """The renaming alone, for a pipeline that has none of numba's rewrites."""

    _name = "daifugo_rename_views"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for each in _uses_in(block, state.typemap):
                each.attr = _OTHER_NAME
        return True
