"""A separate function and its callers are compiled in any order."""

import numba
import pytest

from daifugo_sim.jit.compiling import jitable, lowering_of
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED, set_usage_flags
from daifugo_sim.jit.separate import separate_kernel


def read_a_part():
    raise NotImplementedError


@lowering_of(read_a_part, lambda: numba.int64())
def _read_a_part(context, builder, signature, args):
    set_usage_flags(builder, {"a part"})
    return context.get_constant(numba.int64, 7)


@pytest.fixture
def separately(request):
    """Make separate functions of one integer, with names that no other test has."""
    made = []

    def decorate(function):
        function.__name__ = f"{request.node.name}_{len(made)}"
        made.append(separate_kernel(numba.int64)(function))
        return made[-1]

    yield decorate
    for each in made:
        del SEPARATELY_COMPILED[each.key]


def test_a_caller_is_compiled_alone_and_takes_on_its_callees_flags_when_loaded(separately):
    callee = separately(lambda number: number + read_a_part())
    caller = separately(lambda number: 2 * callee(number))
    caller.compile_for_disk()
    assert not callee.is_loaded
    assert "a part" in caller.code.flags
    assert caller(1) == 16


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_callee_is_loaded_before_numba_finishes_a_caller(separately, depth):
    def through(inner):
        return jitable(lambda number: inner(number))

    function = separately(lambda number: number + 1)
    for _ in range(depth):
        function = through(function)
    assert numba.njit(lambda number: function(number))(1) == 2


def test_a_callee_is_loaded_before_a_caller_that_needs_python_is_finished(separately):
    callee = separately(lambda number: number + 1)

    @jitable
    def printing(number):
        print("called")
        return callee(number)

    assert numba.njit(lambda number: printing(number))(1) == 2
