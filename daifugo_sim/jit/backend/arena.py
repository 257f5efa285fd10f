"""Small arrays on the stack.

An entry returns an integer, so no array outlives the call. They are cut one after another from a
block in its frame, and only one that no longer fits comes from the heap. Room comes back once all
that was cut after it has been dropped too. No other thread can see them, so their reference counts
are plain sums.

numba's own functions, such as `np.zeros`, are compiled once for all their callers. So the change is
made in the linked code, by giving their calls other functions to reach. docs/performance.md
has what that gains, and tests/jit/test_arena.py fails if numba no longer allocates as expected.
"""

import re
from typing import Any

import llvmlite.binding as llvm

from daifugo_sim.jit.backend.machine import ENTRY, optimise

BYTES = 32 * 1024
COUNTERS = "NRT_incref", "NRT_decref"
"""These must keep numba's weak linkage until they are replaced."""

_ALLOCATE = "NRT_MemInfo_alloc_aligned"
_DEFINITION = r"(?ms)^define [^\n]*? @({})\([^\n]*\n(?:\S[^\n]*\n)?(.*?^}})"  # its name and body
_BLOCK = f"[{BYTES // 8} x i64]"  # its first word counts the bytes that are left

_ON_THE_STACK = 2**62  # added to a count of references

# An array's data lies 64 bytes after its header: the count of references, the block while the array
# lives, the bytes that were left before it, and at word 3 that place.
# The block of this name is full. Only in the entry itself is it replaced by one with room.
_ALLOCATOR = f"""
@block = internal global {_BLOCK} zeroinitializer
declare i8* @NRT_MemInfo_alloc(i64)

define i8* @allocate(i64 %size, i32 %alignment) alwaysinline {{
    %header = call noalias i8* @cut({_BLOCK}* @block, i64 %size)
    %failed = icmp eq i8* %header, null
    br i1 %failed, label %done, label %fill
fill:
    %words = bitcast i8* %header to i8**
    %place = getelementptr i8*, i8** %words, i64 3
    %data = getelementptr inbounds i8, i8* %header, i64 64
    store i8* %data, i8** %place
    br label %done
done:
    ret i8* %header
}}

define noalias i8* @cut({_BLOCK}* %block, i64 %size) noinline nounwind {{
    %counter = bitcast {_BLOCK}* %block to i64*
    %left = load i64, i64* %counter
    %padded = add i64 %size, 95
    %needed = and i64 %padded, -32
    %fits = icmp ult i64 %needed, %left
    br i1 %fits, label %stack, label %heap
stack:
    %start = sub i64 %left, %needed
    store i64 %start, i64* %counter
    %bytes = bitcast i64* %counter to i8*
    %header = getelementptr i8, i8* %bytes, i64 %start
    %references = bitcast i8* %header to i64*
    %owner = getelementptr i64, i64* %references, i64 1
    %earlier = getelementptr i64, i64* %references, i64 2
    %address = ptrtoint i64* %counter to i64
    store i64 {_ON_THE_STACK + 1}, i64* %references
    store i64 %address, i64* %owner
    store i64 %left, i64* %earlier
    ret i8* %header
heap:
    %larger = add i64 %size, 64
    %other = call i8* @NRT_MemInfo_alloc(i64 %larger)
    ret i8* %other
}}
"""

_COUNTERS = f"""
declare void @NRT_MemInfo_call_dtor(i8*)

define internal void @release(i8* %header, i64 %references) noinline nounwind {{
    %is_on_heap = icmp eq i64 %references, 1
    br i1 %is_on_heap, label %heap, label %stack
heap:
    call void @NRT_MemInfo_call_dtor(i8* %header)
    ret void
stack:
    %words = bitcast i8* %header to i64*
    %owner = getelementptr i64, i64* %words, i64 1
    %block = load i64, i64* %owner
    %counter = inttoptr i64 %block to i64*
    store i64 0, i64* %owner
    br label %next
next:
    %left = load i64, i64* %counter
    %is_empty = icmp eq i64 %left, {BYTES}
    br i1 %is_empty, label %done, label %look
look:
    %start = add i64 %block, %left
    %last = inttoptr i64 %start to i64*
    %its_owner = getelementptr i64, i64* %last, i64 1
    %its_block = load i64, i64* %its_owner
    %is_dropped = icmp eq i64 %its_block, 0
    br i1 %is_dropped, label %take_back, label %done
take_back:
    %earlier = getelementptr i64, i64* %last, i64 2
    %more = load i64, i64* %earlier
    store i64 %more, i64* %counter
    br label %next
done:
    ret void
}}

define internal i64 @count(i8* %header, i64 %change) alwaysinline {{
    %is_none = icmp eq i8* %header, null
    br i1 %is_none, label %none, label %add
none:
    ret i64 0
add:
    %references = bitcast i8* %header to i64*
    %before = load i64, i64* %references
    %after = add i64 %before, %change
    store i64 %after, i64* %references
    ret i64 %before
}}

define void @NRT_incref(i8* %header) alwaysinline {{
    call i64 @count(i8* %header, i64 1)
    ret void
}}

define void @NRT_decref(i8* %header) alwaysinline {{
    %before = call i64 @count(i8* %header, i64 -1)
    %holders = and i64 %before, {_ON_THE_STACK - 1}
    %is_last = icmp eq i64 %holders, 1
    br i1 %is_last, label %free, label %done
free:
    call void @release(i8* %header, i64 %before)
    br label %done
done:
    ret void
}}
"""


def _with_block(entry: re.Match[str]) -> str:
    start = f"%block = alloca {_BLOCK}, align 32\n"
    start += f"%block.left = bitcast {_BLOCK}* %block to i64*\n"
    start += f"store i64 {BYTES}, i64* %block.left\n"
    return entry[0].removesuffix(entry[2]) + start + re.sub(r"@block\b", "%block", entry[2])


def _allocating_from_the_block(module: Any) -> Any:
    module.get_function(_ALLOCATE).name = "allocate"
    for name, body in re.findall(_DEFINITION.format(r"[\w.]+"), str(module)):
        if "@allocate(" in body and b"noinline" not in b"".join(
            module.get_function(name).attributes
        ):
            module.get_function(name).add_function_attribute("alwaysinline")
    module.link_in(llvm.parse_assembly(_ALLOCATOR))
    optimise(module, 1)
    module = llvm.parse_assembly(re.sub(_DEFINITION.format(ENTRY), _with_block, str(module)))
    for name in ("allocate", "cut"):
        module.get_function(name).linkage = "internal"
    return module


def with_arena(module: Any) -> Any:
    """An LLVM module with its small arrays moved to the stack. It must not hand any to Python."""
    if _ALLOCATE in {function.name for function in module.functions}:
        module = _allocating_from_the_block(module)
    module.link_in(llvm.parse_assembly(_COUNTERS))
    for name in COUNTERS:
        module.get_function(name).linkage = "internal"
    return module
