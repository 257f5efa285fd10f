"""The memory of the lanes."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.calling import QUESTION
from daifugo_sim.core.match.deciding import SEATED
from daifugo_sim.core.match.memory import MATCH, OFFER
from daifugo_sim.core.moves import DEALT_MOVES, Move
from daifugo_sim.core.plays import Play, move_of
from daifugo_sim.core.suited.turns import GAMES
from daifugo_sim.core.table import MAX_TURNS
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH
from daifugo_sim.jit.records import CACHE_LINE, record_type

SEAT, RANKS, CODE, DECLARED = range(4)
"""The rows in which a turn is kept. The first has a packed `Choice`: for a play, its seat."""

PATIENCE = 7
"""Lanes whose hands have ended wait for every eighth turn, and are refilled together."""

RING = (1 << (MAX_TURNS + PATIENCE).bit_length()) - 1
"""The mask of a ring of turns, with room for the longest hand and that wait."""

_WORDS = (np.int16, (WIDTH,))

_WORDS_OF_A_LANE = (
    "row",  # of its match in the chunk
    "deal",  # where its first hand lies among the deals
    "began",  # the clock at this hand's first turn
    "caught_up",  # turns that the record has
    "chosen",  # how many of those were choices
    "usable",  # the cards in turn that no lock bars
)
_PARTS: dict[str, Any] = {
    "gap": np.int64,  # so that the moves start a cache line
    "offer": record_type("count", moves=(np.int64, DEALT_MOVES), spare=(np.int64, DEALT_MOVES)),
    "seated": SEATED,
    "match": MATCH,
}
_SHORT_BY = -record_type(*_WORDS_OF_A_LANE, **_PARTS).itemsize % CACHE_LINE
LANE = record_type(*_WORDS_OF_A_LANE, **_PARTS, padding=(np.uint8, _SHORT_BY))
WORKSPACE = record_type(
    streams=(np.int64, (WIDTH,)),  # of each lane's decision when the clock was 0
    games=GAMES,
    random_seats=_WORDS,
    called_seats=_WORDS,
    numbers=_WORDS,
    top=(np.int16, (4, WIDTH)),  # each lane's last play
    ranks=(np.int16, (7, WIDTH)),  # by a group's length: where one may be played
    unranked=_WORDS,
    turns=(np.int16, (RING + 1, 4, WIDTH)),
    entries=(np.int64, (WIDTH,)),  # to which the lanes' questions are put
    questions=(QUESTION, (WIDTH,)),
    lanes=(LANE, (WIDTH,)),
    **dict.fromkeys(("seed", "first", "seat_mode"), np.int64),
    started=np.int64,  # matches
    keeps_turns=np.int64,  # even where no strategy is called, for logs
    reads=np.int64,  # the parts of the view that any of the strategies reads
    clock=np.int64,  # turns that each lane has taken
    answers=np.int64,  # the address of the code that asks strategies
    irregular=np.int64,  # of that which takes the turns that the masks cannot list
    refill=np.int64,  # and of that which starts hands
    only_entry=np.int64,  # if all the called players have the same, and else 0
    offer=OFFER,  # for those irregular turns
)
"""All that a chunk needs. It is one allocation, so threads share no cache lines."""

WORKSPACE_TYPE = numba.from_dtype(WORKSPACE)


@jitable
def move_in(rows: NDArray[Any], index: int, rules: Masks) -> Move:
    """One lane's move, from the rows of a turn."""
    declared = int(rows[DECLARED, index]) if rules.declares else 0
    return move_of(Play(int(rows[RANKS, index]), int(rows[CODE, index]), declared))
