"""numba's type inference, made to suit ordinary Python, and to report every error that it meets."""

from typing import Any

import numba
from numba.core import errors, ir, typeinfer, types

from daifugo_sim.core.match.calling import ViewType
from daifugo_sim.helpers.states import StateType
from daifugo_sim.players.compile.obstacles import Obstacle, Uncompilable
from daifugo_sim.players.compile.reasons import (
    CHANGES_A_STATE,
    CHANGES_AN_ITEM,
    CHANGES_THE_VIEW,
    reason_for,
)
from daifugo_sim.players.compile.sequences import (
    FrozenType,
    append,
    item_type,
    present,
    without_none,
)
from daifugo_sim.view.rules_in_force import RulesType


class _Context:
    """numba's typing context, with more kinds of value that can meet in one variable."""

    def __init__(self, context: Any) -> None:
        self._context, self._signatures = context, dict[Any, Any]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def unify_types(self, *kinds: Any) -> Any:
        return type(self._context).unify_types(self, *kinds)

    def unify_pairs(self, one: Any, other: Any) -> Any:
        """The type that holds two others: records by field, and sequences as a frozen list."""
        if one != other and _are_alike_records(one, other):
            fields = [self.unify_pairs(*pair) for pair in zip(one, other, strict=True)]
            return (
                None if None in fields else types.BaseTuple.from_types(fields, one.instance_class)
            )
        if (unified := type(self._context).unify_pairs(self, one, other)) is not None:
            return unified
        items = item_type(one), item_type(other)
        dtype = None if None in items else self.unify_pairs(*items)
        return None if dtype is None else FrozenType(types.List(dtype))

    def resolve_function_type(self, function: Any, arguments: Any, named: Any) -> Any:
        """Inference asks the same questions again in each round, so keep the answers."""
        if isinstance(function, str):  # the arguments may then be constants, and have no hash
            return self._context.resolve_function_type(function, arguments, named)
        if (key := (function, *arguments, *dict(named).items())) not in self._signatures:
            self._signatures[key] = self._resolve(function, arguments, named)
        return self._signatures[key]

    def _resolve(self, function: Any, arguments: Any, named: Any) -> Any:
        """Where a value that may be None will not do, try it as one that must not be."""
        sure = tuple(map(without_none, arguments))
        if sure != tuple(arguments):
            try:
                if signature := self._context.resolve_function_type(function, arguments, named):
                    return signature
            except errors.TypingError:
                pass
        return self._context.resolve_function_type(function, sure, named)


def _are_alike_records(one: Any, other: Any) -> bool:
    """Whether two types are named tuples of one class."""
    classes = [getattr(each, "instance_class", None) for each in (one, other)]
    return isinstance(one, types.BaseNamedTuple) and classes[0] is classes[1]


class _Link:
    """A constraint between a list and what it holds, or between two names for one list.

    numba gives a list the type of its first items. Here it widens to fit all that it is ever given,
    and so do the lists within it, as in `groups = [[] for _ in ranks]`.

    By `kind`, `other` is an "alias" of `items`, an item "put" into it, or one to "get" from it.
    """

    def __init__(self, kind: str, items: Any, other: Any, index: Any, loc: Any) -> None:
        self.kind, self.items, self.other, self.index, self.loc = kind, items, other, index, loc

    def __call__(self, inferer: Any) -> None:
        items, other = (inferer.typevars[each.name] for each in (self.items, self.other))
        index = self.index and inferer.typevars[self.index.name].type
        if not isinstance(items.type, types.List):
            return
        if self.index and not isinstance(index, types.Integer | types.Boolean):
            return
        is_list = other.type is None or isinstance(other.type, types.List)
        if self.kind == "alias" and is_list:
            items.add_type(other.add_type(items.type, self.loc), self.loc)
        elif self.kind != "alias":
            if other.type is not None and (self.kind == "put" or is_list):
                items.add_type(types.List(other.type), self.loc)
            is_shared = self.kind == "get" or other.type is not None
            if is_list and is_shared and isinstance(items.type.dtype, types.List):
                other.add_type(items.type.dtype, self.loc)


class Inferer(typeinfer.TypeInferer):
    """numba's inferer for one function. It links lists to their items, and gathers obstacles."""

    def __init__(self, context: Any, function_ir: Any, warnings: Any) -> None:
        super().__init__(_Context(context), function_ir, warnings)
        self.obstacles: list[Obstacle] = []
        self._globals: dict[str, Any] = {}
        self._stores: list[ir.SetAttr] = []

    def _note(self, error: Exception, loc: Any) -> None:
        """Keep an error of numba's as an obstacle, unless it only follows from another."""
        if reason := reason_for(str(error)):
            self.obstacles.append(Obstacle(reason, loc.filename, loc.line))

    def constrain_statement(self, statement: Any) -> None:
        value = getattr(statement, "value", None)
        if isinstance(statement, ir.SetAttr):
            self._stores.append(statement)
        if isinstance(value, ir.Global):
            self._globals[statement.target.name] = value.value
            if isinstance(value.value, Obstacle):
                self.obstacles.append(value.value)
                return
        try:
            super().constrain_statement(statement)
        except errors.NumbaError as error:
            self._note(error, statement.loc)
        for link in self._links(statement, value):
            self.constraints.append(_Link(*link, statement.loc))

    def _links(self, statement: Any, value: Any) -> list[tuple[str, Any, Any, Any]]:
        """The arguments of each `_Link` that a statement calls for."""
        if isinstance(statement, ir.SetItem):
            return [("put", statement.target, value, statement.index)]
        if isinstance(statement, ir.StaticSetItem):
            return [("put", statement.target, value, statement.index_var)]
        if not isinstance(statement, ir.Assign):
            return []
        target = statement.target
        match "copy" if isinstance(value, ir.Var) else getattr(value, "op", None):
            case "copy":
                return [("alias", value, target, None)]
            case "phi":
                sources = [each for each in value.incoming_values if isinstance(each, ir.Var)]
                return [("alias", each, target, None) for each in sources]
            case "getitem":
                return [("get", value.value, target, value.index)]
            case "static_getitem" if type(value.index) is int:
                return [("get", value.value, target, None)]
            case "call" if self._globals.get(value.func.name) is append:
                return [("put", value.args[0], value.args[1], None)]
            case "call" if self._globals.get(value.func.name) is present:
                return [("alias", value.args[0], target, None)]
        return []

    def propagate_refined_type(self, name: str, kind: Any) -> None:
        if kind.is_precise():
            super().propagate_refined_type(name, kind)

    def solve(self) -> Any:
        """The types of the variables, of the result and of the calls."""
        self.build_constraint()
        found = first = self.propagate(raise_errors=False)
        while not self.obstacles and (empty := self._a_list_that_stays_empty()):
            empty.add_type(types.List(types.int64), empty.define_loc)
            found = self.propagate(raise_errors=False)
        for error in (found and first) or found or ():  # a guess at a list may add false ones
            self._note(error, error.loc)
        self._check_stores()
        if self.obstacles:
            raise Uncompilable(*self.obstacles)
        if found:
            raise found[0]
        return self.unify()

    def _check_stores(self) -> None:
        """Note an obstacle for each store to an attribute that cannot take it.

        numba types a store to any attribute. Only a NumPy record or a `jitclass` can take one.
        """
        for store in self._stores:
            owner = without_none(self.typevars[store.target.name].type)
            if not isinstance(owner, types.Record | types.ClassInstanceType | None):
                is_view = isinstance(owner, ViewType | RulesType)
                reason = CHANGES_THE_VIEW if is_view else CHANGES_AN_ITEM
                reason = CHANGES_A_STATE if isinstance(owner, StateType) else reason
                self.obstacles.append(Obstacle(reason, store.loc.filename, store.loc.line))

    def _a_list_that_stays_empty(self) -> Any:
        """The type variable of a list to which no item has given a type, if there is one."""
        empty = types.List(types.undefined)
        return next((each for each in self.typevars.values() if each.type == empty), None)


def infer(state: Any) -> None:
    """Fill in the types of a compiler's state."""
    frozen: dict[str, Any] = {}
    while True:
        inferer = Inferer(state.typingctx, state.func_ir, errors.WarningsFixer(numba.NumbaWarning))
        try:
            return _infer_with(inferer, state, frozen)
        except Uncompilable:
            # What was inferred from an array, before it met a list, may not fit. So start again.
            found = {name: each.type for name, each in inferer.typevars.items()}
            found = {name: kind for name, kind in found.items() if isinstance(kind, FrozenType)}
            if found.keys() <= frozen.keys():
                raise
            frozen |= found


def _infer_with(inferer: Inferer, state: Any, known: dict[str, Any]) -> None:
    """One attempt at inference, with the types of some variables `known` from the start."""
    for name, kind in known.items():
        inferer.typevars[name].add_type(kind, None)
    frame = state.typingctx.callstack.register(
        state.targetctx.target, inferer, state.func_id, state.args
    )
    with frame, inferer.warnings:
        for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        if state.return_type is not None:
            inferer.seed_return(state.return_type)
        state.typemap, returned, state.calltypes = inferer.solve()
        if state.return_type is None:  # else it holds, even if no path returns
            state.return_type = returned
