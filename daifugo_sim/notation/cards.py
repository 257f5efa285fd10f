"""Cards and moves as text."""

import functools
from itertools import repeat

from daifugo_sim.core.cards import (
    CARDS,
    RANKS,
    REAL,
    SECOND_JOKER,
    Cards,
    column,
    jokers_in,
    together,
)
from daifugo_sim.core.legality import is_play, sequence_at, start_of
from daifugo_sim.core.moves import PASS, Move, as_group, is_sequence, size
from daifugo_sim.errors import AmbiguousError, IllegalMoveError, MalformedError
from daifugo_sim.jit.bits import highest_index, lowest_index
from daifugo_sim.notation.spellings import CARD_NAMES, card_names, is_pass

TITLE_NAMES = ("Millionaire", "Rich", "Commoner", "Poor", "Beggar")

_BITS = {name: 1 << index for index, name in enumerate(CARD_NAMES)}


def titles_for(players: int) -> list[str]:
    """The title of each place (V1)."""
    first, second, *_, second_last, last = TITLE_NAMES
    middle = [TITLE_NAMES[2]] * (players - 4 if players > 3 else 1)
    return [first, second, *middle, second_last, last] if players > 3 else [first, *middle, last]


def _bitboard(names: list[str]) -> Cards:
    cards = 0
    for name in names:
        if name == "JK" and cards & SECOND_JOKER:
            raise MalformedError("JK is there three times. No deck has more than two jokers.")
        if name != "JK" and cards & _BITS[name]:
            raise MalformedError(f"{name} is there twice. The deck has one of each.")
        cards = together(cards, _BITS[name])
    return cards


def parse_cards(text: str) -> Cards:
    """The bitboard of some cards, written in any order."""
    if isinstance(text, str):  # most text is as we write it, and each word adds one card
        words = text.split()
        cards = sum(map(_BITS.get, words, repeat(0)))
        if cards.bit_count() == len(words):
            return cards
    return _bitboard(card_names(text))


def plays_of(cards: Cards) -> list[Move]:
    """Each play that is made of exactly these cards: several if a joker fits at either end."""
    real, length = cards & REAL, size(cards)
    low, high = lowest_index(real), highest_index(real)
    if not real or low // 4 == high // 4:
        return [as_group(cards)] if is_play(as_group(cards)) else []
    starts = range(high - 4 * (length - 1), low + 1, 4)
    sequences = [sequence_at(real, at, length) for at in starts if at >= 0 and length <= RANKS]
    return [play for play in sequences if play & CARDS == cards and is_play(play)]


def parse_move(text: str) -> Move:
    """A play or the pass, from text in any order that leaves one meaning."""
    if is_pass(text):
        return PASS
    names = card_names(text)
    if not names:
        raise MalformedError("A move cannot be empty. Write its cards, or pass.")
    plays = plays_of(cards := _bitboard(names))
    if not plays:
        raise IllegalMoveError(
            f"{format_cards(cards)} is neither a group of one rank "
            "nor a sequence of 3 or more in one suit",
            "P2",
        )
    for play in plays:
        if len(plays) == 1 or format_move(play) == " ".join(names):
            return play
    spellings = " or ".join(repr(format_move(play)) for play in plays)
    raise AmbiguousError(
        f"{text.strip()!r} has {'two' if len(plays) == 2 else 'three'} meanings. "
        f"Write the joker in its place: {spellings}."
    )


def format_cards(cards: Cards) -> str:
    """The cards of a bitboard or of a move, in written order."""
    names, rest = [], int(cards) & REAL
    while rest:
        names.append(CARD_NAMES[(rest & -rest).bit_length() - 1])
        rest &= rest - 1
    return " ".join(names + ["JK"] * jokers_in(int(cards)))


@functools.lru_cache(maxsize=8192)
def format_move(move: Move) -> str:
    """A move as text, with the jokers of a sequence in their places."""
    if move == PASS:
        return "pass"
    if not (is_sequence(move) and is_play(move)):
        return format_cards(move)
    run = column(size(move)) << start_of(move)
    return " ".join(name if move & _BITS[name] else "JK" for name in format_cards(run).split())
