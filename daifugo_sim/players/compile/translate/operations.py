"""Python's operators on the translator's values: done now if they can be, and else written out."""

import contextlib
import enum
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import ir

from daifugo_sim.players.compile import library
from daifugo_sim.players.compile.kernels import listless
from daifugo_sim.players.compile.reasons import CHANGES_A_GLOBAL
from daifugo_sim.players.compile.sequences import Frozen, frozen, present
from daifugo_sim.players.compile.translate.attributes import Attributes, for_each_option
from daifugo_sim.players.compile.values import (
    SCALARS,
    Choice,
    Consumer,
    Display,
    Instance,
    Lazy,
    Value,
    Variable,
    field_for,
    is_data,
    is_immutable,
    is_known,
)

_REFLECTED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq", "ne": "ne"}


class Operations(Attributes):
    """The translator's layer for items, operators and loops."""

    def _present(self, value: Value) -> Any:
        """The IR's variable for a value that must not be None here."""
        is_unsure = isinstance(value, Variable) and value.may_be_none
        return self.operand(self.call_numba(present, [value]) if is_unsure else value)

    @for_each_option
    def item(self, owner: Value, index: Value) -> Value:
        """`owner[index]`"""
        if isinstance(owner, list) and isinstance(index, slice):  # a copy, which may be changed
            return self.item(self.call(list, [owner]) if is_data(owner) else tuple(owner), index)
        with contextlib.suppress(LookupError, TypeError):
            is_dict = library.as_object(owner) is not owner
            is_sequence = isinstance(owner, tuple | list | str | range)
            if is_known(index) and (is_sequence or (is_dict and index in owner)):
                return owner[index]
        if method := self.special(owner, "getitem"):
            return self.call(method, [index])
        if isinstance(owner, tuple | list) and not isinstance(index, slice):
            if not _is_uniform(owner):
                return self._pick(owner, index)
            owner = list(owner)
        if isinstance(index, str) and index.isidentifier():  # a field of a record
            return self.emit(ir.Expr.getattr(self.operand(owner), field_for(index), self.place))
        if isinstance(index, tuple):  # numba takes no list among an array's indices
            index = tuple(self.call(listless, [i]) if isinstance(i, list) else i for i in index)
        operands = self._present(owner), self.operand(index)
        if type(index) is int or (isinstance(index, slice) and is_known(index)):
            return self.emit(ir.Expr.static_getitem(operands[0], index, operands[1], self.place))
        return self.emit(ir.Expr.getitem(*operands, self.place))

    def _pick(self, items: Any, index: Value) -> Value:
        """An item of a sequence that compiled code cannot hold whole."""
        wrap = self.binary(operator.mul, self.binary(operator.lt, index, 0), len(items))
        tag = self.emit(self.operand(self.binary(operator.add, index, wrap)))
        choice = Choice(tag, dict(enumerate(items)))
        return self.choose(choice, lambda item: item, "this index is out of range")

    @for_each_option
    def set_item(self, owner: Value, index: Value, value: Value) -> None:
        """`owner[index] = value`"""
        if isinstance(owner, Display):
            self.learn("changes", owner.key)
        if method := self.special(owner, "setitem"):
            self.call(method, [index, value])
        elif isinstance(owner, Variable):
            self.add(ir.SetItem(*map(self.operand, (owner, index, value)), self.place))
        else:
            self.refuse(CHANGES_A_GLOBAL)

    @for_each_option
    def truth(self, value: Value) -> Variable | bool:
        """`bool(value)`"""
        if method := self.special(value, "bool") or self.special(value, "len"):
            return self.truth(self.call(method, []))  # type: ignore[no-any-return]
        is_settled = isinstance(value, (*SCALARS, tuple, list, range)) or not is_data(value)
        return bool(value) if is_settled else self.call_numba(bool, [value])

    @for_each_option
    def unary(self, value: Value, operation: Any) -> Value:
        """`-value`, `not value` and the like."""
        if operation is operator.not_:
            value = self.truth(value)
        if method := self.special(value, operation.__name__):
            return self.call(method, [])
        if is_immutable(value):
            with contextlib.suppress(Exception):  # which compiled code then meets in its turn
                return operation(value)
        return self.emit(ir.Expr.unary(operation, self.operand(value), self.place))

    def binary(self, operation: Any, left: Value, right: Value) -> Value:
        """`left + right`, `left < right` and the like."""
        if isinstance(left, Choice):
            return self.choose(left, lambda option: self.binary(operation, option, right))
        if isinstance(right, Choice):
            return self.choose(right, lambda option: self.binary(operation, left, option))
        name = operation.__name__.strip("_")
        if method := self.special(left, name):
            return self.call(method, [right])
        if method := self.special(right, _REFLECTED.get(name, f"r{name}")):
            return self.call(method, [left])
        if operation is operator.ne and self.special(left, "eq"):
            return self.unary(self.binary(operator.eq, left, right), operator.not_)
        if _is_settled(operation, left, right):
            with contextlib.suppress(Exception):
                return operation(left, right)
        if operation is operator.matmul:
            return self.call(library.product_of, [left, right])
        operands = self.operand(left), self.operand(right)
        return self.emit(ir.Expr.binop(operation, *operands, self.place))

    def in_place(self, operation: Any, left: Value, right: Value) -> Value:
        """The new value of `left` after `left += right` or the like."""
        name = f"i{operation.__name__.strip('_')}"
        if isinstance(left, Display):
            self.learn("changes", left.key)
        if method := self.special(left, name):
            return self.call(method, [right])
        if isinstance(left, list | np.ndarray):
            return self.refuse(CHANGES_A_GLOBAL)
        if not (isinstance(left, Variable) and is_data(right)):
            return self.binary(operation, left, right)
        operands = self.operand(left), self.operand(right)
        changing = getattr(operator, name)
        return self.emit(ir.Expr.inplace_binop(changing, operation, *operands, self.place))

    @for_each_option
    def contains(self, items: Value, item: Value) -> Value:
        """`item in items`"""
        if method := self.special(items, "contains"):
            return self.truth(self.call(method, [item]))
        if isinstance(items, tuple | list | Lazy | Instance | enum.EnumMeta):
            return self.call(library.is_among, [item, items])
        return self.binary(operator.contains, items, item)

    @for_each_option
    def iterate(self, items: Value, consume: Consumer) -> None:
        """A loop. One over unlike things, such as functions, is unrolled."""
        items = list(items) if isinstance(items, enum.EnumMeta) else items
        if method := self.special(items, "iter"):
            self.iterate(self.call(method, []), consume)
        elif isinstance(items, Lazy):
            with self.when(self.truth(self.read(items.is_spent))):
                self.give_up("an iterator is used a second time; put list() round it")
                self.learn("skips code")
            self.write(items.is_spent, True)
            items.run(consume)
        elif isinstance(items, tuple | list) and _is_unrolled(items):
            for item in items:
                consume(item)
        else:
            self._loop_over(list(items) if isinstance(items, tuple) else items, consume)

    def _loop_over(self, items: Value, consume: Consumer) -> None:
        """A loop of the IR over some data, with the consumer's code as its body."""
        iterator = self.operand(self.emit(ir.Expr.getiter(self._present(items), self.place)))
        more, after = self.label(), self.label()
        with self.loop():
            pair = self.operand(self.emit(ir.Expr.iternext(iterator, self.place)))
            self.branch(self.emit(ir.Expr.pair_second(pair, self.place)), more, after)
            self.enter(more)
            consume(self.emit(ir.Expr.pair_first(pair, self.place)))
        self.enter(after)

    @for_each_option
    def unpack(self, items: Value, count: int) -> Value:
        """The items of something that must have just so many."""
        if isinstance(items, tuple | list) and len(items) == count:
            return tuple(items)
        if method := self.special(items, "unpack"):
            return self.call(method, [tuple(range(count))])
        if not isinstance(items, Variable):
            items = self.call(list, [items])
        whole = self.emit(ir.Expr.exhaust_iter(self._present(items), count, self.place))
        parts = (
            ir.Expr.static_getitem(self.operand(whole), n, None, self.place) for n in range(count)
        )
        return tuple(map(self.emit, parts))

    def lazy(self, run: Callable[[Consumer], object]) -> Lazy:
        """A new iterator, not yet spent, whose loop `run` writes."""
        self.write(is_spent := self.local("spent"), False)
        return Lazy(run, is_spent)


def _is_uniform(items: Any) -> bool:
    """Whether these are constants of one type, which compiled code can index."""
    return (
        is_known(tuple(items)) and is_data(list(items)) and isinstance(frozen(list(items)), Frozen)
    )


def _is_unrolled(items: Any) -> bool:
    """Whether a loop over a tuple or a list is written out once for each item.

    One over unlike items must be. One over a few names is too, since what they name can then be
    looked up now.
    """
    are_names = len(items) <= 8 and all(isinstance(each, str) for each in items)
    return len(items) < 3 or are_names or not _is_uniform(items)


def _is_settled(operation: Any, left: Value, right: Value) -> bool:
    """Whether Python can work out an operation on two values now."""
    if operation in (operator.is_, operator.is_not):
        has_variable = isinstance(left, Variable) or isinstance(right, Variable)
        return not (has_variable and is_data(left) and is_data(right))
    if operation in (operator.add, operator.mul) and type(left) is tuple:
        return type(right) in (tuple, int)
    if operation in (operator.eq, operator.ne) and not (is_data(left) or is_data(right)):
        return callable(left) and is_known(left) and is_known(right)
    return is_immutable(left) and is_immutable(right)
