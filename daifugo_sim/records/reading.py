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
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from daifugo_sim.core.course import Course
from daifugo_sim.core.setup import MAX_HANDS, MAX_MATCHES, MAX_SEED
from daifugo_sim.core.table import SEATS
from daifugo_sim.errors import InputError, RecordError
from daifugo_sim.files import PathLike
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.records.checking import blaming, field, follow
from daifugo_sim.records.writing import FORMAT, Json

MAX_CHARACTERS = 4_000_000
MAX_DEPTH = 50

# An array's punctuation, the marks that editors leave, comment lines and Markdown fences.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\ufeff\x1a\x1e]+|(?:#|//|```).*)*+")


def _number(text: str) -> float:
    """Some languages have only floats, and write seat 2 as 2.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


@contextlib.contextmanager
def _opened(path: PathLike) -> Iterator[TextIO]:
    with contextlib.ExitStack() as stack:
        stream: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(gzip.open(stream))
        text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), "replace")
        stack.callback(text.detach)  # standard input is not ours to close
        yield text


def _too_deep(record: Any) -> bool:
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


def _decode(buffer: str, start: int, line: int) -> tuple[Json | RecordError, int]:
    """The record that starts here, or what is wrong with it, and where it ends."""
    try:
        record, end = _DECODER.raw_decode(buffer, start)
        too_deep = type(record) is dict and _too_deep(record)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        record, too_deep = RecordError(f"This is not JSON: {getattr(error, 'msg', error)}"), False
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


def _split(text: TextIO, name: str) -> Iterator[tuple[int, Json | RecordError]]:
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
            record, end = _decode(buffer, at, line)
            found = True
            yield line, record
        line, at = line + buffer.count("\n", at, end), end
    if not found:
        raise InputError(f"{name} is empty: it holds no match records.")


def scan(path: PathLike) -> Iterator[tuple[int, Json | RecordError]]:
    """Each record of a file with its line, or in its place the reason that it cannot be read."""
    name = "Standard input" if path == "-" else os.fspath(path)
    try:
        with _opened(path) as text:
            yield from _split(text, name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {name}: {getattr(error, 'strerror', None) or error}."
        ) from None


@contextlib.contextmanager
def at_line(line: int) -> Iterator[None]:
    """Give a line to any complaint about a record."""
    try:
        yield
    except RecordError as error:
        error.line = line
        raise


def _readable(path: PathLike) -> Iterator[tuple[int, Json]]:
    for line, record in scan(path):
        if isinstance(record, RecordError):
            record.line = line
            raise record
        yield line, record


def read_records(path: PathLike) -> Iterator[Json]:
    """Each record of a file, as a dictionary. `-` is standard input."""
    return (record for _, record in _readable(path))


def find_record(path: PathLike, match: int | None) -> tuple[int, Json]:
    """The line and the record of a match, by default the first. Unnumbered ones count from 0."""
    for index, (line, record) in enumerate(_readable(path)):
        number = index if record.get("match") is None else record["match"]
        if match in (None, number):
            return line, record
    raise InputError(f"{os.fspath(path)} has no match {match}. Its last is {reprlib.repr(number)}.")


class Reading(NamedTuple):
    """A record, played through."""

    course: Course
    players: list[str] | None
    is_seeded: bool


def read(record: Json, rules: RulesLike, implied_passes: bool, may_stop: bool) -> Reading:
    """Check a record's keys and follow its hands. `rules` serve if it names none."""
    if (version := field(record, "format", int, FORMAT)) > FORMAT:
        raise InputError(
            f"These records are in format {version}, and this version reads up to {FORMAT}. "
            "Upgrade daifugo-sim."
        )
    if version < 1:
        raise RecordError(f"There is no format {version}")
    count = len(field(record, "hands", list))
    if count > MAX_HANDS:
        raise InputError(f"A record may have {MAX_HANDS:,} hands, and this one has {count:,}.")
    if not count:
        raise RecordError("The record has no hands")
    players = field(record, "players", list, None)
    if players is not None and [type(name) for name in players] != [str] * SEATS:
        raise RecordError('"players" must be four names, by seat')

    seed, number = field(record, "seed", int, -1), field(record, "match", int, -1)
    is_seeded = 0 <= seed <= MAX_SEED and 0 <= number < MAX_MATCHES
    rest = record["unfinished"] if may_stop and type(record.get("unfinished")) is dict else {}
    with blaming(None):
        setup = setup_from(
            seed if is_seeded else 0,
            field(record, "rules", list, rules),
            max(count, field(rest, "hands", int, count)),
            field(rest, "seats", str, "balanced"),
        )
    course = follow(record, setup, number if is_seeded else 0, implied_passes, may_stop)
    return Reading(course, players, is_seeded)
