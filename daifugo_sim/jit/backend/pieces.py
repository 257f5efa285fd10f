"""The allocator that `arena` links in, as LLVM's text.

It cuts *pieces* one after another from a *block*, and takes from the heap only one that no longer
fits. No other thread can see a piece, so its reference count is a plain sum.

Most calls need little room, so dropping a piece does no more than lower its count. Once the first
part of the block is used up, each cut begins by taking back the newest pieces that were dropped.
"""

BYTES = 32 * 1024
BLOCK = f"[{BYTES // 8} x i64]"
"""Its first word counts the bytes that are left. They lie below the newest piece."""

_FIRST_PART = 4 * 1024

# A piece's header takes 64 bytes, and its data follows. numba's code reads `count` and `data`.
_FIELDS = (
    "count",  # of references
    "place",  # one of the two below. In a header that numba made, it is a function's address or 0
    "destructor",  # the function that drops a list's items, or null
    "data",  # its address. A list that has outgrown its piece has its data in another
    "room",  # the bytes that follow the header
    "block",  # the one from which a list takes more room
)
_ON_THE_STACK, _ON_THE_HEAP = 1, 2

# This is added to the count of a piece that leaves nothing to clear up, so that it never reaches 0.
# It is also the count of every piece on the stack that has been dropped.
_NO_HOLDERS = 2**62


def _field(name: str, piece: str = "%piece") -> str:
    """LLVM's code for the address of a field."""
    return f"getelementptr inbounds i64, ptr {piece}, i64 {_FIELDS.index(name)}"


ALLOCATORS = f"""
@block = internal global {BLOCK} zeroinitializer
declare noalias ptr @cut(ptr, i64, ptr)

define ptr @new_array(i64 %size, i32 %alignment) alwaysinline {{
    %piece = call ptr @new_list(i64 %size, ptr null)
    ret ptr %piece
}}

; The data's address is stored here, where LLVM can see it. That also tells LLVM that other code can
; reach the piece, as a later cut does.
define ptr @new_list(i64 %size, ptr %destructor) alwaysinline {{
    %piece = call ptr @cut(ptr @block, i64 %size, ptr %destructor)
    %has_failed = icmp eq ptr %piece, null
    br i1 %has_failed, label %done, label %fill
fill:
    %data.at = {_field("data")}
    %data = getelementptr inbounds i8, ptr %piece, i64 64
    store ptr %data, ptr %data.at
    br label %done
done:
    ret ptr %piece
}}
"""
"""What is inlined in the place of numba's allocators. `@block` has no room."""

_CUTTING = f"""
declare ptr @NRT_Allocate(i64)

define noalias ptr @cut(ptr %block, i64 %size, ptr %destructor) noinline nounwind {{
start:
    %padded = add i64 %size, 31
    %room = and i64 %padded, -32
    %needed = add i64 %room, 64
    %left = call i64 @bytes_left(ptr %block)
    %fits = icmp ult i64 %needed, %left
    br i1 %fits, label %stack, label %heap
stack:
    %offset = sub i64 %left, %needed
    store i64 %offset, ptr %block
    %near = getelementptr inbounds i8, ptr %block, i64 %offset
    %is_plain = icmp eq ptr %destructor, null
    %one = select i1 %is_plain, i64 {_NO_HOLDERS + 1}, i64 1
    br label %fill
heap:
    %far = call ptr @NRT_Allocate(i64 %needed)
    %has_failed = icmp eq ptr %far, null
    br i1 %has_failed, label %fail, label %fill
fail:
    ret ptr null
fill:
    %piece = phi ptr [%near, %stack], [%far, %heap]
    %count = phi i64 [%one, %stack], [1, %heap]
    %place = phi i64 [{_ON_THE_STACK}, %stack], [{_ON_THE_HEAP}, %heap]
    %place.at = {_field("place")}
    %destructor.at = {_field("destructor")}
    %room.at = {_field("room")}
    %block.at = {_field("block")}
    store i64 %count, ptr %piece
    store i64 %place, ptr %place.at
    store ptr %destructor, ptr %destructor.at
    store i64 %room, ptr %room.at
    store ptr %block, ptr %block.at
    ret ptr %piece
}}

define internal i64 @bytes_left(ptr %block) alwaysinline {{
start:
    %before = load i64, ptr %block
    %is_early = icmp ugt i64 %before, {BYTES - _FIRST_PART}
    %has_no_room = icmp eq i64 %before, 0
    %is_settled = or i1 %is_early, %has_no_room
    br i1 %is_settled, label %settled, label %look
settled:
    ret i64 %before
look:
    %left = phi i64 [%before, %start], [%more, %take_back]
    %piece = getelementptr i8, ptr %block, i64 %left
    %count = load i64, ptr %piece
    %is_dropped = icmp eq i64 %count, {_NO_HOLDERS}
    br i1 %is_dropped, label %take_back, label %done
take_back:
    %room.at = {_field("room")}
    %room = load i64, ptr %room.at
    %taken = add i64 %room, 64
    %more = add i64 %left, %taken
    store i64 %more, ptr %block
    %is_empty = icmp eq i64 %more, {BYTES}
    br i1 %is_empty, label %empty, label %look
empty:
    ret i64 {BYTES}
done:
    ret i64 %left
}}
"""

_GROWING = f"""
declare ptr @NRT_MemInfo_varsize_realloc(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; A list's header must stay where it is, so its data moves to another piece.
define ptr @resize(ptr %piece, i64 %size) noinline nounwind {{
    %is_ours = call i1 @is_ours(ptr %piece)
    br i1 %is_ours, label %measure, label %numbas
numbas:
    %result = call ptr @NRT_MemInfo_varsize_realloc(ptr %piece, i64 %size)
    ret ptr %result
measure:
    %data.at = {_field("data")}
    %data = load ptr, ptr %data.at
    %holder = getelementptr i8, ptr %data, i64 -64
    %room.at = {_field("room", "%holder")}
    %room = load i64, ptr %room.at
    %fits = icmp ule i64 %size, %room
    br i1 %fits, label %stay, label %cut
stay:
    ret ptr %data
cut:
    %block.at = {_field("block")}
    %block = load ptr, ptr %block.at
    %larger = call ptr @cut(ptr %block, i64 %size, ptr null)
    %has_failed = icmp eq ptr %larger, null
    br i1 %has_failed, label %fail, label %move
fail:
    ret ptr null
move:
    %moved = getelementptr i8, ptr %larger, i64 64
    call void @llvm.memcpy.p0.p0.i64(ptr %moved, ptr %data, i64 %room, i1 false)
    call void @drop_data(ptr %piece)
    store ptr %moved, ptr %data.at
    %count = load i64, ptr %piece
    %holders = and i64 %count, {_NO_HOLDERS - 1}
    store i64 %holders, ptr %piece
    ret ptr %moved
}}

define internal i1 @is_ours(ptr %piece) alwaysinline {{
    %place.at = {_field("place")}
    %place = load i64, ptr %place.at
    %is_on_stack = icmp eq i64 %place, {_ON_THE_STACK}
    %is_on_heap = icmp eq i64 %place, {_ON_THE_HEAP}
    %either = or i1 %is_on_stack, %is_on_heap
    ret i1 %either
}}
"""

_DROPPING = f"""
declare void @NRT_MemInfo_call_dtor(ptr)
declare void @NRT_Free(ptr)

define internal void @release(ptr %piece) noinline nounwind {{
    %is_ours = call i1 @is_ours(ptr %piece)
    br i1 %is_ours, label %look, label %numbas
numbas:
    call void @NRT_MemInfo_call_dtor(ptr %piece)
    ret void
look:
    %destructor.at = {_field("destructor")}
    %destructor = load ptr, ptr %destructor.at
    %is_plain = icmp eq ptr %destructor, null
    br i1 %is_plain, label %emptied, label %drop_items
drop_items:
    %data.at = {_field("data")}
    %data = load ptr, ptr %data.at
    call void %destructor(ptr %data)
    br label %emptied
emptied:
    call void @drop_data(ptr %piece)
    call void @give_back(ptr %piece)
    ret void
}}

define internal void @drop_data(ptr %piece) alwaysinline {{
    %data.at = {_field("data")}
    %data = load ptr, ptr %data.at
    %holder = getelementptr i8, ptr %data, i64 -64
    %is_own = icmp eq ptr %holder, %piece
    br i1 %is_own, label %done, label %other
other:
    call void @give_back(ptr %holder)
    br label %done
done:
    ret void
}}

define internal void @give_back(ptr %piece) alwaysinline {{
    %place.at = {_field("place")}
    %place = load i64, ptr %place.at
    %is_on_stack = icmp eq i64 %place, {_ON_THE_STACK}
    br i1 %is_on_stack, label %stack, label %heap
stack:
    store i64 {_NO_HOLDERS}, ptr %piece
    ret void
heap:
    call void @NRT_Free(ptr %piece)
    ret void
}}
"""

# Knowing that a count is never 0, LLVM can cancel a rise against a fall.
_COUNTING = f"""
!0 = !{{i64 1, i64 {2**63 - 1}}}

define void @NRT_incref(ptr %piece) alwaysinline {{
    %is_none = icmp eq ptr %piece, null
    br i1 %is_none, label %done, label %count
count:
    %before = load i64, ptr %piece, !range !0
    %after = add nuw nsw i64 %before, 1
    store i64 %after, ptr %piece
    br label %done
done:
    ret void
}}

define void @NRT_decref(ptr %piece) alwaysinline {{
    %is_none = icmp eq ptr %piece, null
    br i1 %is_none, label %done, label %count
count:
    %before = load i64, ptr %piece, !range !0
    %after = sub nuw nsw i64 %before, 1
    store i64 %after, ptr %piece
    %is_last = icmp eq i64 %after, 0
    br i1 %is_last, label %free, label %done
free:
    call void @release(ptr %piece)
    br label %done
done:
    ret void
}}
"""

RUNTIME = _CUTTING + _GROWING + _DROPPING + _COUNTING
"""All the rest. Its `NRT_incref` and `NRT_decref` take the place of numba's."""
