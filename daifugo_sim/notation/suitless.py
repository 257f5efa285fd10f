"""Cards that a person has written without their suits, where a suit cannot matter."""

from collections.abc import Callable, Sequence

from daifugo_sim.core.cards import RANKS, Cards, jokers_in
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.values import RANK_LETTERS
from daifugo_sim.errors import AmbiguousError, InputError
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.notation.spellings import card_names, rank_named, words_in

_SUITS = "cdhs"
_SHORTEST_SEQUENCE = 3


def _may_be_in_a_sequence(card: str, hand: Cards, rules: Rules) -> bool:
    """Whether a card has enough neighbours of its suit in a hand, with the hand's jokers."""
    rank, suit = RANK_LETTERS.index(card[0]), _SUITS.index(card[1])
    held = [each == rank or (hand >> 4 * each + suit) & 1 for each in range(RANKS)]
    starts = range(max(0, rank - 2), min(rank, RANKS - _SHORTEST_SEQUENCE) + 1)
    most = max(sum(held[start : start + _SHORTEST_SEQUENCE]) for start in starts)
    jokers = jokers_in(hand) * (rules.sequence_jokers != "none")
    return not rules.no_sequences and most + jokers >= _SHORTEST_SEQUENCE


def why_suit_matters(card: str, hand: Cards, rules: Rules) -> str:
    """Why a real card is not as good as any other of its rank, beside a hand. If it is, nothing."""
    if rules.suit_lock or rules.partial_lock or rules.uecda:
        return "suits can lock at this table"
    if rules.own:
        return "a rule of your own may look at suits"
    if rules.spade_three and card[0] == "3":
        return "the 3 of spades beats a joker"
    return "it could make a sequence" if _may_be_in_a_sequence(card, hand, rules) else ""


def _parted(text: str) -> tuple[list[str], list[str]]:
    """Some text's words that are cards, and the letters of those that are only ranks."""
    ranks = [(word, rank_named(word)) for word in words_in(text)]
    bare = [RANK_LETTERS[rank] for _, rank in ranks if rank is not None]
    return [name for word, rank in ranks if rank is None for name in card_names(word)], bare


class Suits:
    """Gives each bare rank of a position a suit, that none of its `texts` has taken."""

    def __init__(self, rules: Rules, *texts: str) -> None:
        self._rules = rules
        self._taken = {card for text in texts for card in _parted(text)[0]}
        self.chosen = list[str]()

    def _free(self, rank: str) -> list[str]:
        if not (free := [rank + suit for suit in _SUITS if rank + suit not in self._taken]):
            raise InputError(f"There are more than four cards of rank {rank}.")
        return free

    def _check(self, cards: Sequence[str], hand: Cards) -> None:
        """Refuse any of these cards whose suit could matter beside a hand."""
        reasons = {
            card: why for card in cards if (why := why_suit_matters(card, hand, self._rules))
        }
        if reasons:
            card, why = next(iter(reasons.items()))
            ranks = ", ".join(dict.fromkeys(each[0] for each in reasons))
            raise AmbiguousError(f"Give the suit of each {ranks}, as in {card}, since {why}.")

    def _choose(self, rank: str, wished: Sequence[str]) -> str:
        """A free card of a rank, in the first of the `wished` suits that it can be."""
        free = self._free(rank)
        card = next((rank + suit for suit in wished if rank + suit in free), free[0])
        self._check([card], 0)
        self._taken.add(card)
        self.chosen.append(card)
        return card

    def _filled(self, text: str, choose: Callable[[str], str]) -> str:
        """Some text with a card in the place of each bare rank."""
        ranks = [(word, rank_named(word)) for word in words_in(text)]
        words = [word if rank is None else choose(RANK_LETTERS[rank]) for word, rank in ranks]
        return " ".join(words) if _parted(text)[1] else text

    def spread(self, text: str) -> str:
        """Some cards with the suits given out in turn, so that the unseen cards stay a fair mix."""
        return self._filled(text, lambda rank: self._choose(rank, _SUITS[len(self.chosen) % 4 :]))

    def hand(self, text: str) -> str:
        """A hand. A bare rank that some suits would put in a sequence is refused."""
        cards, bare = _parted(text)
        possible = [card for rank in dict.fromkeys(bare) for card in self._free(rank)]
        self._check(possible, parse_cards(" ".join(cards + possible)))
        return self.spread(text)

    def play(self, text: str) -> str:
        """A play. Its bare ranks share a suit where they can, as those of a sequence must."""
        cards, bare = _parted(text)
        suits = [card[1] for card in cards if card != "JK"] + [*_SUITS]
        shared = [suit for suit in suits if all(rank + suit in self._free(rank) for rank in bare)]
        return self._filled(text, lambda rank: self._choose(rank, shared))

    def among(self, text: str, hand: str) -> str:
        """Some of a hand's cards, once that has its suits."""
        left = [card for card in card_names(hand) if card not in (*_parted(text)[0], "JK")]

        def choose(rank: str) -> str:
            if not (theirs := [card for card in left if card[0] == rank]):
                raise InputError(f"The hand lacks a {rank}. Include the tribute.")
            left.remove(theirs[0])
            return theirs[0]

        return self._filled(text, choose)
