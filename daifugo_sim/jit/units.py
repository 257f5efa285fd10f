"""Functions that are compiled alone, kept on disk, and called by address.

Code may leave a *mark* in the unit that it ends up in, so that the caller can tell what it needs.
"""

import functools
import pickle
import uuid
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from daifugo_sim.jit import machine
from daifugo_sim.jit.addresses import UNCOMPILED, call
from daifugo_sim.jit.arena import COUNTERS, with_arena
from daifugo_sim.jit.cache import Slot
from daifugo_sim.jit.compiling import JIT, LINKED, collecting_later, kernel
from daifugo_sim.jit.inlining import linked

_MARK = "mark."
_FLEETING = "fleeting"  # the mark of code that is good in this process alone
_ADDRESS = "numba.dynamic.globals"  # as of a large array. Weak linkage keeps it in sight, if used
_SHARING = ("Py", "_Py", "numba_gil", "numba_parallel")  # calls that may let an array get away


class Unit(NamedTuple):
    """Machine code that is loaded. Other units know it by its `symbol`."""

    address: int
    symbol: str
    marks: frozenset[str]


class _Built(NamedTuple):
    code: bytes
    needs: list[str]  # the names of what it calls
    marks: frozenset[str]


def leave_marks(builder: Any, marks: Collection[str]) -> None:
    """For a code generator. A weak variable comes through every linking and optimising."""
    for name in {_MARK + mark for mark in marks} - builder.module.globals.keys():
        variable = ir.GlobalVariable(builder.module, cgutils.int8_t, name)
        variable.linkage, variable.initializer = "weak_odr", cgutils.int8_t(0)


def finder_of(unit: Unit) -> Any:
    """A function that gives compiled code the unit's address, and its marks with it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        leave_marks(builder, unit.marks)
        kind = ir.FunctionType(ir.VoidType(), [])
        code = cgutils.get_or_insert_function(builder.module, kind, unit.symbol)
        return builder.ptrtoint(code, cgutils.intp_t)

    return intrinsic(lambda typing_context: (types.int64(), emit))


def _close(module: Any, entry: str) -> set[str]:
    """Leave a module one way in, so that the rest may be inlined or dropped. Gives its marks."""
    marks = set()
    for each in (*module.functions, *module.global_variables):
        name = each.name
        if name == entry:
            each.name = machine.ENTRY
        elif machine.ENVIRONMENT in name:
            each.linkage = "available_externally"  # numba's own copy has been filled in
        elif not (each.is_declaration or name in COUNTERS or name.startswith(_ADDRESS)):
            each.linkage = "internal"
        if name.startswith(_MARK):
            marks.add(name.removeprefix(_MARK))
    return marks


def _build(dispatcher: Any, signature: Any) -> _Built:
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature.args]
    module = linked(compiled.library)
    marks = _close(module, compiled.fndesc.llvm_func_name)
    if not any(function.name.startswith(_SHARING) for function in module.functions):
        module = with_arena(module)
    machine.optimise(module)
    if any(each.name.startswith(_ADDRESS) for each in module.global_variables):
        marks.add(_FLEETING)
    named = (each for each in (*module.functions, *module.global_variables) if each.is_declaration)
    needs = [each.name for each in named if not each.name.startswith("llvm.")]
    numbas = cpu_target.target_context.codegen()._engine
    for name in needs:
        if not llvm.address_of_symbol(name):
            llvm.add_symbol(name, numbas.get_global_value_address(name))
        if name.startswith(".numba") or machine.ENVIRONMENT in name:
            marks.add(_FLEETING)
    return _Built(machine.emit(module), needs, frozenset(marks))


def unit_of(dispatcher: Any, signature: Any, slot: Slot | None) -> Unit:
    """The code of a function, from its slot on disk if that has it. It is kept there if it can be.

    The dispatcher's pipeline must be `ForInlining`.
    """
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        kept = slot.read() if slot else None
        built = _Built(*pickle.loads(kept)) if kept else None
        if not (built and all(map(llvm.address_of_symbol, built.needs))):
            with collecting_later():
                built = _build(dispatcher, signature)
            if slot and _FLEETING not in built.marks:
                slot.write(pickle.dumps(tuple(built)))
        marks = built.marks if slot else built.marks | {_FLEETING}
        symbol = uuid.uuid4().hex if slot is None or _FLEETING in marks else slot.name
        unit = Unit(machine.load(built.code), f"unit.{symbol}", marks)
        llvm.add_symbol(unit.symbol, unit.address)
    return unit


class Alone:
    """One of our functions as a unit, compiled when it is first needed. It returns an integer."""

    def __init__(self, function: Callable[..., int], arguments: tuple[Any, ...]) -> None:
        self.function, self._signature = function, types.int64(*arguments)
        self.__module__, self.__name__ = function.__module__, function.__name__

    @property
    def slot(self) -> Slot:
        """Its place on disk."""
        return Slot(self.__module__, self.__name__, None)

    @functools.cached_property
    def address(self) -> int:
        """Where its code starts. With the compiler off, it is a number by which `call` finds it."""
        if not JIT:
            UNCOMPILED[id(self)] = self.function
            return id(self)
        with global_compiler_lock:  # a thread that waited here may find the work done
            if "address" not in vars(self):
                dispatcher = numba.njit(error_model="numpy", **LINKED)(self.function)
                vars(self)["address"] = unit_of(dispatcher, self._signature, self.slot).address
            return int(vars(self)["address"])

    def ready(self) -> Callable[..., int]:
        """What Python calls, with all the compiling done."""
        if not JIT:
            return self.function
        address, way_in = self.address, self._way_in
        return lambda *arguments: int(way_in(address, arguments))

    @functools.cached_property
    def _way_in(self) -> Any:
        """A kernel that takes just the unit's types, so that no others can reach it."""
        way_in: Any = kernel(_enter)
        way_in.compile((types.int64, types.Tuple(self._signature.args)))
        way_in.disable_compile()
        return way_in


def alone(*arguments: Any) -> Callable[[Callable[..., int]], Alone]:
    """Make a unit of a function whose arguments have these numba types."""
    return lambda function: Alone(function, arguments)


def _enter(address: int, arguments: tuple[Any, ...]) -> int:
    return call(address, *arguments)
