"""Opaque values in compiled code: pointers to records, reachable only through our accessors.

This is how a user's compiled code can be handed engine memory that it cannot write or look beyond.
Each `lower_` function here gives a Python function its meaning in compiled code.
"""

from collections.abc import Callable, Collection
from typing import Any, ClassVar

from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, lower_cast, models, register_model, unbox

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.jit.object_code import set_usage_flags

Function = Callable[..., Any]


class _Pointers(models.StructModel):
    """A struct that is returned as it is. numba's own would return a copy of each record."""

    def get_return_type(self) -> Any:
        return self.get_value_type()

    def as_return(self, builder: Any, value: Any) -> Any:
        return value

    def from_return(self, builder: Any, value: Any) -> Any:
        return value


class Opaque(types.Type):
    """The base of such numba types. A subclass names its `RECORDS`, with their numba types."""

    RECORDS: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        members = list(cls.RECORDS.items())
        register_model(cls)(lambda manager, kind: _Pointers(manager, kind, members))
        lower_cast(cls, cls)(lambda context, builder, source, target, value: value)

    def serves_as(self, other: Any) -> bool:
        """Whether a value of this type may be passed where another type of its class is wanted."""
        return False

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if self.serves_as(other) else None


def lower_constructor(function: Function, kind: Opaque) -> None:
    """Compile `function(*records)` as the value that points to those records."""

    @lowering_of(function, lambda *records: kind(*records))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, args, context.get_value_type(kind))


def lower_constructor_over_buffers(function: Function, kind: Opaque) -> None:
    """Compile `function(*buffers)` as the value whose records lie in those bytes or arrays.

    A buffer may be None, for a record that is never touched.
    """

    @lowering_of(function, lambda *buffers: kind(*buffers))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pointer(record_type: Any, buffer_type: Any, buffer: Any) -> Any:
            if buffer_type == types.none:
                return context.get_constant_null(record_type)
            data = context.make_array(buffer_type)(context, builder, buffer).data
            return builder.bitcast(data, context.get_value_type(record_type))

        pointers = [*map(pointer, kind.RECORDS.values(), signature.args, args)]
        return cgutils.make_anonymous_struct(builder, pointers, context.get_value_type(kind))


def lower_constructor_at_addresses(function: Function, kind: Opaque) -> None:
    """Compile `function(*addresses)` as the value whose records lie there."""

    @lowering_of(function, lambda *addresses: kind(*[types.int64] * len(addresses)))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointers = [
            *map(builder.inttoptr, args, map(context.get_value_type, kind.RECORDS.values()))
        ]
        return cgutils.make_anonymous_struct(builder, pointers, context.get_value_type(kind))


def lower_addresses(function: Function) -> None:
    """Compile `function(value)` as the addresses of an opaque value's records."""

    @lowering_of(function, lambda kind: types.UniTuple(types.int64, len(kind.RECORDS))(kind))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointers = cgutils.unpack_tuple(builder, args[0], signature.return_type.count)
        return cgutils.pack_array(
            builder, [builder.ptrtoint(at, cgutils.intp_t) for at in pointers]
        )


def lower_accessor(
    function: Function, kind: type[Opaque], record: str, flags: Collection[str] = ()
) -> None:
    """Compile `function(value)` as one of its records. Its callers get these usage flags."""

    def signature_for(value: Any) -> Any:
        return kind.RECORDS[record](value) if isinstance(value, kind) else None

    @lowering_of(function, signature_for)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        set_usage_flags(builder, flags)
        return builder.extract_value(args[0], list(kind.RECORDS).index(record))


def lower_retyping(function: Function, signature_for: Function) -> None:
    """Compile `function(value)` as that very value, under the signature's return type."""
    lowering_of(function, signature_for)(lambda context, builder, signature, args: args[0])


def unbox_from_attributes(kind: type[Opaque], prefix: str) -> None:
    """Let Python pass an object that has each record under its name, after a prefix.

    The object must keep those records alive.
    """

    @unbox(kind)
    def emit(numba_type: Any, holder: Any, c: Any) -> Any:
        value = c.context.get_constant_undef(numba_type)
        for index, (name, record_type) in enumerate(kind.RECORDS.items()):
            record = c.pyapi.object_getattr_string(holder, prefix + name)
            pointer = c.unbox(record_type, record)
            pointer.cleanup()
            c.pyapi.decref(record)
            value = c.builder.insert_value(value, pointer.value, index)
        return NativeValue(value, is_error=c.pyapi.c_api_error())
