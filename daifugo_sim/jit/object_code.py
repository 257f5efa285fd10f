"""Object code: a function that is compiled separately, kept on disk, and called by address.

Code may set a *usage flag*, which follows it into whatever it is inlined in. So a caller can ask a
piece of object code which of its arguments' parts it reads, and fill in only those.

Code calls one of our separate functions by its symbol, and takes on its flags only when both are
loaded. So each can be compiled without the other, in any order and by any process.
"""

import pickle
import re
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

_FLAG = "flag."
_UNCACHEABLE = "uncacheable"  # the flag of code that is good in this process alone
_ADDRESS = "numba.dynamic.globals"  # as of a large array. Weak linkage keeps it in sight, if used
_NOT_FOR_NUMBA = f"{_ADDRESS}.ours"  # its own cache could not fetch our object code

# Calls that may let an array get away. Python's fatal error, as after a failure of BLAS, cannot.
_SHARING = re.compile("_?Py(?!_FatalError)|numba_parallel")

_IN_USE: list[Any] = []  # dispatchers that keep alive what loaded code has the address of

SEPARATELY_COMPILED: dict[tuple[str, str], Any] = {}
"""Our own separately compiled functions, by the module and name."""


class ObjectCode(NamedTuple):
    """Machine code that is loaded. Other code knows it by its `symbol`."""

    address: int
    symbol: str
    flags: frozenset[str]


class _Built(NamedTuple):
    code: bytes
    callees: list[str]  # the symbols of our separate functions that it calls
    needs: list[str]  # the names of all else that it calls
    flags: frozenset[str]


def set_usage_flags(builder: Any, flags: Collection[str]) -> None:
    """For a code generator: set these flags in the code that is being made."""
    _leave(builder, {_FLAG + flag for flag in flags})


def _leave(builder: Any, names: set[str]) -> None:
    """Add weak variables of these names, since those come through every linking and optimising."""
    for name in names - builder.module.globals.keys():
        variable = ir.GlobalVariable(builder.module, cgutils.int8_t, name)
        variable.linkage, variable.initializer = "weak_odr", cgutils.int8_t(0)


def address_in(builder: Any, symbol: str) -> Any:
    """For a code generator: the address of the object code that has this symbol."""
    _leave(builder, {_NOT_FOR_NUMBA})
    kind = ir.FunctionType(ir.VoidType(), [])
    code = cgutils.get_or_insert_function(builder.module, kind, symbol)
    return builder.ptrtoint(code, cgutils.intp_t)


def finder_of(code: ObjectCode) -> Any:
    """A function that gives compiled code the address of some object code, and its flags."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        set_usage_flags(builder, code.flags)
        return address_in(builder, code.symbol)

    return intrinsic(lambda _: (types.int64(), emit))


def _separate_among(names: Collection[str]) -> list[Any]:
    """Our separately compiled functions whose symbols are among these names."""
    stems = {name.rpartition("-")[0] for name in names}  # a whole symbol takes some hashing
    likely = [
        each for key, each in SEPARATELY_COMPILED.copy().items() if f"object.{key[1]}" in stems
    ]
    return [each for each in likely if each.symbol in names]


def _close(module: Any, entry: str) -> set[str]:
    """Leave a module one way in, so that the rest may be inlined or dropped. Gives its flags."""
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
    callees = [each.symbol for each in _separate_among({each.name for each in module.functions})]
    if not any(_SHARING.match(function.name) for function in module.functions):
        module = with_arena(module)
    machine.optimise(module)
    if any(each.name.startswith(_ADDRESS) for each in module.global_variables):
        flags.add(_UNCACHEABLE)
    named = (each for each in (*module.functions, *module.global_variables) if each.is_declaration)
    needs = [each.name for each in named if not each.name.startswith("llvm.")]
    needs = [name for name in needs if name not in callees]
    numbas = cpu_target.target_context.codegen()._engine
    for name in needs:
        if not llvm.address_of_symbol(name):
            llvm.add_symbol(name, numbas.get_global_value_address(name))
        if name.startswith(".numba") or machine.ENVIRONMENT in name:
            flags.add(_UNCACHEABLE)
    return _Built(machine.emit(module), callees, needs, frozenset(flags))


def _can_load(built: _Built) -> bool:
    """Whether this process has all that some code from the disk calls."""
    has_callees = len(_separate_among(built.callees)) == len(built.callees)
    return has_callees and all(map(llvm.address_of_symbol, built.needs))


def compile_and_keep(
    dispatcher: Any,
    signature: Any,
    cache_entry: CacheEntry | None,
    prepare: Callable[[], None] = lambda: None,
) -> _Built:
    """Compile a function, and fill its cache entry if the code is good in other processes.

    The dispatcher's pipeline must be `ForInlining`. `prepare` is called before any compiling.
    """
    with global_compiler_lock, collecting_later():
        prepare()
        built = _build(dispatcher, signature)
    if cache_entry and _UNCACHEABLE not in built.flags:
        cache_entry.write(pickle.dumps(tuple(built)))
    return built


def load_or_compile(
    dispatcher: Any,
    signature: Any,
    cache_entry: CacheEntry | None,
    prepare: Callable[[], None] = lambda: None,
) -> ObjectCode:
    """The code of a function, from its cache entry if that is filled, or else compiled for it."""
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        kept = cache_entry.read() if cache_entry else None
        built = _Built(*pickle.loads(kept)) if kept else None
        if not (built and _can_load(built)):
            built = compile_and_keep(dispatcher, signature, cache_entry, prepare)
        flags = built.flags if cache_entry else built.flags | {_UNCACHEABLE}
        for callee in _separate_among(built.callees):
            flags |= callee.code.flags - {_UNCACHEABLE}  # its symbol is the same in any process
        if _UNCACHEABLE in built.flags:
            _IN_USE.append(dispatcher)
        symbol = (
            uuid.uuid4().hex if cache_entry is None or _UNCACHEABLE in flags else cache_entry.name
        )
        code = ObjectCode(machine.load(built.code), f"object.{symbol}", flags)
        llvm.add_symbol(code.symbol, code.address)
    return code
