"""Match records of earlier formats, as records of the newest."""

from typing import Any


def migrated(record: dict[str, Any], version: int) -> dict[str, Any]:
    """A record with only today's meanings. In format 1, "titles" was free for its author's use."""
    return record | {"titles": None} if version < 2 else record
