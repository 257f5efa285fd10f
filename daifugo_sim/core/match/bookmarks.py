"""Going back to an earlier decision of the same hand.

Most of a match's memory is room for its lists of turns and choices. Those only grow, so a bookmark
leaves them out, and is a thirtieth of the size.
"""

import numpy as np

from daifugo_sim.core.match.memory import MATCH, SCRATCH, SEEN
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.addresses import array_at, place_of
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type


def _word_of(dtype: np.dtype[np.record], field: str) -> int:
    return int(dtype.fields[field][1]) // 8  # type: ignore[index]


_SEEN_AT = _word_of(MATCH, "seen")
_CHANGING = (
    (0, _SEEN_AT + _word_of(SEEN, "rules")),
    (_SEEN_AT + _word_of(SEEN, "discarded"), _SEEN_AT + _word_of(SEEN, "options")),
    (_word_of(MATCH, "handed_on"), _word_of(MATCH, "chosen")),
)
"""The stretches of a match's words that a hand can change, but for the lists and the scratch."""

_WORDS = sum(stop - start for start, stop in _CHANGING)

BOOKMARK = record_type(words=(np.int64, _WORDS), scratch=(SCRATCH, MAX_SEATS))


@jitable
def mark(match: Record, bookmark: Record, with_scratch: bool) -> None:
    """Keep the present decision. The scratch is needed only if a strategy may keep notes."""
    words, kept = array_at(place_of(match), np.int64, _CHANGING[-1][1]), 0
    for start, stop in _CHANGING:
        for word in range(stop - start):
            bookmark.words[kept + word] = words[start + word]
        kept += stop - start
    for seat in range(match.seen.rules.players if with_scratch else 0):
        bookmark.scratch[seat] = match.scratch[seat]


@jitable
def go_back(match: Record, bookmark: Record, with_scratch: bool) -> None:
    """Put a match back to the decision that `mark` kept."""
    words, kept = array_at(place_of(match), np.int64, _CHANGING[-1][1]), 0
    for start, stop in _CHANGING:
        for word in range(stop - start):
            words[start + word] = bookmark.words[kept + word]
        kept += stop - start
    for seat in range(match.seen.rules.players if with_scratch else 0):
        match.scratch[seat] = bookmark.scratch[seat]
