"""The translation of each kind of expression."""

import ast
import builtins
import collections
import contextlib
import operator
from typing import Any

from numba.core import ir

from daifugo_sim.players.compile import library, source
from daifugo_sim.players.compile.kernels import next_set_bit
from daifugo_sim.players.compile.reasons import CHANGES_A_GLOBAL
from daifugo_sim.players.compile.sequences import append
from daifugo_sim.players.compile.translate.bit_tests import word_tested
from daifugo_sim.players.compile.translate.calls import Calls, Super
from daifugo_sim.players.compile.translate.flow import Label
from daifugo_sim.players.compile.translate.inlining import Closure, Scope
from daifugo_sim.players.compile.values import (
    Choice,
    Consumer,
    Display,
    Local,
    Value,
    Variable,
    is_data,
    is_immutable,
)

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp

_FEW_BITS = 8  # a loop over no more is best unrolled

OPERATORS: dict[type, Any] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
    **{ast.Pow: operator.pow, ast.MatMult: operator.matmul},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift, ast.Invert: operator.invert},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.is_},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.IsNot: operator.is_not},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge},
}


class Expressions(Calls):
    """The translator's layer for expressions.

    `visit` gives a node's value, from the method that is named for the node's class.
    """

    def visit(self, node: Any) -> Value:
        """Translate an expression or a statement."""
        place, site = self.place, self.site
        self._move_to(node, node.lineno)
        result = getattr(self, f"visit_{type(node).__name__}", self._unknown)(node)
        self.place, self.site = place, site
        return result

    def _move_to(self, node: ast.AST, line: int) -> None:
        """Note what is being read. Our library's code keeps its caller's line."""
        self.site = hash((self.scope.path, node))
        if not library.has(self.scope.function):
            self.place = ir.Loc(self.scope.function.__code__.co_filename, line)

    def _unknown(self, node: ast.AST) -> Value:
        """Refuse a node that has no `visit_` method."""
        return self.refuse("compiled code has no such statement; do it outside the function")

    def _find(self, name: str) -> Local | None:
        """The local that a name means, in this scope or in one around it."""
        scope: Scope | None = self.scope
        while scope and name not in scope.locals:
            scope = scope.outer
        return scope.locals[name] if scope else None

    def visit_Constant(self, node: ast.Constant) -> Value:
        return node.value

    def visit_Name(self, node: ast.Name) -> Value:
        if local := self._find(node.id):
            return self.read(local)
        function = self.scope.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        with contextlib.suppress(ValueError, KeyError):  # a cell with no value yet, or no such name
            if node.id in cells:
                return cells[node.id].cell_contents
            return collections.ChainMap(function.__globals__, vars(builtins))[node.id]
        return self.refuse(f"name {node.id!r} is not defined")

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        owner = self.visit(node.value)
        if isinstance(owner, Super):
            return self.member(owner.value, node.attr, owner.after)
        return self.attribute(owner, node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        return self.item(self.only_read(node.value), self.visit(node.slice))

    def visit_Slice(self, node: ast.Slice) -> Value:
        return slice(*(each and self.visit(each) for each in (node.lower, node.upper, node.step)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        return self.unary(self.visit(node.operand), OPERATORS[type(node.op)])

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        if isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
            return self.call(library.repeated, [self.only_read(node.left), self.visit(node.right)])
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.Pow) and isinstance(getattr(node.right, "op", None), ast.USub):
            left = self.binary(operator.mul, left, 1.0)  # 2 ** -n is a float
        return self.binary(OPERATORS[type(node.op)], left, right)

    def visit_Compare(self, node: ast.Compare) -> Value:
        result = self.local("result")
        after = self.label()
        left = self.visit(node.left)
        for operation, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operation, ast.In | ast.NotIn):
                is_display = _is_written_out(operand)
                right = self._items(operand) if is_display else self.visit(operand)
                value = self.contains(right, left)
                value = value if isinstance(operation, ast.In) else self.unary(value, operator.not_)
            else:
                right = self.visit(operand)
                # In our library, None means that an argument was left out, which is known now.
                is_given = isinstance(left, Variable) and not left.may_be_none
                is_given = is_given and right is None and library.has(self.scope.function)
                value = self.binary(OPERATORS[type(operation)], 0 if is_given else left, right)
            self.write(result, value)
            if operand is not node.comparators[-1]:
                self.branch(self.truth(value), more := self.label(), after)
                self.enter(more)
            left = right
        self.enter(after)
        return self.take(result)

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        result, after = self.local("result"), self.label()
        for operand in node.values[:-1]:
            value = self.visit(operand)
            stops, more = self.label(), self.label()
            labels = (stops, more) if isinstance(node.op, ast.Or) else (more, stops)
            self.branch(self.truth(value), *labels)
            self.enter(stops)
            self.write(result, value)
            self.jump(after)
            self.enter(more)
        self.write(result, self.visit(node.values[-1]))
        self.enter(after)
        return self.take(result)

    def test(self, node: ast.expr, yes: Label, no: Label) -> None:
        """Branch on a condition. Its parts need not be of one type, as those of a value must."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.test(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                more = self.label()
                self.test(operand, *((yes, more) if isinstance(node.op, ast.Or) else (more, no)))
                self.enter(more)
            self.test(node.values[-1], yes, no)
        elif self.block:
            self.branch(self.truth(self.visit(node)), yes, no)

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        result = self.local("result")
        after, yes, no = self.label(), self.label(), self.label()
        self.test(node.test, yes, no)
        for label, value in ((yes, node.body), (no, node.orelse)):
            self.enter(label)
            self.write(result, self.visit(value))
            self.jump(after)
        self.enter(after)
        return self.take(result)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.visit(node.value))
        return value

    def assign(self, target: ast.expr, value: Value) -> None:
        """`target = value`"""
        match target:
            case ast.Name():
                self.assign_name(target.id, value)
            case ast.Attribute():
                self.set_attribute(self.visit(target.value), target.attr, value)
            case ast.Subscript():
                self.set_item(self.visit(target.value), self.visit(target.slice), value)
            case ast.Tuple() | ast.List():
                for part, item in zip(target.elts, self._parts(target.elts, value), strict=True):
                    self.assign(part.value if isinstance(part, ast.Starred) else part, item)

    def assign_name(self, name: str, value: Value) -> None:
        """`name = value`"""
        if local := self._find(name):
            self.write(local, value)
        else:
            self.refuse(CHANGES_A_GLOBAL)

    def _parts(self, targets: list[ast.expr], value: Value) -> list[Value]:
        """The part of a value that each target of an unpacking gets. One may have a star."""
        stars = [index for index, each in enumerate(targets) if isinstance(each, ast.Starred)]
        if not stars:
            parts = self.unpack(value, len(targets))
            return [self.item(parts, index) for index in range(len(targets))]
        before, after = stars[0], len(targets) - 1 - stars[0]
        items = self.call(library.at_least, [value, before + after])
        is_ignored = ast.unparse(targets[before]) == "*_"  # and a tuple's middle may be unlike
        middle = (
            Choice(self.emit(self.operand(0)), {})
            if is_ignored
            else self.call(list, [self.item(items, slice(before, -after or None))])
        )
        ends = [self.item(items, index) for index in (*range(before), *range(-after, 0))]
        return [*ends[:before], middle, *ends[before:]]

    def only_read(self, node: ast.expr) -> Value:
        """The value of an expression that nothing can change. A list written out needs no heap."""
        is_list = _is_written_out(node) and isinstance(node, ast.List)
        return self._items(node) if is_list else self.visit(node)

    def _row(self, node: ast.expr) -> Value:
        """The value of an item for a list. A row such as `[score, move]` is first tried as a tuple.

        Its items can then differ in type. If it is ever changed, that fails to compile.
        """
        if isinstance(node, ast.List) and node.elts[1:] and not self.knows("rows are lists"):
            self.learn("has rows")
            return self.only_read(node)
        return self.visit(node)

    def _items(self, node: Any) -> Value:
        """The items of a display, as a tuple, or as an iterator if their number is not known."""
        starred = [isinstance(each, ast.Starred) for each in node.elts]
        parts = [
            self.visit(each.value) if is_starred else (self.visit(each),)
            for each, is_starred in zip(node.elts, starred, strict=True)
        ]
        if all(isinstance(part, tuple) for part in parts):
            return tuple(item for part in parts for item in part)
        return self.call(library.chain, parts)

    def visit_Tuple(self, node: ast.Tuple) -> Value:
        return self.call(tuple, [items]) if type(items := self._items(node)) is not tuple else items

    def visit_List(self, node: ast.List) -> Value:
        items = self._items(node)
        if isinstance(items, tuple) and not is_data(items):
            return items  # of functions, say. It will do for as long as it is only read
        made = self.emit(ir.Expr.build_list([], self.place))
        if isinstance(items, tuple):
            for item in items:
                self.call_numba(append, [made, item])
        else:
            self.iterate(items, lambda item: self.call_numba(append, [made, item]))
        return made

    def visit_Set(self, node: ast.Set) -> Value:
        return self.call(set, [self._items(node)])

    def visit_Dict(self, node: ast.Dict) -> Value:
        pairs = [
            (key and self.visit(key), self.visit(value))
            for key, value in zip(node.keys, node.values, strict=True)
        ]
        is_plain = None not in node.keys and all(is_immutable(key) for key, _ in pairs)
        if pairs and is_plain and not self.knows("changes", self.site):
            display = Display(pairs)
            display.key = self.site
            return display
        made = self.call(dict, [])
        for written, (key, value) in zip(node.keys, pairs, strict=True):
            if written:
                self.set_item(made, key, value)
            else:
                self.call(self.attribute(made, "update"), [value])
        return made

    def visit_GeneratorExp(self, node: Comprehension) -> Value:
        outer = self.scope
        first = self.only_read(node.generators[0].iter)  # Python works this one out at once
        outer.is_captured = True

        def run(consume: Consumer) -> None:
            consume = self.resuming(consume)
            scope = Scope(outer.function, hash((outer.path, node)), outer, outer.callers)
            with self.within(scope):
                for clause in node.generators:
                    for name in (n.id for n in ast.walk(clause.target) if isinstance(n, ast.Name)):
                        scope.locals[name] = self.local(name, owner=scope.path)
                self._clauses(node, node.generators, first, consume)

        return self.lazy(run)

    def _clauses(
        self, node: Comprehension, clauses: list[ast.comprehension], items: Value, consume: Consumer
    ) -> None:
        """The nested loops of a comprehension, from the first of `clauses`, which takes `items`."""

        def body(item: Value) -> None:
            skip = self.label()
            self.assign(clauses[0].target, item)
            for condition in clauses[0].ifs:
                self.test(condition, more := self.label(), skip)
                self.enter(more)
            if clauses[1:]:
                self._clauses(node, clauses[1:], self.only_read(clauses[1].iter), consume)
            elif isinstance(node, ast.DictComp):
                consume((self.visit(node.key), self.visit(node.value)))
            else:
                consume(self._row(node.elt))
            self.enter(skip)

        self._move_to(clauses[0], clauses[0].iter.lineno)
        self.iterate_where(clauses[0].target, items, next(iter(clauses[0].ifs), None), body)

    def iterate_where(
        self, target: ast.expr, items: Value, condition: ast.expr | None, consume: Consumer
    ) -> None:
        """A loop whose rounds do nothing unless a condition holds, which `consume` tests.

        One that tests each bit of a word in turn goes straight from one set bit to the next. It
        always runs the last round, so that the loop's variable ends as it would have.
        """
        word = self._word_to_scan(target, items, condition)
        if word is None:
            self.iterate(items, consume)
            return
        place, more, after = self.local("place"), self.label(), self.label()
        self.write(place, items.start)
        with self.loop():
            index = self.read(place)
            self.branch(self.truth(self.binary(operator.lt, index, items.stop)), more, after)
            self.enter(more)
            if isinstance(bits := self.visit(word), Variable):
                index = self.call_numba(next_set_bit, [bits, index, items[-1]])
            self.write(place, self.binary(operator.add, index, 1))
            consume(index)
        self.enter(after)

    def _word_to_scan(
        self, target: ast.expr, items: Value, condition: ast.expr | None
    ) -> ast.expr | None:
        """The word whose bits a loop tests one by one, if reading it again changes nothing."""
        if not (isinstance(items, range) and isinstance(target, ast.Name) and condition):
            return None
        if items.step != 1 or items.start < 0 or items.stop > 63 or len(items) <= _FEW_BITS:
            return None
        match word := word_tested(condition, target.id):
            case ast.Name(name) if name != target.id:
                return word
            case ast.Attribute(ast.Name(name) as owner, field) if name != target.id:
                is_stored = isinstance(self.visit(owner), Variable) and not self.records_with(field)
                return word if is_stored else None
        return None

    def visit_ListComp(self, node: ast.ListComp) -> Value:
        return self.call(list, [self.visit_GeneratorExp(node)])

    def visit_SetComp(self, node: ast.SetComp) -> Value:
        return self.call(set, [self.visit_GeneratorExp(node)])

    def visit_DictComp(self, node: ast.DictComp) -> Value:
        return self.call(dict, [self.visit_GeneratorExp(node)])

    def visit_Lambda(self, node: source.FunctionNode) -> Value:
        given = node.args
        defaults = tuple(map(self.visit, given.defaults))
        pairs = zip(given.kwonlyargs, given.kw_defaults, strict=True)
        named = {name.arg: self.visit(default) for name, default in pairs if default}
        self.scope.is_captured = True
        signature = source.signature_of(node, defaults, named)
        return Closure(node, signature, self.scope.function, self.scope)

    def visit_Call(self, node: ast.Call) -> Value:
        function = self.visit(node.func)
        arguments: list[Value] = []
        named: dict[str, Value] = {}
        read = self.only_read if library.takes_tuples(function) else self.visit
        read = self._row if getattr(node.func, "attr", None) == "append" else read
        for index, each in enumerate(node.args):
            if isinstance(each, ast.Starred):
                others = len(arguments) + len(node.args) - index - 1 + len(node.keywords)
                items = self.visit(each.value)
                if function is zip and not (others or isinstance(items, tuple | list)):
                    return self.call(library.Columns, [items])
                arguments += self.spread(function, others, items)
            else:
                arguments.append(read(each))
        for keyword in node.keywords:
            value = self.visit(keyword.value)
            if not (keyword.arg or isinstance(value, dict)):
                return self.refuse("the names of these arguments are not known; write them out")
            named |= {keyword.arg: value} if keyword.arg else value
        return self.call(function, arguments, named)

    def visit_Yield(self, node: ast.Yield) -> None:
        assert self.scope.on_yield
        self.scope.on_yield(node.value and self.visit(node.value))

    def visit_YieldFrom(self, node: ast.YieldFrom) -> None:
        self.iterate(self.only_read(node.value), self.scope.on_yield)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Value:
        text: Value = ""
        for part in node.values:
            text = self.binary(operator.add, text, self.visit(part))
        return text

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Value:
        if node.format_spec or node.conversion != -1:
            return self.refuse("compiled code cannot format a value; give print the value itself")
        return self.call(str, [self.visit(node.value)])


def _is_written_out(node: ast.expr) -> bool:
    """Whether this makes a list or a set of items that are given one by one."""
    return isinstance(node, ast.List | ast.Set) and not any(
        isinstance(each, ast.Starred) for each in node.elts
    )
