"""The translation of each kind of statement, and so the whole translator."""

import ast
import importlib
import inspect
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

from numba.core import ir

from daifugo_sim.players.compile import library, source
from daifugo_sim.players.compile.obstacles import NeedsPython, Obstacle, Uncompilable, Unsupported
from daifugo_sim.players.compile.reasons import IMPORTS, RECURSION
from daifugo_sim.players.compile.translate.expressions import OPERATORS, Expressions
from daifugo_sim.players.compile.translate.flow import Label, Lesson
from daifugo_sim.players.compile.translate.inlining import Scope
from daifugo_sim.players.compile.values import Instance, Value

_SAFE_IMPORTS = sys.stdlib_module_names - {"random"}  # which must be seen, if it is to be seeded


class Translator(Expressions):
    """One pass over a function. This last layer adds the statements."""

    def run_body(self, function: source.FunctionNode) -> None:
        if isinstance(function, ast.Lambda):
            self._return(self.visit(function.body))
        else:
            self._run_all(function.body)

    def _run_all(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.block:
                self.visit(statement)

    def _return(self, value: Value) -> None:
        assert self.scope.on_return
        self.scope.on_return(value)

    def visit_Return(self, node: ast.Return) -> None:
        self._return(node.value and self.visit(node.value))

    def visit_Expr(self, node: ast.Expr) -> None:
        self.visit(node.value)

    def visit_Pass(self, node: ast.stmt) -> None:
        pass

    visit_Nonlocal = visit_Global = visit_Pass  # `locals_of` has seen to them

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self.assign(target, value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            if isinstance(node.op, ast.Add) and isinstance(node.value, ast.List | ast.ListComp):
                return self.call(library.extended, [old, self.only_read(node.value)])
            return self.in_place(OPERATORS[type(node.op)], old, self.visit(node.value))

        match target := node.target:
            case ast.Name():
                self.assign(target, changed(self.visit(target)))
            case ast.Attribute():
                owner = self.visit(target.value)
                self.set_attribute(owner, target.attr, changed(self.attribute(owner, target.attr)))
            case ast.Subscript():
                owner, index = self.visit(target.value), self.visit(target.slice)
                self.set_item(owner, index, changed(self.item(owner, index)))

    def visit_Delete(self, node: ast.Delete) -> None:
        for target in (each for each in node.targets if not isinstance(each, ast.Name)):
            if not isinstance(target, ast.Subscript):
                self._unknown(node)
                return
            owner, index = self.visit(target.value), self.visit(target.slice)
            if isinstance(index, slice):
                self.add(ir.DelItem(self.operand(owner), self.operand(index), self.place))
            else:
                is_object = isinstance(owner, Instance)
                remove = (
                    self.special(owner, "delitem") if is_object else self.attribute(owner, "pop")
                )
                self.call(remove, [index])

    def visit_If(self, node: ast.If) -> None:
        yes, no, after = self.label(), self.label(), self.label()
        self.test(node.test, yes, no)
        for label, statements in ((yes, node.body), (no, node.orelse)):
            self.enter(label)
            self._run_all(statements)
            self.jump(after)
        self.enter(after)

    def _round(self, body: list[ast.stmt], after: Label) -> None:
        """One round of a loop's body."""
        self.scope.loops.append((again := self.label(), after))
        self._run_all(body)
        self.scope.loops.pop()
        self.enter(again)

    def visit_For(self, node: ast.For) -> None:
        def body(item: Value) -> None:
            self.assign(node.target, item)
            self._round(node.body, after)

        after = self.label()
        self.iterate_where(node.target, self.only_read(node.iter), _guard_of(node.body), body)
        self._run_all(node.orelse)
        self.enter(after)

    def visit_While(self, node: ast.While) -> None:
        more, done, after = self.label(), self.label(), self.label()
        with self.loop():
            self.test(node.test, more, done)
            self.enter(more)
            self._round(node.body, after)
        self.enter(done)
        self._run_all(node.orelse)
        self.enter(after)

    def visit_Continue(self, node: ast.Continue) -> None:
        self.jump(self.scope.loops[-1][0])

    def visit_Break(self, node: ast.Break) -> None:
        self.jump(self.scope.loops[-1][1])

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        decorators, function = [*map(self.visit, node.decorator_list)], self.visit_Lambda(node)
        for decorator in reversed(decorators):
            function = self.call(decorator, [function])
        self.assign_name(node.name, function)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = getattr(node, "module", alias.name)
            if name not in _SAFE_IMPORTS or getattr(node, "level", False):
                value: Value = self.refuse(IMPORTS)
            else:
                value = importlib.import_module(name)
                value = value if isinstance(node, ast.Import) else self.attribute(value, alias.name)
            self.assign_name(alias.asname or alias.name.partition(".")[0], value)

    visit_ImportFrom = visit_Import

    def visit_Assert(self, node: ast.Assert) -> None:
        holds, fails = self.label(), self.label()
        self.test(node.test, holds, fails)
        self.enter(fails)
        self._raise(AssertionError, [node.msg] if node.msg else [])
        self.enter(holds)

    def visit_Raise(self, node: ast.Raise) -> None:
        call = node.exc if isinstance(node.exc, ast.Call) else None
        kind = node.exc and self.visit(call.func if call else node.exc)
        if kind is NeedsPython:
            assert call
            self.give_up(self.visit(call.args[0]))
        elif kind is Unsupported:
            assert call
            self._return(self.refuse(self.visit(call.args[0])))
        elif isinstance(kind, type):
            self._raise(kind, call.args if call else [])
        else:
            self.give_up("an exception is raised again")

    def _raise(self, kind: type, arguments: Sequence[ast.expr]) -> None:
        """Jump to a handler, or leave. Its full message comes from running it again in Python."""
        for caught, handler in reversed(self.handlers):
            if issubclass(kind, caught):
                self.jump(handler)
        constants = [each.value for each in arguments if isinstance(each, ast.Constant)]
        if inspect.isfunction(inspect.getattr_static(kind, "__init__")):  # it may need arguments
            self.give_up(f"{kind.__name__} is raised")
        self.add(ir.StaticRaise(kind, tuple(constants), self.place))

    def visit_Try(self, node: ast.Try) -> None:
        """A `try` catches what `raise` statements raise. Any other exception goes to Python."""
        if node.finalbody:
            self.refuse("compiled code has no finally; put those lines after the try")
        self.learn("skips code")
        clauses = [(each, self.label()) for each in node.handlers]
        outer, after = self.handlers, self.label()
        for clause, label in reversed(clauses):
            self.handlers += ((self.visit(clause.type) if clause.type else BaseException, label),)
        self._run_all(node.body)
        self.handlers = outer
        self._run_all(node.orelse)
        for clause, label in clauses:
            self.jump(after)
            self.enter(label)
            if clause.name:
                self.assign_name(clause.name, Instance(Exception, self.site))
            self._run_all(clause.body)
        self.enter(after)

    def visit_Match(self, node: ast.Match) -> None:
        subject, after = self.visit(node.subject), self.label()
        for case in node.cases:
            self._match(case.pattern, subject, other := self.label())
            if case.guard:
                self.test(case.guard, holds := self.label(), other)
                self.enter(holds)
            self._run_all(case.body)
            self.jump(after)
            self.enter(other)
        self.enter(after)

    def _match(self, pattern: ast.pattern, value: Value, otherwise: Label) -> None:
        """Go on if a value fits a pattern, and else jump."""
        fits = self.label()
        match pattern:
            case ast.MatchValue() | ast.MatchSingleton():
                is_value = isinstance(pattern, ast.MatchValue)
                wanted = self.visit(pattern.value) if is_value else pattern.value
                is_equal = self.binary(operator.eq if is_value else operator.is_, value, wanted)
                self.branch(self.truth(is_equal), fits, otherwise)
            case ast.MatchAs():
                if pattern.pattern:
                    self._match(pattern.pattern, value, otherwise)
                if pattern.name:
                    self.assign_name(pattern.name, value)
            case ast.MatchOr():
                for option in pattern.patterns:
                    self._match(option, value, other := self.label())
                    self.jump(fits)
                    self.enter(other)
                self.jump(otherwise)
            case ast.MatchSequence(parts) if isinstance(value, tuple) and len(value) == len(parts):
                for part, item in zip(parts, value, strict=True):
                    self._match(part, item, otherwise)
            case _:
                self.refuse("compiled code matches only values and tuples of them; use if")
        self.enter(fits)


def _guard_of(body: list[ast.stmt]) -> ast.expr | None:
    """The condition without which a loop's body does nothing, if it has one."""
    match body:
        case [ast.If(condition, _, [])]:
            return condition
        case [ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Continue()], []), *_]:
            return condition
    return None


def translate(
    entry: Any,
    play: Callable[..., Value],
    package: str,
    compiled: Callable[[Any], Any],
    place: Any,
    lessons: set[Lesson],
) -> dict[int, Any]:
    """The IR of a function with the arguments of `entry`, which `play(translator, *them)` writes.

    `lessons` has what is known beforehand, and gains all that is learnt.
    """
    while True:
        learnt = len(lessons)
        translator = Translator(lessons, place, package, compiled)
        translator.scope = Scope(entry, 0)
        names = entry.__code__.co_varnames[: entry.__code__.co_argcount]
        arguments = [translator.emit(ir.Arg(name, at, place)) for at, name in enumerate(names)]
        try:
            result = translator.operand(play(translator, *arguments))
        except RecursionError:
            raise Uncompilable(Obstacle(RECURSION, place.filename, place.line)) from None
        cast = translator.emit(ir.Expr.cast(result, place))
        translator.add(ir.Return(translator.operand(cast), place))
        if len(lessons) == learnt:
            return translator.blocks
