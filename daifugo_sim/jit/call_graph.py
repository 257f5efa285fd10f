"""What one of our functions calls, as told from its bytecode, before anything is compiled.

This only plans the sharing of work. A call that it misses is compiled all the same.
"""

import dis
import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

from daifugo_sim.jit.compiling import JITABLE
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED
from daifugo_sim.jit.separate import SeparatelyCompiled


class _Reach(NamedTuple):
    inlined: list[Callable[..., Any]]  # the function itself, and all that is compiled into it
    separate: list[SeparatelyCompiled]  # what any of those calls by address


def _named_by(function: Callable[..., Any]) -> Iterator[Any]:
    """The globals that a function loads, and the members that it loads of any module among them."""
    value = None
    for step in dis.get_instructions(function):
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(step.argval)
        else:
            value = None
        if callable(value):
            yield value


def _as_separate(value: Any) -> SeparatelyCompiled | None:
    if inspect.isfunction(value):
        return SEPARATELY_COMPILED.get((value.__module__, value.__name__))
    return value if isinstance(value, SeparatelyCompiled) else None


@functools.cache
def _reach(function: Callable[..., Any]) -> _Reach:
    inlined, separate = [function], []
    for caller in inlined:  # it grows as we go
        for value in _named_by(caller):
            if callee := _as_separate(value):
                separate.append(callee)
            elif inspect.isfunction(value) and value in JITABLE:
                inlined += {inspect.unwrap(value)}.difference(inlined)
    return _Reach(inlined, separate)


def separate_callees(function: Callable[..., Any]) -> list[SeparatelyCompiled]:
    """The separately compiled functions that a function of ours calls, but not their callees."""
    return _reach(function).separate


def separate_parts(function: Callable[..., Any]) -> list[SeparatelyCompiled]:
    """The separately compiled functions that code needs in order to call a function of ours."""
    itself = _as_separate(function)
    return [itself] if itself else separate_callees(function)


def _size(functions: Iterable[Callable[..., Any]]) -> int:
    """Their bytes of bytecode, which tell about how long they take to compile."""
    return sum(len(each.__code__.co_code) for each in functions)


def in_jobs(functions: Iterable[SeparatelyCompiled]) -> list[list[SeparatelyCompiled]]:
    """These functions in groups that are each best compiled by one process, the largest first.

    A process compiles an inlined function once. So one that is mostly made of the same functions
    as a larger one joins that.
    """
    inlined = {each: set(_reach(each.function).inlined) for each in functions}
    jobs: list[list[SeparatelyCompiled]] = []
    for each in sorted(inlined, key=lambda each: _size(inlined[each]), reverse=True):
        most = 0.75 * _size(inlined[each])
        alike = [job for job in jobs if _size(inlined[each] & inlined[job[0]]) > most]
        if alike:
            alike[0].append(each)
        else:
            jobs.append([each])
    return jobs
