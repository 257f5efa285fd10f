"""Cards as text. Two jokers are alike (V2), so a hand is a list of cards and never a set."""

from collections.abc import Iterable

RANKS = "3456789TJQKA2"  # C3
SUITS = "cdhs"
JOKER = "JK"
PASS = "pass"
REAL_CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
DECK = (*REAL_CARDS, JOKER)  # C2


def written(cards: Iterable[str]) -> str:
    """Some cards as text, in written order."""
    return " ".join(sorted(cards, key=DECK.index))


def cards_of(play: str) -> list[str]:
    """The cards that a play takes from the hand. U5: "JK=5h" is the joker, with a declared suit."""
    return [card.partition("=")[0] for card in play.split()]


def without(cards: Iterable[str], taken: Iterable[str]) -> list[str]:
    """What is left of the cards. To take a card that is not there is a ValueError."""
    left = list(cards)
    for card in taken:
        left.remove(card)
    return left
