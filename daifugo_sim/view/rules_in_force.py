"""`view.rules`: the fields of `Rules`, with the same values in compiled code as outside it."""

import collections
import functools
from typing import Any, cast

import numba
import numpy as np
from numba.extending import overload_attribute

from daifugo_sim.core.match.memory import CHOSEN
from daifugo_sim.core.rules import Rules
from daifugo_sim.jit.compiling import INLINED
from daifugo_sim.jit.opaque import Opaque, lower_accessor, lower_constructor
from daifugo_sim.jit.records import Record

FIELDS = tuple(CHOSEN.names or ())
RulesInForce = collections.namedtuple("RulesInForce", FIELDS)  # type: ignore[misc]


class RulesType(Opaque):
    """`view.rules` in compiled code: a pointer through which the options can only be read."""

    RECORDS = {"options": numba.from_dtype(CHOSEN)}  # noqa: RUF012


def in_force(options: Record) -> Rules:
    """The rules that a `CHOSEN` record holds."""
    return cast(Rules, RulesInForce(*options.item()))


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
        return lambda rules: _record_of(rules)[name]

    overload_attribute(RulesType, name, jit_options=INLINED, strict=False)(getter)


for _name in FIELDS:
    _expose(_name)
