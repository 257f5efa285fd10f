"""Reading record files as people save them, a record at a time."""

import contextlib
import gzip
import io
import json
import os
import re
import reprlib
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from daifugo_sim.errors import InputError, RecordError
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.records.writing import Json

MAX_CHARACTERS = 4_000_000
MAX_DEPTH = 50
NOT_UTF_8 = (
    "not in UTF-8, but in an encoding such as Shift JIS (cp932) or cp1252. Save the file as UTF-8"
)

Source = PathLike | Json
"""A file of records, or one record."""

Found = Json | RecordError
Skips = Callable[[str], bool] | None

_LONGEST_SKIPPED = 1 << 18  # characters: a file of one line is not searched to its end each time
_FIRST_WINDOW = 1 << 14  # characters: two usual records

# An array's punctuation, the marks that editors leave, comment lines and Markdown fences.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\ufeff\x1a\x1e]+|(?:#|//|```).*)*+")


def _number(text: str) -> float:
    """Some languages have only floats, and write seat 2 as 2.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


@contextlib.contextmanager
def _opened(path: PathLike, errors: str) -> Iterator[TextIO]:
    with contextlib.ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))
        text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors)
        stack.callback(text.detach)  # standard input is not ours to close
        yield text


def is_too_deep(record: Any) -> bool:
    """Whether keys of a record's own nest too far. The format's own keys are checked by type."""
    level = [record]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for key, child in (parent.items() if type(parent) is dict else enumerate(parent))
            if key not in ("turns", "deal", "finish") and type(child) in (dict, list)
        ]
        if not level:
            return False
    return True


def _next_record(buffer: str, start: int) -> int:
    """Where to carry on after a broken record: at the next `{` that is indented no further."""
    column = start - buffer.rfind("\n", 0, start) - 1
    found = re.compile(rf"\n[ \t]{{0,{min(column, 100)}}}(?=\{{)").search(buffer, start)
    return found.end() if found else len(buffer)


def _parse(buffer: str, start: int) -> tuple[Any, int]:
    """The value that starts here, and its end.

    A JSON error counts all the lines before it, so the decoder is shown no more than it needs.
    """
    length = _FIRST_WINDOW
    while True:
        try:
            value, end = _DECODER.raw_decode(buffer[start : start + length])
            return value, start + end
        except json.JSONDecodeError as error:
            may_be_cut = error.pos > length - 20 or error.msg.startswith("Unterminated")
            if not may_be_cut or start + length >= len(buffer):
                raise
        length *= 8


def _decode(buffer: str, start: int, line: int) -> tuple[Found, int]:
    """The record that starts here, or what is wrong with it, and where it ends."""
    try:
        record, end = _parse(buffer, start)
        too_deep = type(record) is dict and is_too_deep(record)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        before = buffer[start : start + getattr(error, "pos", 0)][-24:]
        why = f"This is not JSON: {getattr(error, 'msg', error)}"
        record, too_deep = RecordError(f"{why}, after {before!r}" if before else why), False
        end = _next_record(buffer, start)
    if too_deep:
        raise InputError(f"The record at line {line} nests more than {MAX_DEPTH} levels deep.")
    if end - start > MAX_CHARACTERS:
        raise InputError(
            f"The record at line {line} is broken, or longer than {MAX_CHARACTERS:,} characters."
        )
    if not isinstance(record, dict | RecordError):
        record = RecordError(f"A record is a JSON object, not {reprlib.repr(record)}")
    return record, end


def _split(text: TextIO, name: str, skips: Skips) -> Iterator[tuple[int, Found]]:
    buffer, at, line, found, more = "", 0, 1, False, True
    while more or at < len(buffer):
        if more and len(buffer) - at <= MAX_CHARACTERS:
            piece = text.read(MAX_CHARACTERS)
            buffer, at, more = buffer[at:] + piece, 0, bool(piece)
            continue
        gap = _BETWEEN_RECORDS.match(buffer, at)
        end = gap.end() if gap else at
        if end == at:
            if not found and buffer[at] != "{":
                start = buffer[at : at + 20].splitlines()[0]
                raise InputError(
                    f"{name} does not hold match records, which are JSON objects: "
                    f"line {line} has {start!r}."
                )
            end = buffer.find("\n", at, at + _LONGEST_SKIPPED) if skips else -1
            if skips and end > at and skips(buffer[at:end]):
                found, line, at = True, line + 1, end + 1
                continue
            record, end = _decode(buffer, at, line)
            found = True
            yield line, record
        line, at = line + buffer.count("\n", at, end), end
    if not found:
        raise InputError(f"{name} is empty: it holds no match records.")


def scan(
    source: Source, errors: str = "strict", skips: Skips = None
) -> Iterator[tuple[int | None, Found]]:
    """Each record with its line, or in its place the reason that it cannot be read.

    `errors` is as for `open`. `skips` is first shown the rest of a record's line, and says whether
    it has dealt with that.
    """
    if isinstance(source, dict):
        yield None, source
        return
    path = expanded(source)
    name = "Standard input" if path == "-" else path
    try:
        with _opened(path, errors) as text:
            yield from _split(text, name, skips)
    except UnicodeDecodeError:
        raise InputError(f"{name} is {NOT_UTF_8}.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {name}: {getattr(error, 'strerror', None) or error}."
        ) from None


def _readable(source: Source) -> Iterator[tuple[int | None, Json]]:
    for line, record in scan(source):
        if isinstance(record, RecordError):
            record.line = line
            raise record
        yield line, record


def read_records(path: PathLike) -> Iterator[Json]:
    """Each record of a file, as a dictionary. `-` is standard input."""
    return (record for _, record in _readable(path))


def find_record(source: Source, match: int | str | None) -> tuple[int | None, Json]:
    """The line and the record of a match, by default the first. Unnumbered ones count from 0."""
    for index, (line, record) in enumerate(_readable(source)):
        number = index if record.get("match") is None else record["match"]
        if match in (None, number) or str(match) == str(number):
            return line, record
    name = "That record" if isinstance(source, dict) else os.fspath(source)
    raise InputError(f"{name} has no match {match!r}. Its last is {reprlib.repr(number)}.")
