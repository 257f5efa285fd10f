"""Inlining a function that has its source. A generator is inlined where it is looped over."""

import contextlib
import dataclasses
import inspect
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from daifugo_sim.players.compile import library, source
from daifugo_sim.players.compile.reasons import RECURSION
from daifugo_sim.players.compile.translate.flow import Label
from daifugo_sim.players.compile.translate.operations import Operations
from daifugo_sim.players.compile.values import (
    Consumer,
    Local,
    Symbolic,
    Value,
    Variable,
    is_immutable,
)

_DEEPEST = 6  # calls of one function within each other, each with other constants

Handler = tuple[Any, Label]
"""The exceptions that an `except` clause takes, and where it starts."""


@dataclasses.dataclass(eq=False)
class Scope:
    """One inlined call, or one comprehension. `function` has its globals and its outer cells."""

    function: FunctionType
    path: int  # the calls that led to it
    outer: "Scope | None" = None
    callers: tuple[Any, ...] = ()
    locals: dict[str, Local] = dataclasses.field(default_factory=dict)
    loops: list[tuple[Label, Label]] = dataclasses.field(default_factory=list)  # continue, break
    on_return: Consumer | None = None
    on_yield: Consumer | None = None
    is_captured: bool = False  # by something that may outlive the call


@dataclasses.dataclass(eq=False)
class Closure(Symbolic):
    """A function with its syntax. An inner one has the scope in which it was made."""

    node: source.FunctionNode
    signature: inspect.Signature
    function: FunctionType
    outer: Scope | None = None


class Inlining(Operations):
    """The translator's layer for inlining functions and generators.

    `scope` is that of the code being read, and `handlers` are the `except` clauses around it.
    """

    scope: Scope
    handlers: tuple[Handler, ...] = ()

    def run_body(self, function: source.FunctionNode) -> None:
        """Translate a function's body in the present scope."""
        raise NotImplementedError

    @contextlib.contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        """Work in another scope for a while."""
        before = self.scope, self.place, self.site, self.handlers
        self.scope = scope
        yield
        self.scope, self.place, self.site, self.handlers = before

    def resuming(self, consume: Consumer) -> Consumer:
        """A consumer that comes back to this scope, when an iterator calls it from its own."""
        scope, place, site, handlers = self.scope, self.place, self.site, self.handlers

        def resume(item: Value) -> None:
            with self.within(scope):
                self.place, self.site, self.handlers = place, site, handlers
                consume(item)

        return resume

    def closure_of(self, function: FunctionType) -> Closure | None:
        """A function as we inline it, if it has its source."""
        if (node := source.syntax_of(function.__code__)) is None:
            self.learn("lacks source")
            return None
        defaults = function.__defaults__ or (), function.__kwdefaults__ or {}
        return Closure(node, source.signature_of(node, *defaults), function)

    def inline(self, closure: Closure, arguments: Any, named: Any) -> Value:
        """Translate a closure's body where it is called, and give its result.

        A generator gives a `Lazy`, and its body is translated where that is looped over.
        """
        try:
            bound = closure.signature.bind(*arguments, **named)
        except TypeError as error:
            return self.refuse(f"{getattr(closure.node, 'name', 'a lambda')}: {error}")
        bound.apply_defaults()
        callers = self.scope.callers
        path = hash((self.site, closure.node))
        if not library.has(closure.function):
            # Recursion ends by itself if constants steer it, as with a tree of objects.
            call = closure.node, closure.outer, [*map(_outline, bound.arguments.values())]
            if call in callers:
                return self.refuse(RECURSION)
            if sum(node is closure.node for node, *_ in callers) == _DEEPEST:
                self.abandon(RECURSION)
            callers += (call,)

        def run(on_yield: Consumer | None) -> Value:
            scope = Scope(closure.function, path, closure.outer, callers, on_yield=on_yield)
            with self.within(scope):
                return self._run(closure.node, bound.arguments)

        if source.is_generator(closure.node):
            return self.lazy(lambda consume: run(self.resuming(consume)))
        return run(None)

    def _run(self, node: source.FunctionNode, arguments: dict[str, Value]) -> Value:
        """Bind a function's arguments in the present scope, translate it, and give its result."""
        scope, end = self.scope, self.label()
        result = self.local("result", owner=scope.path)
        for name in source.locals_of(node):
            scope.locals[name] = self.local(name, not library.has(scope.function), scope.path)
        for name, value in arguments.items():
            self.write(scope.locals[name], value)

        def on_return(value: Value) -> None:
            self.write(result, value)
            self.jump(end)

        scope.on_return = on_return
        self.run_body(node)
        on_return(None)
        self.enter(end)
        for local in () if scope.is_captured else scope.locals.values():
            self.facts.pop(local, None)
        return self.take(result)


def _outline(value: Value) -> object:
    """What tells one argument from another while translating."""
    if isinstance(value, tuple):
        return [*map(_outline, value)]
    if isinstance(value, Variable):
        return None
    return repr(value) if is_immutable(value) else id(value)
