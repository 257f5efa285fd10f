"""Small arrays and short lists on the stack.

An entry returns an integer, so no array or list outlives the call. They are cut from a block in
its frame, by the allocator in `pieces`.

numba's own functions, such as `np.zeros`, are compiled once for all their callers. So the change is
made in the linked code, by giving their calls other functions to reach. docs/performance.md
has what that gains, and tests/jit/test_arena.py fails if numba no longer allocates as expected.
"""

import re
from typing import Any

import llvmlite.binding as llvm

from daifugo_sim.jit.backend import pieces
from daifugo_sim.jit.backend.machine import ENTRY, optimise

COUNTERS = "NRT_incref", "NRT_decref"
"""These must keep numba's weak linkage until they are replaced."""

_FOR_ARRAYS = {"NRT_MemInfo_alloc_aligned": "new_array"}
_FOR_LISTS = {"NRT_MemInfo_new_varsize_dtor": "new_list", "NRT_MemInfo_varsize_realloc": "resize"}

# numba's own sets are made as its lists are, and then need a header that is numba's for these.
_OF_SETS = {"NRT_MemInfo_varsize_alloc", "NRT_MemInfo_varsize_free"}

_DEFINITION = r"(?ms)^define [^\n]*? @({})\([^\n]*\n(?:\S[^\n]*\n)?(.*?^}})"  # its name and body
# llvmlite 0.45 puts an attribute on the return value, where LLVM's parser refuses it.
_MISPLACED = re.compile(r"(?m)^(define [^@\n]*)alwaysinline ")
_DESTRUCTOR = r'\.dtor\.list\.[\w.]+|"\.dtor\.list\.[^"]+"'


def _with_block(entry: re.Match[str]) -> str:
    """The entry's definition, with a block of its own in the place of the one with no room."""
    start = f"%block = alloca {pieces.BLOCK}, align 32\n"
    start += f"store i64 {pieces.BYTES}, ptr %block\n"
    body = re.sub(r"@block\b", "%block", entry[2])
    body = body.replace(" tail call ", " call ")  # `tail` says that it cannot touch this frame
    return entry[0].removesuffix(entry[2]) + start + body


def _without_idle_destructors(text: str) -> str:
    """LLVM code in which a list of plain numbers is made with no function to drop its items."""
    for name, body in re.findall(_DEFINITION.format(_DESTRUCTOR), text):
        if "call " not in body:
            text = re.sub(rf"ptr (nonnull )?@{re.escape(name)}\)", "ptr null)", text)
    return text


def _allocating_from_the_block(module: Any, replacements: dict[str, str]) -> Any:
    for numbas, ours in replacements.items():
        module.get_function(numbas).name = ours
    for name, body in re.findall(_DEFINITION.format(r"[\w.]+"), str(module)):
        function = module.get_function(name)
        allocates = "@new_array(" in body or "@new_list(" in body
        if allocates and b"noinline" not in b"".join(function.attributes):
            function.add_function_attribute("alwaysinline")
    module.link_in(llvm.parse_assembly(pieces.ALLOCATORS))
    optimise(module, 1)
    text = _without_idle_destructors(_MISPLACED.sub(r"\1", str(module)))
    return llvm.parse_assembly(re.sub(_DEFINITION.format(ENTRY), _with_block, text))


def with_arena(module: Any) -> Any:
    """An LLVM module with its small arrays and lists on the stack. It must hand none to Python."""
    names = {function.name for function in module.functions}
    wanted = _FOR_ARRAYS if _OF_SETS & names else _FOR_ARRAYS | _FOR_LISTS
    if replacements := {name: ours for name, ours in wanted.items() if name in names}:
        module = _allocating_from_the_block(module, replacements)
    module.link_in(llvm.parse_assembly(pieces.RUNTIME))
    for function in module.functions:
        if not function.is_declaration and function.name != ENTRY:
            function.linkage = "internal"
    return module
