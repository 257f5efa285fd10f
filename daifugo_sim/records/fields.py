"""Taking values from a record, and blaming it for those that will not do."""

import contextlib
import reprlib
from collections.abc import Iterator
from typing import Any

from daifugo_sim.errors import IllegalMoveError, InputError, RecordError
from daifugo_sim.notation.stored_rules import OwnRuleError
from daifugo_sim.records.writing import Json


def field(holder: Json, key: str, kind: type, default: Any = ...) -> Any:
    """A value from a record, of the type that the format gives it. Null counts as absent."""
    value = holder.get(key)
    if value is None and default is not ...:
        return default
    if type(value) is not kind:
        wanted = {list: "a list", dict: "an object", int: "a whole number", str: "text"}[kind]
        found = f"is {reprlib.repr(value)}" if key in holder else "is missing"
        raise RecordError(f'"{key}" must be {wanted}, but {found}')
    return value


@contextlib.contextmanager
def blaming(clause: str | None) -> Iterator[None]:
    """Turn a complaint about an input into one about the record, under this clause."""
    try:
        yield
    except (RecordError, OwnRuleError):
        raise
    except IllegalMoveError as error:
        raise RecordError(error.reason, error.clause) from None
    except (InputError, TypeError) as error:
        raise RecordError(str(error).removesuffix("."), clause) from None
