"""Our own functions take a short way through numba, and mean what they would by the long one."""

import operator

import numba
import numpy as np
import pytest
from numba.core import event

from daifugo_sim.jit.backend import inlining, operators
from daifugo_sim.jit.compiling import LINKED, jitable, kernel


@jitable
def checked(number):
    if number < 0:
        raise ValueError("less than nothing", number)
    return number


@jitable
def halved_if_even(number):
    return None if number & 1 else number >> 1


def passes_for(function, *arguments):
    with event.install_recorder("numba:run_pass") as recorder:
        result = kernel(function)(*arguments)
    names = {each.data["name"] for _, each in recorder.buffer}
    return result, {name.split()[0] for name in names if function.__qualname__ in name}


def plain(number):
    return checked(number) ** 2 + (halved_if_even(number) is None)


def with_a_comprehension(number):
    return sum([each for each in range(number)])  # noqa: C416


def with_an_inner_function(number):
    def twice():
        return 2 * number

    return twice()


def with_a_handler(number):
    try:
        return checked(-number)
    except Exception:
        return 7


@pytest.mark.parametrize(
    "function", [plain, with_a_comprehension, with_an_inner_function, with_a_handler]
)
def test_only_a_plain_function_goes_without_passes(function):
    result, passes = passes_for(function, 5)
    assert result == function(5)
    assert ("inline_closure_likes" not in passes) == (function is plain)


def test_an_exception_travels_up_through_brief_calls():
    middle = jitable(lambda number: checked(number) + 1)
    with pytest.raises(ValueError, match="less than nothing', -3"):
        kernel(lambda number: middle(number) + 1)(-3)


def test_a_field_can_be_named_by_another_function():
    name = jitable(lambda: "second")
    records = np.array([(1, 2)], [("first", np.int64), ("second", np.int64)])
    assert kernel(lambda records: records[0][name()])(records) == 2


def llvm_for(function, *kinds):
    """What LLVM is handed for a function, before it has dropped anything."""
    texts, tidy = [], inlining.tidy
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inlining, "tidy", lambda text: texts.append(text) or tidy(text))
        numba.njit(**LINKED)(function).compile(kinds)
    return texts[-1]


def test_arithmetic_on_arrays_is_still_fused():
    array = numba.float64[::1]
    one, three = (llvm_for(each, array) for each in (lambda a: a + a, lambda a: a + a * a - a))
    assert three.count("_call_allocator") == one.count("_call_allocator") > 0


def test_a_call_is_checked_by_one_comparison():
    assert llvm_for(lambda number: checked(number), numba.int64).count(" icmp ") == 1


def test_only_what_holds_an_array_is_searched_for_references():
    def second(pair):
        again = pair
        return again[1]

    numbers = numba.types.Tuple((numba.int32, numba.int64))
    assert llvm_for(second, numbers).count("extractvalue") == 1
    assert "NRT_incref" in llvm_for(second, numba.types.Tuple((numba.int64[::1], numba.int64)))


def test_an_operator_is_typed_once_for_the_same_operands(monkeypatch):
    llvm_for(lambda a, b: a ^ b, numba.int64, numba.int32)
    asked, resolve = [], numba.types.Function.get_call_type

    def spy(function, *others):
        asked.append(function.typing_key)
        return resolve(function, *others)

    monkeypatch.setattr(numba.types.Function, "get_call_type", spy)
    llvm_for(lambda a, b: a ^ b, numba.int64, numba.int32)
    assert operator.xor not in asked
    operators.signature_of.cache_clear()
    llvm_for(lambda a, b: a ^ b, numba.int64, numba.int32)
    assert operator.xor in asked


def test_a_record_is_copied_whole():
    inner = np.dtype([("words", np.int64, 100)], align=True)

    def copy(target, source):
        target.inner = source

    kinds = [numba.from_dtype(each) for each in (np.dtype([("inner", inner)], align=True), inner)]
    assert "@llvm.mem" in str(inlining.tidy(llvm_for(copy, *kinds)))
