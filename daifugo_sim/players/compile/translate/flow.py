"""Writing numba's IR block by block, while following what is known of each local.

The *facts* at a point say what each local holds there. Where paths join, only what they agree on
stays. A local gets a variable in the IR only if it is read where its value is not known.

Some things show too late, such as which locals a loop changes. The translator assumes the best,
notes a *lesson* when that proves wrong, and starts again, until a pass has nothing to learn.
"""

import contextlib
import dataclasses
import itertools
import operator
from collections.abc import Hashable, Iterator
from typing import Any

from numba.core import ir

from daifugo_sim.players.compile.obstacles import NeedsPython, Obstacle, Uncompilable
from daifugo_sim.players.compile.sequences import frozen
from daifugo_sim.players.compile.values import (
    Choice,
    Instance,
    Lazy,
    Local,
    Value,
    Variable,
    as_record,
    class_of,
    is_data,
    is_known,
)
from daifugo_sim.players.parameters import name_of

Lesson = tuple[Any, ...]

MOST_STATEMENTS = 40_000

_VARIES, _UNBOUND = object(), object()  # facts: it has some value, or perhaps none
_NOTHING, _DATA, _FIRST_OPTION = range(3)  # the values of a local's tag
_LOST = (
    "this has no value yet, or holds a dict, a set, a function or an object that an earlier round "
    "of a loop made; keep numbers, tuples or lists from round to round"
)


@dataclasses.dataclass(eq=False)
class Label:
    """A place to jump to, with the blocks that do so, and the facts that hold in them all."""

    number: int
    sources: list[Any] = dataclasses.field(default_factory=list)
    facts: dict[Local, Value] = dataclasses.field(default_factory=dict)


def _is_same(one: Value, other: Value) -> bool:
    return one is other or (type(one) is type(other) and type(one) in (int, str) and one == other)


class Flow:
    """The IR so far. Where no path leads, `block` is None, and nothing is written."""

    def __init__(self, lessons: set[Lesson], place: Any) -> None:
        self.lessons = lessons
        self.place = place  # the user's file and line, for messages
        self.site = 0  # a hash of the node being read and the calls to it, the same in every pass
        self.names = ir.Scope(None, place)
        self.block: Any = ir.Block(self.names, place)
        self.blocks = {0: self.block}
        self.facts: dict[Local, Value] = {}
        self._numbers = itertools.count(1)
        self._short_lived: list[Local] = []  # each time that one got an option made in the game

    def knows(self, *lesson: Hashable) -> bool:
        """Whether a lesson has been learnt."""
        return lesson in self.lessons

    def learn(self, *lesson: Hashable) -> None:
        """Note something that the next pass must know from its start."""
        if self.block:
            self.lessons.add(lesson)

    def add(self, statement: Any) -> None:
        """Write a statement of the IR."""
        if self.block:
            self.block.append(statement)
            if statement.is_terminator:
                self.block = None

    def _ir(self, name: str) -> Any:
        """The IR's variable of this name."""
        return self.names.get_or_define(name, self.place)

    def emit(self, expression: Any) -> Variable:
        """The value of an expression of the IR."""
        if (number := next(self._numbers)) > MOST_STATEMENTS:
            self.abandon("it is too long once its calls are inlined; mark helpers with @numba.njit")
        self.add(ir.Assign(expression, self._ir(f"v{number}"), self.place))
        return Variable(f"v{number}")

    def _here(self, reason: str) -> Obstacle:
        """An obstacle at the line that is being read."""
        return Obstacle(reason, self.place.filename, self.place.line)

    def refuse(self, reason: str) -> Variable:
        """Note an obstacle and go on, to find the others. It is a value that cannot be typed."""
        return self.emit(ir.Global("obstacle", self._here(reason), self.place))

    def abandon(self, reason: str) -> None:
        """Stop at an obstacle beyond which nothing can be found."""
        raise Uncompilable(self._here(reason))

    def give_up(self, reason: str) -> None:
        """End this path: a decision that comes here is made in Python."""
        self.add(ir.StaticRaise(NeedsPython, tuple(self._here(reason)), self.place))

    def operand(self, value: Value) -> Any:
        """The IR's variable for a value. Only data and numba's own functions can have one.

        It also notes two lessons for the next pass over the source. An object that is used as data
        must be built as a named tuple there. And a named tuple's fields are noted, so that `x.name`
        can be resolved before any types are known.
        """
        value = as_record(value)
        if isinstance(value, Instance):
            self.learn("used as data", value.kind)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            self.learn("record", class_of(value), value._fields)
        if isinstance(value, list) and value:
            self.operand(value[0])  # for its class, if it is a record
        return self._ir(self._variable(value).name)

    def _variable(self, value: Value) -> Variable:
        """A value as a `Variable`. A constant or a tuple is written into the IR here."""
        if isinstance(value, Variable):
            return value
        if type(value) is int and not -(2**63) <= value < 2**63:
            return self.refuse("this integer has over 64 bits; use a smaller one, or a float")
        if value is None or type(value) in (bool, int, float, str):
            return self.emit(ir.Const(value, self.place, use_literal_type=type(value) is str))
        if isinstance(value, range | slice):
            is_whole = isinstance(value, slice) and value.step is None
            return self.call_numba(
                type(value), (value.start, value.stop, value.step)[: 3 - is_whole]
            )
        if isinstance(value, tuple) and not (is_known(value) and len(value) > 8):
            if hasattr(value, "_fields"):
                return self.call_numba(type(value), value)
            return self.emit(ir.Expr.build_tuple([*map(self.operand, value)], self.place))
        if is_data(value) or (callable(value) and is_known(value)):
            return self.emit(ir.Global(f"_{name_of(value)}", frozen(value), self.place))
        return self.refuse(why_not_data(value))

    def call_numba(self, function: Value, arguments: Any, named: Any = None) -> Variable:
        """A call that is left for numba to compile."""
        operands = [*map(self.operand, arguments)]
        pairs = [(name, self.operand(value)) for name, value in (named or {}).items()]
        return self.emit(ir.Expr.call(self.operand(function), operands, pairs, self.place))

    def label(self) -> Label:
        """A new label, to which nothing jumps yet."""
        return Label(next(self._numbers))

    def _arrive(self, label: Label) -> None:
        """Note that this block leads to a label, and merge the facts here into the label's."""
        if label.sources:
            label.facts = {
                local: value if _is_same(value, label.facts[local]) else _VARIES
                for local, value in self.facts.items()
                if local in label.facts
            }
        else:
            label.facts = dict(self.facts)
        label.sources.append(self.block)

    def jump(self, label: Label) -> None:
        """End this path at a label."""
        if self.block:
            self._arrive(label)
            self.add(ir.Jump(label.number, self.place))

    def branch(self, condition: Variable | bool, yes: Label, no: Label) -> None:
        """End this path at one of two labels."""
        if not isinstance(condition, Variable):
            self.jump(yes if condition else no)
        elif self.block:
            self._arrive(yes)
            self._arrive(no)
            self.add(ir.Branch(self.operand(condition), yes.number, no.number, self.place))

    def enter(self, label: Label) -> None:
        """Go on from a label, to which the present path leads as well."""
        self.jump(label)
        self.facts = label.facts
        if len(label.sources) == 1 and isinstance(label.sources[0].terminator, ir.Jump):
            self.block = label.sources[0]  # a block less, and numba's time grows with their square
            self.block.body.pop()
        elif label.sources:
            self.block = self.blocks[label.number] = ir.Block(self.names, self.place)

    @contextlib.contextmanager
    def when(self, condition: Variable | bool) -> Iterator[None]:
        """What is written inside runs only if the condition holds."""
        yes, after = self.label(), self.label()
        self.branch(condition, yes, after)
        self.enter(yes)
        yield
        self.enter(after)

    @contextlib.contextmanager
    def loop(self) -> Iterator[None]:
        """What is written inside runs again and again, until it jumps out."""
        site = self.site
        head = self.label()
        made_before = len(self._short_lived)
        # A local is assumed to stay as it is, unless an earlier pass saw this loop change it.
        for local in self.facts:
            if self.knows("changes", site, local.key):
                self.facts[local] = _VARIES
        assumed = dict(self.facts)
        if self.block:
            self.add(ir.Jump(head.number, self.place))
            self.block = self.blocks[head.number] = ir.Block(self.names, self.place)
        yield
        for local, value in assumed.items():
            if value is not _VARIES and not _is_same(value, self.facts.get(local, value)):
                self.learn("changes", site, local.key)
        for local in self._short_lived[made_before:]:  # the next round overwrites their variables
            self._tag(local, _NOTHING)
        self.add(ir.Jump(head.number, self.place))

    def local(self, name: str, is_checked: bool = False, owner: int | None = None) -> Local:
        """A new local. By default it belongs to the place in the source that is being read."""
        key = hash((self.site if owner is None else owner, name))
        local = Local(key, f"{name}_{next(self._numbers)}", is_checked)
        self._tag(local, _NOTHING)
        return local

    def _tag(self, local: Local, tag: int) -> None:
        """Where the facts do not say what kind of thing a local holds, a tag says so in play."""
        if self.knows("tagged", local.key):
            self.add(ir.Assign(self.operand(tag), self._ir(f"{local.name}_tag"), self.place))

    def write(self, local: Local, value: Value) -> None:
        """Assign to a local. That is only a fact, unless a pass has learnt that it must be stored.

        Data is stored in the local's variable. Any other value joins its options, and the tag says
        which option it holds.
        """
        if not self.block:
            return
        self.facts[local] = value
        if not self.knows("stored", local.key):
            return
        if is_data(value):
            local.has_data = True
            if value is None or getattr(value, "may_be_none", False):
                self.learn("may be None", local.key)
            self.add(ir.Assign(self.operand(value), self._ir(local.name), self.place))
            self._tag(local, _DATA)
        else:
            self.learn("tagged", local.key)
            self._tag(local, _FIRST_OPTION + len(local.options))
            local.options.append(value)
            if isinstance(value, Instance):
                self.learn("used as data", value.kind)
            if not is_known(value):
                self._short_lived.append(local)

    def read(self, local: Local) -> Value:
        """What a local holds: its fact if there is one, or else its variable or a `Choice`."""
        value = self.facts.get(local, _UNBOUND)
        if value is not _VARIES and value is not _UNBOUND:
            return value
        self.learn("stored", local.key)
        if value is _UNBOUND and local.is_checked:
            self.learn("tagged", local.key)
        options = dict(enumerate(local.options, _FIRST_OPTION))
        if local.has_data or not options:
            options[_DATA] = value = self.emit(self._ir(local.name))
            value.may_be_none = self.knows("may be None", local.key)
        if self.knows("tagged", local.key):
            choice = Choice(self.emit(self._ir(f"{local.name}_tag")), options)
            value = choice if local.options else self.choose(choice, lambda data: data)
        self.facts[local] = value
        return value

    def choose(self, choice: Choice, action: Any, otherwise: str = _LOST) -> Value:
        """The result of doing something with whichever option a choice turns out to be."""
        result, after = self.local("chosen"), self.label()
        for tag, option in choice.options.items():
            operands = self.operand(choice.tag), self.operand(tag)
            with self.when(self.emit(ir.Expr.binop(operator.eq, *operands, self.place))):
                self.write(result, action(option))
                self.jump(after)
        self.give_up(otherwise)
        if choice.options.keys() != {_DATA}:
            self.learn("skips code")
        self.enter(after)
        return self.take(result)

    def take(self, local: Local) -> Value:
        """The value of a local that is needed no more."""
        value = self.read(local)
        self.facts.pop(local, None)
        return value


def why_not_data(value: Value) -> str:
    """The obstacle where compiled code would have to hold this value."""
    if isinstance(value, Choice | tuple | list):
        parts = value.options.values() if isinstance(value, Choice) else value
        for part in (each for each in parts if not is_data(each)):
            return why_not_data(part)
    if isinstance(value, Lazy):
        return "an iterator cannot be kept or handed on here; put list() round it"
    if callable(value) and not isinstance(value, Instance):
        return "a function cannot be kept in a list here; write the list out in one piece"
    kind = class_of(value).__name__
    if class_of(value).__module__.endswith((".library.dicts", ".library.sets")):
        return f"a {kind.lower()} cannot be kept in a list or a dict; use a bitboard or a tuple"
    if isinstance(value, Instance):
        return f"this {kind} changes, or has operators, so no list can hold it; use a named tuple"
    return f"compiled code cannot use this {kind}; use it outside the function"
