"""`view.rules`: the fields of `Rules`, with the same values in compiled code as outside it."""

import collections
import functools
from typing import Any, cast

import numba
import numpy as np
from numba.core import types
from numba.extending import models, overload_attribute, register_model

from daifugo_sim.core.rules import Rules
from daifugo_sim.core.state import CHOSEN, Record
from daifugo_sim.jit.compiling import INLINED, twin_of

FIELDS = tuple(CHOSEN.names or ())
RulesInForce = collections.namedtuple("RulesInForce", FIELDS)  # type: ignore[misc]

_RECORD = numba.from_dtype(CHOSEN)


class RulesType(types.Type):
    """A pointer to the record, through which it can only be read."""

    def __init__(self) -> None:
        super().__init__("Rules")


_RULES = RulesType()
register_model(RulesType)(lambda manager, _: models.RecordModel(manager, _RECORD))


def in_force(chosen: Record) -> Rules:
    """What a `CHOSEN` record holds."""
    return cast(Rules, RulesInForce(*chosen.item()))


@functools.lru_cache(maxsize=256)
def in_force_from(content: bytes) -> Rules:
    """The same, from its bytes."""
    return in_force(np.frombuffer(content, CHOSEN)[0])


def _record_of(rules: Any) -> Record:
    """The reverse. Only compiled code calls this."""
    raise NotImplementedError


@twin_of(in_force, lambda chosen: _RULES(chosen))
@twin_of(_record_of, lambda rules: _RECORD(rules))
def _retyped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[0]


def _expose(name: str) -> None:
    @overload_attribute(RulesType, name, jit_options=INLINED, strict=False)
    def getter(rules: Any) -> Any:
        if CHOSEN[name].kind == "U":
            return lambda rules: str(_record_of(rules)[name])
        return lambda rules: _record_of(rules)[name]


for _name in FIELDS:
    _expose(_name)
