"""Cards and moves as text."""

import functools
from itertools import repeat

from daifugo_sim.core.cards import JOKER, RANKS, REAL, Cards, column
from daifugo_sim.core.legality import is_play, sequence_at
from daifugo_sim.core.moves import PASS, Move, as_group, is_sequence, rank, size
from daifugo_sim.errors import AmbiguousError, IllegalMoveError, MalformedError
from daifugo_sim.jit.bits import highest_index, lowest_index
from daifugo_sim.notation.spellings import indices_of, is_pass

RANK_LETTERS, SUIT_LETTERS = "3456789TJQKA2", "cdhs"
CARD_NAMES = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "JK")
TITLE_NAMES = ("Millionaire", "Rich", "Poor", "Beggar")

_BITS = {name: 1 << index for index, name in enumerate(CARD_NAMES)}


def _indices(text: str) -> list[int]:
    indices: list[int] = []
    for index in indices_of(text):
        if index in indices:
            raise MalformedError(f"{CARD_NAMES[index]} is there twice. The deck has one of each.")
        indices.append(index)
    return indices


def parse_cards(text: str) -> Cards:
    """The bitboard of some cards, written in any order."""
    if isinstance(text, str):  # most text is as we write it, and each word adds one card
        words = text.split()
        cards = sum(map(_BITS.get, words, repeat(0)))
        if cards.bit_count() == len(words):
            return cards
    return sum(1 << index for index in _indices(text))


def plays_of(cards: Cards) -> list[Move]:
    """Each play that is made of exactly these cards: two if the joker fits at either end."""
    real, length = cards & REAL, size(cards)
    low, high = lowest_index(real), highest_index(real)
    if not real or low // 4 == high // 4:
        return [as_group(cards)] if is_play(as_group(cards)) else []
    starts = sorted({low, high - 4 * (length - 1)})
    sequences = [sequence_at(real, at, length) for at in starts if at >= 0 and length <= RANKS]
    return [play for play in sequences if play & (REAL | JOKER) == cards and is_play(play)]


def parse_move(text: str) -> Move:
    """A play or the pass, from text in any order that leaves one meaning."""
    if is_pass(text):
        return PASS
    indices = _indices(text)
    if not indices:
        raise MalformedError("A move cannot be empty. Write its cards, or pass.")
    cards = sum(1 << index for index in indices)
    plays = plays_of(cards)
    if not plays:
        one_rank = len({index // 4 for index in indices} - {RANKS}) == 1
        raise IllegalMoveError(
            f"{format_cards(cards)} is neither a group of 1 to 4 cards of one rank "
            "nor a sequence of 3 or more in one suit",
            "P1" if one_rank else "P2",
        )
    written = " ".join(CARD_NAMES[index] for index in indices)
    for play in plays:
        if len(plays) == 1 or format_move(play) == written:
            return play
    spellings = " or ".join(repr(format_move(play)) for play in plays)
    raise AmbiguousError(
        f"{text.strip()!r} has two meanings. Write the joker in its place: {spellings}."
    )


def format_cards(cards: Cards) -> str:
    """The cards of a bitboard or of a move, in written order."""
    names, rest = [], int(cards) & (REAL | JOKER)
    while rest:
        names.append(CARD_NAMES[(rest & -rest).bit_length() - 1])
        rest &= rest - 1
    return " ".join(names)


@functools.lru_cache(maxsize=8192)
def format_move(move: Move) -> str:
    """A move as text, with the joker of a sequence in its place."""
    if move == PASS:
        return "pass"
    if not (is_sequence(move) and is_play(move)):
        return format_cards(move)
    run = column(size(move)) << 4 * rank(move) + lowest_index(move) % 4
    return " ".join(name if move & _BITS[name] else "JK" for name in format_cards(run).split())
