"""Freeing what a function's variables hold when an exception leaves it.

numba leaks them. That would add up, since compiled code may give up on decision after decision.
"""

from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, ir
from numba.core.lowering import Lower

_SUCCESSES = callconv.RETCODE_OK, callconv.RETCODE_NONE


class FreeingLower(Lower):
    """numba's code generator. Each return of an error goes by a block that frees what is alive."""

    def _has_references(self, name: str) -> bool:
        return bool(self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo())

    def _find_singly_assigned_variable(self) -> None:
        """numba keeps these in registers. One with references needs a slot, which starts empty."""
        super()._find_singly_assigned_variable()
        self._singly_assigned_vars -= {*filter(self._has_references, self._singly_assigned_vars)}
        self._cleanups: dict[tuple[str, ...], Any] = {}
        self._alive_at = {
            id(block): self.func_ir.variable_lifetime.livemap[label]
            for label, block in self.blocks.items()
        }

    def lower_block(self, block: Any) -> None:
        self._alive = {*filter(self._has_references, self._alive_at[id(block)])}
        super().lower_block(block)

    def lower_inst(self, statement: Any) -> None:
        """Lower a statement, and send each return of an error in its code by a cleanup block."""
        current, count = self.builder.block, len(self.function.blocks)
        self.lower_statement(statement)
        for block in (current, *self.function.blocks[count:]):
            end = block.terminator
            if self._alive and isinstance(end, llvm.Ret) and end.return_value not in _SUCCESSES:
                status = self._cleanup(tuple(sorted(self._alive)))
                status.add_incoming(block.instructions.pop().return_value, block)
                block.terminator = None
                llvm.IRBuilder(block).branch(status.parent)
        if isinstance(statement, ir.Del):
            self._alive.discard(statement.value)
        elif isinstance(statement, ir.Assign) and self._has_references(statement.target.name):
            self._alive.add(statement.target.name)

    def lower_statement(self, statement: Any) -> None:
        """The code of one statement, as numba makes it."""
        super().lower_inst(statement)

    def _cleanup(self, names: tuple[str, ...]) -> Any:
        """The start of the block that frees these variables: a phi for the status to return."""
        if names not in self._cleanups:
            with self.builder.goto_block(self.function.append_basic_block("cleanup")):
                self._cleanups[names] = status = self.builder.phi(callconv.errcode_t)
                for name in names:
                    self.decref(self.typeof(name), self.loadvar(name))
                self.builder.ret(status)
        return self._cleanups[names]
