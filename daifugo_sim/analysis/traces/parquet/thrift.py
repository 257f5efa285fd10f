"""Thrift's compact encoding, in which Parquet describes its pages and its files."""

from typing import Any

Struct = dict[int, Any]
"""Fields by their numbers, which rise by at most 15 at a time. Those that are None are left out."""


class Long(int):
    """A number that its field declares to have 64 bits. A plain one has 32."""


_TYPES = {int: 5, Long: 6, bytes: 8, list: 9, dict: 12}


def varint(number: int) -> bytes:
    """Seven bits in each byte, lowest first. The top bit says that more follow."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def encode(value: Any) -> bytes:
    """A struct, a list of one type that is not empty, bytes, or a number that is not negative."""
    if isinstance(value, int):
        return varint(2 * value)
    if isinstance(value, bytes):
        return varint(len(value)) + value
    if isinstance(value, list):
        start = bytes([min(len(value), 15) << 4 | _TYPES[type(value[0])]])
        return (
            start + (varint(len(value)) if len(value) >= 15 else b"") + b"".join(map(encode, value))
        )
    parts, last = [], 0
    for number, field in value.items():
        if field is not None:
            parts += [bytes([number - last << 4 | _TYPES[type(field)]]), encode(field)]
            last = number
    return b"".join(parts) + b"\0"
