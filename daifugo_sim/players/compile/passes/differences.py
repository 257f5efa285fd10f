"""Typed code that numba would compile with another meaning than Python's, or unsafely."""

import collections
import functools
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core import ir, types

from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library import is_helper
from daifugo_sim.players.compile.library.rng import DRAW_ALIKE, DRAWS_OTHERWISE
from daifugo_sim.players.compile.obstacles import Obstacle
from daifugo_sim.players.compile.reasons import (
    CHANGES_A_GLOBAL,
    NEEDS_SOURCE,
)
from daifugo_sim.players.compile.sequences import append, item_type, scalar_type, without_none
from daifugo_sim.players.rng import is_shared_generator

_TRANSLATED = {sorted, "list.sort", "array.argsort", np.argsort, np.argpartition, np.partition}
_MOVING = {"list.pop", "list.remove", "list.insert", "list.clear", operator.delitem}
_GIVE_PYTHONS = {
    *(int, float, bool, len, range, operator.not_),
    *(kernels.position, kernels.count_in, kernels.next_set_bit),
}
_NUMBAS_OWN = (types.Set, types.DictType, types.LiteralList, types.LiteralStrKeyDict)
_HAVE_IDENTITY = (types.Boolean, types.EnumMember, types.List)


class TypedFunction:
    """numba's IR of one function, with its types."""

    def __init__(self, function_ir: Any, typemap: dict[str, Any], calltypes: Any) -> None:
        self._typemap, self._calltypes = typemap, calltypes
        self._statements = [each for block in function_ir.blocks.values() for each in block.body]

    def type_of(self, variable: Any) -> Any:
        """The type of a variable where it is not None."""
        return without_none(types.unliteral(self._typemap[variable.name]))

    def operation(self, statement: Any) -> tuple[Any, list[Any]]:
        """The function or operator that a statement applies, and to which variables."""
        if isinstance(statement, ir.DelItem):
            return operator.delitem, [statement.target, statement.index]
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = getattr(statement, "index_var", statement.index)
            return operator.setitem, [statement.target, index, statement.value]
        value = getattr(statement, "value", None)
        if not isinstance(value, ir.Expr):
            return None, [value] if isinstance(value, ir.Var) else []
        if value.op == "call":
            kind = self._typemap[value.func.name]
            key: Any = getattr(kind, "typing_key", None)
            is_method = isinstance(key, tuple)  # one that `overload_method` made
            return f"{key[0].__name__.lower()}.{key[1]}" if is_method else key, list(value.args)
        if value.op in ("getitem", "static_getitem"):
            return operator.getitem, [value.value]
        if value.op in ("binop", "inplace_binop"):
            return value.fn if value.op == "binop" else value.immutable_fn, [value.lhs, value.rhs]
        return value.fn if value.op == "unary" else None, value.list_vars()

    @functools.cached_property
    def from_numpy(self) -> set[str]:
        """The variables that may hold NumPy's numbers in Python, as items of `moves` do."""
        # Start from the variables that NumPy fills, and follow where each one's value goes.
        flows = collections.defaultdict(list)
        found: list[str] = []
        for statement in self._statements:
            function, sources = self.operation(statement)
            if function in (append, operator.setitem):
                flows[sources[-1].name].append(sources[0].name)
            elif isinstance(statement, ir.Assign):
                target, kind = statement.target.name, self.type_of(statement.target)
                if isinstance(kind, types.Array) or _makes_numpys(statement.value, function, kind):
                    found.append(target)
                for source in () if _gives_pythons(function) else sources:
                    flows[source.name].append(target)
                    if isinstance(kind, types.List):  # two names for one list
                        flows[target].append(source.name)
        return _reachable(found, flows)

    @functools.cached_property
    def sums_of_truths(self) -> set[int]:
        """The ids of the additions that may be of NumPy's truth values, and so be an OR."""
        truths = {name for name, kind in self._typemap.items() if isinstance(kind, types.Boolean)}
        found = set()
        for statement in self._statements:
            function, sources = self.operation(statement)
            names = {each.name for each in sources}
            if function in (operator.add, None) and names and names <= truths:
                truths.update(each.name for each in [getattr(statement, "target", None)] if each)
                if function and names & self.from_numpy:
                    found.add(id(statement.value))
        return found

    def obstacles(self, as_python: bool) -> Iterator[Obstacle]:
        """An obstacle for each unsafe statement, and with `as_python` for each unlike Python's."""
        for statement in self._statements:
            function, variables = self.operation(statement)
            reason = self._bad_store(statement) or self._danger(statement, function, variables)
            if as_python and not reason and self._truncates(statement, function, variables):
                reason = "compiled code would cut a float down to an integer here; keep to one type"
            if as_python and not reason and isinstance(statement, ir.Assign):
                reason = self._difference(self.type_of(statement.target), function, variables)
            if reason:
                yield Obstacle(reason, statement.loc.filename, statement.loc.line)

    @functools.cached_property
    def _constant_records(self) -> set[Any]:
        """The kinds of record that it reads from outside. numba would let it write to those."""
        outer = (ir.Global, ir.FreeVar)
        loads = (each for each in self._statements if isinstance(getattr(each, "value", 0), outer))
        kinds = [self.type_of(each.target) for each in loads]
        return {scalar_type(item_type(kind) or kind) for kind in kinds}

    def _bad_store(self, statement: Any) -> str | None:
        """The reason against a statement that writes to a constant record, if it does."""
        is_store = isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem)
        owner = self.type_of(statement.target) if is_store else None
        is_constant = isinstance(owner, types.Record) and owner in self._constant_records
        return CHANGES_A_GLOBAL if is_constant else None

    def _danger(self, statement: Any, function: Any, variables: list[Any]) -> str | None:
        """The reason against a statement that moves a list's items unsafely, if it does.

        numba frees an item twice after moving the items of a list, if they have references.
        """
        is_slice = function is operator.setitem and self._is_slice(variables[1])
        if not (is_slice or function in _MOVING) or (function == "list.pop" and not variables):
            return None
        is_method = isinstance(function, str)
        owner = self.type_of(statement.value.func).this if is_method else self.type_of(variables[0])
        if isinstance(owner, types.List) and not isinstance(
            owner.dtype, types.Number | types.Boolean
        ):
            return "numba cannot safely move the items of this list; make a new list"
        return None

    def _is_slice(self, index: Any) -> bool:
        return bool(index) and isinstance(self.type_of(index), types.SliceType)

    def _truncates(self, statement: Any, function: Any, variables: list[Any]) -> bool:
        """Whether a statement casts a float to an integer, as numba does to find `2.5 in [2]`."""
        kinds = [self.type_of(each) for each in variables if each]
        value = getattr(statement, "value", None)
        is_joining = getattr(value, "op", None) == "inplace_binop" or function is operator.setitem
        if is_joining and isinstance(kinds[0], types.List):
            return _loses_fractions(kinds[-1], kinds[0])
        signature = self._calltypes.get(value) if isinstance(value, ir.Expr) and function else None
        return any(map(_loses_fractions, kinds, signature.args if signature else ()))

    def _difference(self, result: Any, function: Any, variables: list[Any]) -> str | None:
        """How an operation would give another result than in Python, if it would."""
        kinds = [self.type_of(each) for each in variables]
        if isinstance(result, _NUMBAS_OWN) or function in _TRANSLATED:
            return NEEDS_SOURCE
        if is_shared_generator(getattr(function, "__self__", None)) and function not in DRAW_ALIKE:
            return DRAWS_OTHERWISE
        if function is operator.invert and kinds == [types.boolean]:
            return "~ of True is -2 in Python, and False in NumPy; use not"
        if function in (operator.is_, operator.is_not) and types.none not in kinds:
            is_numpys_truth = types.boolean in kinds and self._is_numpys(variables)
            if is_numpys_truth or not all(isinstance(each, _HAVE_IDENTITY) for each in kinds):
                return "compiled code cannot tell equal values apart with `is`; use =="
        if function in (str, repr) and not isinstance(kinds[0], types.Integer | types.UnicodeType):
            return "compiled code makes text only of integers; give print the value itself"
        if function is isinstance:
            return "compiled code does not keep Python's types apart; test the value instead"
        is_mean = function is kernels.pythons_numbers
        if is_mean and self._is_numpys(variables) and not isinstance(kinds[0].dtype, types.Float):
            return "statistics rounds down when given NumPy's integers; use NumPy, or int()"
        return None

    def _is_numpys(self, variables: list[Any]) -> bool:
        """Whether any of these variables may hold one of NumPy's numbers in Python."""
        return any(each.name in self.from_numpy for each in variables)


def _loses_fractions(source: Any, target: Any) -> bool:
    """Whether a cast between two types makes an integer of a float, at any depth."""
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return any(map(_loses_fractions, source, target))
    if isinstance(target, types.List) and hasattr(source, "dtype"):
        return _loses_fractions(source.dtype, target.dtype)
    return isinstance(source, types.Float) and isinstance(target, types.Integer)


def _gives_pythons(function: Any) -> bool:
    """Whether a function's single numbers are Python's own, as those of our helpers are."""
    return (
        is_helper(function)
        or function in _GIVE_PYTHONS
        or getattr(function, "__module__", "") == "math"
    )


def _makes_numpys(value: Any, function: Any, kind: Any) -> bool:
    """Whether an assigned value may be NumPy's: an argument, its constant, or its result."""
    if isinstance(value, ir.Arg):
        return isinstance(kind, types.Number | types.Boolean | types.IterableType)
    is_constant = isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, np.generic)
    return is_constant or (getattr(function, "__module__", None) or "").startswith("numpy")


def _reachable(starts: list[str], flows: dict[str, list[str]]) -> set[str]:
    """The variables to which values flow from `starts`, those included. It empties `starts`."""
    found = set(starts)
    while starts:
        starts += (new := set(flows[starts.pop()]) - found)
        found |= new
    return found
