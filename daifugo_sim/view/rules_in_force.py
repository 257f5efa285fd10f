"""`view.rules`: the fields of `Rules`, with the same values in compiled code as outside it."""

import collections
import dataclasses
import functools
from typing import Any, cast

import numba
import numpy as np
from numba.extending import overload_attribute
from numpy.typing import NDArray

from daifugo_sim.core.match.memory import CHOSEN
from daifugo_sim.core.own_effects import OWN_RULES
from daifugo_sim.core.rules import Rules
from daifugo_sim.jit.compiling import INLINED, jitable
from daifugo_sim.jit.opaque import Opaque, lower_accessor, lower_constructor
from daifugo_sim.jit.records import Record

FIELDS = tuple(field.name for field in dataclasses.fields(Rules))
RulesInForce = collections.namedtuple("RulesInForce", FIELDS)  # type: ignore[misc]


class RulesType(Opaque):
    """`view.rules` in compiled code: a pointer through which the options can only be read."""

    RECORDS = {"options": numba.from_dtype(CHOSEN)}  # noqa: RUF012


@jitable
def _listed(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """The value of an option that is a tuple, from its field, where the length comes first."""
    return numbers[1 : 1 + numbers[0]]


def in_force(options: Record) -> Rules:
    """The rules that a `CHOSEN` record holds."""
    *values, own = (options[name] for name in FIELDS)
    values = [tuple(_listed(each).tolist()) if np.ndim(each) else each.item() for each in values]
    return cast(Rules, RulesInForce._make([*values, OWN_RULES[int(own)]]))


@functools.lru_cache(maxsize=256)
def in_force_from(content: bytes) -> Rules:
    """The rules in the bytes of a `CHOSEN` record."""
    return in_force(np.frombuffer(content, CHOSEN)[0])


def _record_of(rules: Any) -> Record:
    """The `CHOSEN` record behind `view.rules`. Only compiled code calls this."""
    raise NotImplementedError


lower_constructor(in_force, RulesType("Rules"))
lower_accessor(_record_of, RulesType, "options")


def _expose(name: str) -> None:
    """Let compiled code read one option as an attribute of `view.rules`."""

    def getter(rules: Any) -> Any:
        if CHOSEN[name].kind == "U":
            return lambda rules: str(_record_of(rules)[name])
        if CHOSEN[name].shape:
            return lambda rules: _listed(_record_of(rules)[name]).copy()
        return lambda rules: _record_of(rules)[name]

    overload_attribute(RulesType, name, jit_options=INLINED, strict=False)(getter)


for _name in FIELDS[:-1]:  # the own rules are for Python alone
    _expose(_name)
