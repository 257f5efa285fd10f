"""Cards and moves as text."""

import functools
import re
from collections.abc import Callable
from itertools import repeat
from operator import getitem, index
from typing import Any, cast

import numpy as np

from daifugo_sim.arrays import ONE, for_each_distinct, is_many, joined_texts, like, words_of
from daifugo_sim.core.cards import (
    CARDS,
    RANKS,
    REAL,
    SECOND_JOKER,
    Cards,
    union,
)
from daifugo_sim.core.legality import (
    is_beyond_the_ends,
    is_play,
    must_declare,
    run_at,
    sequence_at,
    start_of,
)
from daifugo_sim.core.moves import (
    DECLARED_SHIFT,
    PASS,
    Move,
    as_group,
    declared,
    is_sequence,
    rank,
    size,
)
from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import AmbiguousError, IllegalMoveError, MalformedError
from daifugo_sim.jit.bits import highest_index, lowest_index
from daifugo_sim.notation.rules import RulesLike, options_from
from daifugo_sim.notation.spellings import CARD_NAMES, card_names, is_pass, written_cards

TITLE_NAMES = ("Millionaire", "Rich", "Commoner", "Poor", "Beggar")

_BITS = {name: 1 << index for index, name in enumerate(CARD_NAMES)}
_KEPT = 8192  # texts, in each cache. A strategy in Python asks for the same ones over and over
_DECLARED = re.compile(r"[=＝]\s*([^\s,]*)")


def titles_for(players: int) -> list[str]:
    """The title of each place (V1)."""
    first, second, *_, second_last, last = TITLE_NAMES
    middle = [TITLE_NAMES[2]] * (players - 4 if players > 3 else 1)
    return [first, second, *middle, second_last, last] if players > 3 else [first, *middle, last]


def _bitboard(names: list[str]) -> Cards:
    """The bitboard of some cards' names. More of a card than any deck has is an error."""
    cards = 0
    for name in names:
        if name == "JK" and cards & SECOND_JOKER:
            raise MalformedError("JK is there three times. No deck has more than two jokers.")
        if name != "JK" and cards & _BITS[name]:
            raise MalformedError(f"{name} is there twice. The deck has one of each.")
        cards = union(cards, _BITS[name])
    return cards


def _parse_each(parse: Callable[[str], int], texts: Any) -> Any:
    """Parse an array or a Series of texts, each different one only once."""
    return like((texts,), for_each_distinct(parse, np.asarray(texts, object), np.int64))


def parse_cards(text: str) -> Cards:
    """The bitboard of some cards, written in any order."""
    if isinstance(text, str):  # most text is as we write it, and each word adds one card
        words = text.split()
        cards = sum(map(_BITS.get, words, repeat(0)))
        return cards if cards.bit_count() == len(words) else _cards_in(text)
    return _parse_each(parse_cards, text) if is_many(text) else _bitboard(card_names(text))


@functools.lru_cache(maxsize=_KEPT)
def _cards_in(text: str) -> Cards:
    return _bitboard(card_names(text))


def plays_of(cards: Cards, at_the_contest: bool = False, beyond_ends: bool = False) -> list[Move]:
    """Each play that is made of exactly these cards: several if a joker has several places."""
    real, length = cards & REAL, size(cards)
    low, high = lowest_index(real), highest_index(real)
    if not real or low // 4 == high // 4:
        suits = (1, 2, 4, 8) if at_the_contest and must_declare(cards) else (0,)
        return [*filter(is_play, (as_group(cards) | suit << DECLARED_SHIFT for suit in suits))]
    # A rank is four bits. Try each start from which a run of this length spans the real cards.
    starts = range(high - 4 * (length - 1), low + 1, 4)
    sequences = [sequence_at(real, at, length) for at in starts if at >= -4 and length <= RANKS]
    plays = [play for play in sequences if (play & CARDS) == cards and is_play(play)]
    return [play for play in plays if at_the_contest or beyond_ends or not is_beyond_the_ends(play)]


def stands_for(play: Move) -> Cards:
    """The real cards in whose places a play's jokers stand, where they have any."""
    if is_sequence(play):
        return run_at(start_of(play), size(play)) & ~play
    return declared(play) << (4 * rank(play))


def _declaration(text: str) -> tuple[str, Cards]:
    """Some text less any `=5h` after its joker, and that card."""
    found = _DECLARED.search(text)
    if not found:
        return text, 0
    before, card = text[: found.start()], card_names(found[1])
    if card_names(before)[-1:] != ["JK"] or len(card) != 1 or card == ["JK"]:
        raise MalformedError(f"Cannot read {text.strip()[:40]!r}. Declare a joker as in 5c JK=5h.")
    return f"{before} {text[found.end() :]}", _BITS[card[0]]


def parse_move(text: str, rules: RulesLike = None) -> Move:
    """A play or the pass, from text in any order that leaves one meaning.

    Few `rules` bear on that: under `uecda` and `sequence-jokers=beyond`, `JK 3h 4h` starts below
    the 3.
    """
    if isinstance(text, str) and (rules is None or isinstance(rules, (str, Rules))):
        return _cached_move_in(text, rules)
    if is_many(text):
        return cast(Move, _parse_each(functools.partial(parse_move, rules=rules), text))
    return _move_in(text, rules)


def _move_in(text: str, rules: RulesLike) -> Move:
    """The one move that some text means. A declared joker (`JK=5h`) is read as at the contest."""
    if is_pass(text):
        return PASS
    bare, card = _declaration(text)
    names = card_names(bare)
    if not names:
        raise MalformedError("A move cannot be empty. Write its cards, or pass.")
    cards, options = _bitboard(names), options_from(rules)
    plays = plays_of(cards, bool(card) or options.uecda, options.sequence_jokers == "beyond")
    if not plays:
        raise IllegalMoveError(
            f"{format_cards(cards)} is neither a group of one rank "
            "nor a sequence of 3 or more in one suit",
            "P2",
        )
    if card and not (plays := [play for play in plays if stands_for(play) == card]):
        reason = f"In {format_cards(cards)}, the joker cannot stand for {format_cards(card)}"
        raise IllegalMoveError(reason, "U5")
    for play in plays:
        if len(plays) == 1 or format_move(play) == " ".join(names):
            return play
    spellings = " or ".join(repr(format_move(play)) for play in plays)
    fix = "Write the joker in its place" if is_sequence(plays[0]) else "Declare the joker's suit"
    raise AmbiguousError(
        f"{text.strip()!r} has {'two' if len(plays) == 2 else 'three'} meanings. "
        f"{fix}: {spellings}."
    )


_cached_move_in = functools.lru_cache(maxsize=_KEPT)(_move_in)


def _is_several(value: Any) -> bool:
    return not isinstance(value, ONE) and (is_many(value) or isinstance(value, list | tuple))


@functools.cache
def _texts_by_byte() -> list[list[str]]:
    """For each byte of a bitboard, the text of each of its values."""
    places = range(0, 64, 8)
    return [[" ".join(written_cards(byte << at & CARDS)) for byte in range(256)] for at in places]


def format_each(many: Any) -> Any:
    """`format_cards` for an array or a Series. It joins the texts of each bitboard's bytes."""
    words = (words_of(many) & CARDS).astype("<i8", order="C")
    parts = words.reshape(-1, 1).view(np.uint8)
    rows, places = np.nonzero(parts)
    picks = parts[rows, places] + 256 * places
    lengths = np.bincount(rows, minlength=len(parts))
    texts = [text for by_value in _texts_by_byte() for text in by_value]
    return like((many,), joined_texts(texts, picks, lengths, " ").reshape(words.shape))


def format_cards(cards: Cards) -> str:
    """The cards of a bitboard or of a move, in written order."""
    if _is_several(cards):
        return cast(str, format_each(cards))
    return cards_text(int(cards))


@functools.lru_cache(maxsize=_KEPT)
def cards_text(cards: Cards) -> str:
    """`format_cards` for a plain integer, which is quicker."""
    parts = (cards & CARDS).to_bytes(8, "little")
    return " ".join(filter(None, map(getitem, _texts_by_byte(), parts)))


def format_move(move: Move) -> str:
    """A move as text, with the jokers of a sequence in their places."""
    if isinstance(move, ONE):
        return move_text(index(move))
    if not _is_several(move):
        return move_text(move)
    return cast(str, like((move,), for_each_distinct(move_text, words_of(move), object)))


@functools.lru_cache(maxsize=_KEPT)
def move_text(move: Move) -> str:
    """`format_move` for a plain integer, which is quicker."""
    if move == PASS:
        return "pass"
    if not (is_sequence(move) and is_play(move)):
        is_declared = declared(move) and is_play(move)
        return format_cards(move) + (f"={format_cards(stands_for(move))}" if is_declared else "")
    return " ".join(written_cards(move))
