"""Functions that are compiled alone, kept on disk, and called by address.

Code may leave a *mark* in the unit that it ends up in, so that the caller can tell what it needs.
"""

import pickle
import uuid
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from daifugo_sim.jit.backend import machine
from daifugo_sim.jit.backend.arena import COUNTERS, with_arena
from daifugo_sim.jit.backend.inlining import linked
from daifugo_sim.jit.cache import CacheEntry
from daifugo_sim.jit.compiling import collecting_later

_FLAG = "mark."
_UNCACHEABLE = "fleeting"  # the mark of code that is good in this process alone
_ADDRESS = "numba.dynamic.globals"  # as of a large array. Weak linkage keeps it in sight, if used
_NOT_FOR_NUMBA = f"{_ADDRESS}.unit"  # its own cache could not fetch a unit, and must not try
_SHARING = ("Py", "_Py", "numba_gil", "numba_parallel")  # calls that may let an array get away

_IN_USE: list[Any] = []  # dispatchers that keep alive what loaded code has the address of

SEPARATELY_COMPILED: dict[tuple[str, str], Any] = {}
"""Our own units, by the module and the name of their functions."""


class ObjectCode(NamedTuple):
    """Machine code that is loaded. Other units know it by its `symbol`."""

    address: int
    symbol: str
    flags: frozenset[str]


class _Built(NamedTuple):
    code: bytes
    needs: list[str]  # the names of what it calls
    flags: frozenset[str]


def set_usage_flags(builder: Any, flags: Collection[str]) -> None:
    """For a code generator."""
    _leave(builder, {_FLAG + mark for mark in flags})


def _leave(builder: Any, names: set[str]) -> None:
    """A weak variable comes through every linking and optimising."""
    for name in names - builder.module.globals.keys():
        variable = ir.GlobalVariable(builder.module, cgutils.int8_t, name)
        variable.linkage, variable.initializer = "weak_odr", cgutils.int8_t(0)


def address_in(builder: Any, code: ObjectCode) -> Any:
    """For a code generator: the unit's address. Its marks come with it."""
    set_usage_flags(builder, code.flags)
    _leave(builder, {_NOT_FOR_NUMBA})
    kind = ir.FunctionType(ir.VoidType(), [])
    code = cgutils.get_or_insert_function(builder.module, kind, code.symbol)
    return builder.ptrtoint(code, cgutils.intp_t)


def finder_of(code: ObjectCode) -> Any:
    """A function that gives compiled code that address."""
    return intrinsic(lambda _: (types.int64(), lambda _, builder, *__: address_in(builder, code)))


def _close(module: Any, entry: str) -> set[str]:
    """Leave a module one way in, so that the rest may be inlined or dropped. Gives its marks."""
    flags = set()
    for each in (*module.functions, *module.global_variables):
        name = each.name
        if name == entry:
            each.name = machine.ENTRY
        elif machine.ENVIRONMENT in name:
            each.linkage = "available_externally"  # numba's own copy has been filled in
        elif name.startswith(_ADDRESS) and name != _NOT_FOR_NUMBA:
            pass
        elif not (each.is_declaration or name in COUNTERS):
            each.linkage = "internal"
        if name.startswith(_FLAG):
            flags.add(name.removeprefix(_FLAG))
    return flags


def _build(dispatcher: Any, signature: Any) -> _Built:
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature.args]
    module = linked(compiled.library)
    flags = _close(module, compiled.fndesc.llvm_func_name)
    if not any(function.name.startswith(_SHARING) for function in module.functions):
        module = with_arena(module)
    machine.optimise(module)
    if any(each.name.startswith(_ADDRESS) for each in module.global_variables):
        flags.add(_UNCACHEABLE)
    named = (each for each in (*module.functions, *module.global_variables) if each.is_declaration)
    needs = [each.name for each in named if not each.name.startswith("llvm.")]
    numbas = cpu_target.target_context.codegen()._engine
    for name in needs:
        if not llvm.address_of_symbol(name):
            llvm.add_symbol(name, numbas.get_global_value_address(name))
        if name.startswith(".numba") or machine.ENVIRONMENT in name:
            flags.add(_UNCACHEABLE)
    return _Built(machine.emit(module), needs, frozenset(flags))


def _is_loaded(symbol: str) -> bool:
    """Whether LLVM knows a name, once any of our own units that has it has been fetched."""
    if symbol.startswith("unit.") and not llvm.address_of_symbol(symbol):
        for each in list(SEPARATELY_COMPILED.values()):
            if symbol == f"unit.{each.slot.name}":
                return bool(each.address)
    return bool(llvm.address_of_symbol(symbol))


def load_or_compile(
    dispatcher: Any,
    signature: Any,
    slot: CacheEntry | None,
    prepare: Callable[[], None] = lambda: None,
) -> ObjectCode:
    """The code of a function, from its slot on disk if that has it. It is kept there if it can be.

    The dispatcher's pipeline must be `ForInlining`. `prepare` is called before any compiling.
    """
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        kept = slot.read() if slot else None
        built = _Built(*pickle.loads(kept)) if kept else None
        if not (built and all(map(_is_loaded, built.needs))):
            with collecting_later():
                prepare()
                built = _build(dispatcher, signature)
            if slot and _UNCACHEABLE not in built.flags:
                slot.write(pickle.dumps(tuple(built)))
        flags = built.flags if slot else built.flags | {_UNCACHEABLE}
        if _UNCACHEABLE in built.flags:
            _IN_USE.append(dispatcher)
        symbol = uuid.uuid4().hex if slot is None or _UNCACHEABLE in flags else slot.name
        code = ObjectCode(machine.load(built.code), f"unit.{symbol}", flags)
        llvm.add_symbol(code.symbol, code.address)
    return code
