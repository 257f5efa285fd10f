"""Opaque values in compiled code: pointers to records, reachable only through our accessors.

This is how a user's compiled code can be handed engine memory that it cannot write or look beyond.
Each `lower_` function here gives a Python function its meaning in compiled code.

As a rule the engine keeps those records alive. Where compiled code has allocated them itself, the
value also has *owners*: counted references to that memory, which follow the pointers.
"""

from collections.abc import Callable, Collection
from typing import Any, ClassVar

from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, box, lower_cast, models, register_model, unbox

from daifugo_sim.jit.compiling import lowering_of
from daifugo_sim.jit.object_code import set_usage_flags

Function = Callable[..., Any]


_OWNER = types.MemInfoPointer(types.voidptr)


class _Pointers(models.StructModel):
    """A struct that is returned and stored as it is. numba's own would copy each record."""

    def get_return_type(self) -> Any:
        return self.get_value_type()

    def as_return(self, builder: Any, value: Any) -> Any:
        return value

    def from_return(self, builder: Any, value: Any) -> Any:
        return value

    get_data_type, as_data, from_data = get_return_type, as_return, from_return

    def load_from_data_pointer(self, builder: Any, pointer: Any, align: Any = None) -> Any:
        return builder.load(pointer, align=align)


class Opaque(types.Type):
    """The base of such numba types. A subclass names its `RECORDS`, with their numba types."""

    RECORDS: ClassVar[dict[str, Any]]

    def __init__(self, name: str, owners: int = 0) -> None:
        super().__init__(name + " (owning)" * (owners > 0))
        self.bare_name, self.owners = name, owners

    def __init_subclass__(cls) -> None:
        def model(manager: Any, kind: Opaque) -> Any:
            owners = [(f"owner{index}", _OWNER) for index in range(kind.owners)]
            return _Pointers(manager, kind, [*cls.RECORDS.items(), *owners])

        register_model(cls)(model)
        lower_cast(cls, cls)(_cast)

    def serves_as(self, other: Any) -> bool:
        """Whether a value of this type may be passed where another type of its class is wanted."""
        return False

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        """A value may gain empty owners anywhere. It may lose its own only for a call."""
        is_alike = isinstance(other, Opaque) and other.bare_name == self.bare_name
        is_safe = not self.owners and (is_alike or self.serves_as(other))
        return Conversion.safe if is_safe else None


def _cast(context: Any, builder: Any, source: Opaque, target: Opaque, value: Any) -> Any:
    """The same pointers as a value of another type. Any owners that it gains are empty."""
    cast = context.get_constant_null(target)
    for index in range(len(source.RECORDS) + min(source.owners, target.owners)):
        cast = builder.insert_value(cast, builder.extract_value(value, index), index)
    return cast


# numba lets an array in a record and a plain one meet in a variable, but then lacks this cast.
lower_cast(types.NestedArray, types.Array)(lambda context, builder, source, target, value: value)


def lower_constructor(function: Function, kind: Opaque) -> None:
    """Compile `function(*records)` as the value that points to those records."""

    @lowering_of(function, lambda *records: kind(*records))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, args, context.get_value_type(kind))


def lower_owning_constructor(function: Function, kind_for: Callable[[Any], Opaque]) -> None:
    """Compile `function(like, *records, *holders)` as a value that keeps its records alive.

    Each holder is an array, or a value with one owner. `kind_for` gets the type of `like`. The
    records' holders come last. Before them may come an integer, which is 0 or the address of a
    count that the caller has raised from 1 or more. That falls again when the value is dropped.
    """

    def owner_of(context: Any, builder: Any, kind: Any, holder: Any) -> Any:
        if isinstance(kind, types.Integer):  # numba finds a count at the start of an owner
            return builder.inttoptr(holder, context.get_value_type(_OWNER))
        context.nrt.incref(builder, kind, holder)
        return context.nrt.get_meminfos(builder, kind, holder)[0][1]

    @lowering_of(function, lambda like, *others: kind_for(like)(like, *others))
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, first_holder = signature.return_type, 1 + len(signature.return_type.RECORDS)
        holders = zip(signature.args[first_holder:], args[first_holder:], strict=True)
        members = [*args[1:first_holder], *(owner_of(context, builder, *each) for each in holders)]
        return cgutils.make_anonymous_struct(builder, members, context.get_value_type(kind))


def lower_keeping(function: Function, record: str) -> None:
    """Compile `function(value, part)` as that part of a record, with any owner that the record has.

    The part is an array, or an opaque value whose class takes a name and a number of owners.
    """

    def signature_for(kind: Opaque, part: Any) -> Any:
        if not kind.owners:
            return part(kind, part)
        if isinstance(part, Opaque):
            return type(part)(part.bare_name, 1)(kind, part)
        # As a plain array, since references to one that lies in a record are not counted.
        return types.Array(part.dtype, part.ndim, part.layout, not part.mutable)(kind, part)

    @lowering_of(function, signature_for)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (kind, bare), result = signature.args, signature.return_type
        if not kind.owners:
            return args[1]
        owner = builder.extract_value(args[0], kind.owners + list(kind.RECORDS).index(record))
        if isinstance(result, Opaque):
            part, field = _cast(context, builder, bare, result, args[1]), "owner0"
        else:
            part, field = args[1], "meminfo"
        place = context.data_model_manager[result].get_field_position(field)
        part = builder.insert_value(part, owner, place)
        context.nrt.incref(builder, result, part)
        return part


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


def pass_as_words(kind: type[Opaque], attribute: str, maker: Function) -> None:
    """Let Python pass and get back a value that owns its one record, as an array of words.

    Python's object has that array under an `attribute`. `maker` makes one from their bytes.
    """
    (record_type,), words_type = kind.RECORDS.values(), types.int64[::1]

    @unbox(kind)
    def emit_unboxing(numba_type: Any, holder: Any, c: Any) -> Any:
        words = c.pyapi.object_getattr_string(holder, attribute)
        array = c.context.make_array(words_type)(
            c.context, c.builder, c.unbox(words_type, words).value
        )
        c.pyapi.decref(words)
        record = c.builder.bitcast(array.data, c.context.get_value_type(record_type))
        struct = c.context.get_value_type(numba_type)
        value = cgutils.make_anonymous_struct(c.builder, [record, array.meminfo], struct)
        return NativeValue(value, is_error=c.pyapi.c_api_error())

    @box(kind)
    def emit_boxing(numba_type: Any, value: Any, c: Any) -> Any:
        start = c.builder.bitcast(c.builder.extract_value(value, 0), cgutils.voidptr_t)
        content = c.pyapi.bytes_from_string_and_size(start, cgutils.intp_t(record_type.size))
        function = c.pyapi.unserialize(c.pyapi.serialize_object(maker))
        made = c.pyapi.call_function_objargs(function, [content])
        c.pyapi.decref(function)
        c.pyapi.decref(content)
        c.context.nrt.decref(c.builder, numba_type, value)
        return made
