"""The many ways in which people and programs write cards."""

import re
import unicodedata

from daifugo_sim.core.cards import REAL, jokers_in
from daifugo_sim.core.legality import start_of
from daifugo_sim.core.moves import Move, is_sequence, size
from daifugo_sim.core.values import REAL_CARDS
from daifugo_sim.errors import MalformedError, WrongType

Written = str | list[str]
"""Cards as JSON has them: one text, or a text for each."""

JOKER_INDEX = 52
CARD_NAMES = (*REAL_CARDS, "JK")


def _numbered(spellings: list[str]) -> dict[str, int]:
    """Each word of some lines of synonyms, with the number of its line."""
    return {word: number for number, words in enumerate(spellings) for word in words.split()}


_SUITS = _numbered(
    ["c ♣ ♧ クラブ クローバー", "d ♦ ♢ ◆ ◇ ダイヤ ダイア", "h ♥ ♡ ❤ ハート", "s ♠ ♤ スペード"]
)
_RANKS = _numbered(
    [
        *(f"{number} 0{number}" for number in range(3, 10)),
        *("t 10", "j 11 ジャック", "q 12 クイーン", "k 13 キング", "a エース", "2 02"),
    ]
)
_JOKERS = dict.fromkeys(
    ["jk", "jo", "jkr", "joker", "ジョーカー", "ジョーカ", *"🃏🂿🃟"], JOKER_INDEX
)
_PICTURES = {  # Unicode has a row for each suit from the spades, with a knight after the jack
    chr(ord("🂡") + 16 * (3 - suit) + "a23456789tj-qk".index(letter)): 4 * _RANKS[letter] + suit
    for letter in "a23456789tjqk"
    for suit in range(4)
}
_RANK_FIRST = {r + s: 4 * rank + suit for r, rank in _RANKS.items() for s, suit in _SUITS.items()}
_SUIT_FIRST = {
    s + link + r: 4 * rank + suit
    for r, rank in (_RANKS | dict.fromkeys(["1", "01"], _RANKS["a"])).items()
    for s, suit in _SUITS.items()
    for link in ("", "ノ", "-", "_")
}
_ORDERS = [cards | _JOKERS | _PICTURES for cards in (_RANK_FIRST, _SUIT_FIRST)]
_ONE_CARD = _ORDERS[0] | _ORDERS[1]
_LONGEST = max(map(len, _SUIT_FIRST))

_WORD = re.compile(r"[^\s,，﹐︐、､・･;/|()\[\]]+")
_FOLDED = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ん") + 1)}
_FOLDED |= str.maketrans("", "", "\ufe0e\ufe0f")  # type: ignore[arg-type]  # text or emoji style


def words_in(text: str) -> list[str]:
    """The words of card text, whatever parts them."""
    if not isinstance(text, str):
        raise WrongType(f"Cards must be text such as '3c Th JK', not {text!r}.")
    return _WORD.findall(text)


def _folded(word: str) -> str:
    """A word without its differences of width, of case and between hiragana and katakana."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).lower().translate(_FOLDED)


def _run_together(word: str, cards: dict[str, int]) -> list[int] | None:
    """The cards of a word, each the longest that fits, or None if something is left over."""
    found, at = [], 0
    while at < len(word):
        pieces = (word[at : at + length] for length in range(min(_LONGEST, len(word) - at), 0, -1))
        if (piece := next((each for each in pieces if each in cards), None)) is None:
            return None
        found.append(cards[piece])
        at += len(piece)
    return found


def _cards_in(word: str) -> list[int]:
    """The indexes of the cards in a word. Within one word, all suits come first or all last."""
    if (folded := _folded(word)) in _ONE_CARD:
        return [_ONE_CARD[folded]]
    for cards in _ORDERS:
        if (found := _run_together(folded, cards)) is not None:
            return found
    raise MalformedError(
        f"{word[:20]!r} is not a card. Write a rank (3456789TJQKA2) and a suit (cdhs) in "
        "either order, or JK, with spaces between cards."
    )


def as_text(written: Written) -> str:
    """Cards as one text."""
    return written if isinstance(written, str) else " ".join(written)


def is_pass(text: str) -> bool:
    """Whether some text is the pass."""
    words = words_in(text)
    return len(words) == 1 and _folded(words[0]) in ("pass", "パス")


def rank_named(text: str) -> int | None:
    """The rank that some text is, from 0 for the 3s, if it is one."""
    return _RANKS.get(_folded(text))


def card_names(text: str) -> list[str]:
    """The cards as we write them, in the order given."""
    return [CARD_NAMES[index] for word in words_in(text) for index in _cards_in(word)]


def written_cards(move: Move) -> list[str]:
    """The names of the cards of a bitboard or a play. A sequence has its jokers in their places."""
    if is_sequence(move):
        bits = range(start_of(move), start_of(move) + 4 * size(move), 4)
        return [CARD_NAMES[n] if n >= 0 and ((move & REAL) >> n) & 1 else "JK" for n in bits]
    names, rest = [], move & REAL
    while rest:
        names.append(CARD_NAMES[(rest & -rest).bit_length() - 1])
        rest &= rest - 1
    return names + ["JK"] * jokers_in(move)
