"""Making one decision in Python, when compiled code has raised an exception in it.

Python then gives the answer that compiled code could not, or fails in its own words. Which
decisions go this way depends on nothing but the decision, so the matches stay those of the seed.
"""

import _thread
import ctypes
import operator
import weakref
from collections.abc import Callable
from typing import Any

import llvmlite.binding as binding
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.randomimpl import get_state_ptr
from numba.extending import intrinsic

from daifugo_sim.core.match.calling import USAGE_FLAGS
from daifugo_sim.core.match.memory import SCRATCH, SEEN
from daifugo_sim.jit.addresses import array_at
from daifugo_sim.jit.object_code import set_usage_flags
from daifugo_sim.view.view import View

ANSWERERS = weakref.WeakValueDictionary[int, Any]()
"""By the address of its parameters' values, each player whose `fall_back` is to be asked."""

_SYMBOL = "daifugo.ask_python"


@ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 5, ctypes.POINTER(ctypes.c_int64))
def _ask_python(values: int, seen: int, scratch: int, moves: int, count: int, answer: Any) -> None:
    """The callback by which compiled code has Python make a decision.

    All the arguments but `count` are addresses. It writes the move to `answer`, and leaves that
    alone if Python has none.
    """
    try:
        if player := ANSWERERS.get(values):
            view = View(ctypes.string_at(seen, SEEN.itemsize), array_at(scratch, SCRATCH, 1)[0])
            move = player.fall_back(view, array_at(moves, np.int64, count).copy())
            if not isinstance(move, bool) and 0 <= operator.index(move) < 2**63:
                answer[0] = move
    except KeyboardInterrupt:
        _thread.interrupt_main()
    except BaseException:  # it cannot cross compiled code. The report of the failure meets it again
        pass


binding.add_symbol(_SYMBOL, ctypes.cast(_ask_python, ctypes.c_void_p).value)


def attempt_of(decide: Any, uses_memory: bool, draws: bool, reads_all: Callable[[], bool]) -> Any:
    """A function for compiled code that calls `decide(view, moves, values)`, and else Python.

    First it saves all that the decision may change, so that Python starts where it did.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = decide.overloads[signature.args]
        context.add_linking_libs([compiled.library])
        set_usage_flags(builder, USAGE_FLAGS.values() if reads_all() else ())
        seen, scratch = cgutils.unpack_tuple(builder, args[0], 2)

        # Save the scratch, without its memory if that is unused, and any generators drawn from.
        size = SCRATCH.itemsize if uses_memory else SCRATCH.fields["memory"][1]  # type: ignore[index]
        places = [builder.bitcast(scratch, ir.ArrayType(cgutils.intp_t, size // 8).as_pointer())]
        places += [get_state_ptr(context, builder, name) for name in ("py", "np") * draws]
        copies = [cgutils.alloca_once(builder, place.type.pointee) for place in places]
        _copy(context, builder, places, copies)

        status, move = context.call_internal_no_propagate(builder, compiled.fndesc, signature, args)
        no_answer = move.type(-1)
        result = cgutils.alloca_once_value(builder, move)
        # On an error, restore those and ask Python. If it has no answer, pass the error on.
        with cgutils.if_unlikely(builder, status.is_error):
            answer = cgutils.alloca_once_value(builder, no_answer)
            with builder.if_then(status.is_user_exc):  # and not Python's own, such as a Ctrl-C
                _copy(context, builder, copies, places)
                moves = context.make_array(signature.args[1])(context, builder, args[1])
                words = [builder.ptrtoint(each, move.type) for each in (seen, scratch, moves.data)]
                words = [args[2], *words, moves.nitems, answer]
                kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
                builder.call(cgutils.get_or_insert_function(builder.module, kind, _SYMBOL), words)
            with builder.if_then(builder.icmp_signed("==", builder.load(answer), no_answer)):
                context.call_conv.return_status_propagate(builder, status)
            builder.store(builder.load(answer), result)
        return builder.load(result)

    @intrinsic
    def attempt(typing_context: Any, view: Any, moves: Any, values: Any) -> Any:
        return types.int64(view, moves, values), emit

    return attempt


def _copy(context: Any, builder: Any, sources: list[Any], targets: list[Any]) -> None:
    """For a code generator: copy what each source points at to its target."""
    for source, target in zip(sources, targets, strict=True):
        size = cgutils.intp_t(context.get_abi_sizeof(source.type.pointee))
        cgutils.raw_memcpy(builder, target, source, size, 1)
