"""A `for` loop over the set bits of a word. A generator would be slow to compile, and to run."""

from collections.abc import Iterator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from daifugo_sim.jit.compiling import lowering_of


class _MembersType(types.SimpleIteratorType):
    """A pointer to the bits that are yet to come."""


_MEMBERS = _MembersType("Members", types.int64)
register_model(_MembersType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, cgutils.intp_t.as_pointer())
)


def members_of(word: int) -> Iterator[int]:
    """The index of each set bit, from the lowest. Compiled code can only loop over it at once."""
    return (index for index in range(64) if word >> index & 1)


@lowering_of(members_of, lambda word: _MEMBERS(types.int64))
def _members_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _MembersType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    word = builder.load(args[0])
    result.set_valid(builder.icmp_signed("!=", word, word.type(0)))
    result.yield_(builder.cttz(word, cgutils.false_bit))
    builder.store(builder.and_(word, builder.sub(word, word.type(1))), args[0])
