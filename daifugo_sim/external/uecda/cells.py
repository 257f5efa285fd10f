"""Cards as the contest writes them: in five rows of 15 cells.

The rows are spades, hearts, diamonds, clubs, and one for the joker alone. The columns are the
places from below the 3 to above the 2. Cell 15r + c is in row r and column c.
"""

from typing import NamedTuple

from daifugo_sim.core.cards import JOKER, RANKS, REAL, Cards
from daifugo_sim.core.legality import start_of
from daifugo_sim.core.moves import LONE_JOKER, PASS, Move, declared, is_sequence, rank, size
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.notation.cards import format_cards, plays_of

COLUMNS = 15
NO_CELL, JOKERS_ROW = 255, 4
IN_HAND = COLUMNS * JOKERS_ROW + 1

_LONE = COLUMNS - 1  # any cell of a suit would do


class Cells(NamedTuple):
    """The real cards, and where the joker is. `flaw` says what else a sender has marked."""

    real: Cards = 0
    joker: int = NO_CELL
    flaw: str = ""

    @property
    def cards(self) -> Cards:
        """The cards, wherever the joker is."""
        if self.flaw:
            raise IllegalMoveError(f"The table has {self.flaw}", "U24")
        return self.real | JOKER * (self.joker != NO_CELL)


def cell_of(index: int) -> int:
    """The cell of the card at this index of a bitboard. It may be below the 3 or above the 2."""
    return COLUMNS * (3 - index % 4) + index // 4 + 1


CARD_IN = {cell_of(index): 1 << index for index in range(4 * RANKS)}


def cells_of_hand(hand: Cards) -> Cells:
    """The cells of a hand or of a gift, in which the joker has a row of its own."""
    return Cells(hand & REAL, IN_HAND if hand & JOKER else NO_CELL)


def cells_of_move(move: Move) -> Cells:
    """The cells of a play or of the pass. A joker goes in the cell of the card it stands for."""
    real = move & REAL
    if not move & JOKER:
        return Cells(real)
    if is_sequence(move):
        places = range(start_of(move), start_of(move) + 4 * size(move), 4)
        gap = next(n for n in places if n < 0 or not (real >> n) & 1)
        return Cells(real, cell_of(gap))
    if declared(move):
        return Cells(real, cell_of(4 * rank(move) + lowest_index(declared(move))))
    return Cells(real, COLUMNS * JOKERS_ROW + rank(move) + 1 if real else _LONE)


def move_in(cells: Cells) -> Move:
    """The move that some cells stand for. What is no play anywhere is an `IllegalMoveError`."""
    if not cells.cards:
        return PASS
    if cells.cards == JOKER and cells.joker < COLUMNS * JOKERS_ROW:
        return LONE_JOKER
    for play in plays_of(cells.cards, at_the_contest=True):
        if cells_of_move(play) == cells:
            return play
    place = ", with the joker at [{}][{}],".format(*divmod(cells.joker, COLUMNS))
    written = format_cards(cells.cards) + place * (cells.joker != NO_CELL)
    raise IllegalMoveError(f"{written} is neither a group nor a sequence", "U24")
