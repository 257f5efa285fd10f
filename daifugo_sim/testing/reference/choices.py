"""V15: the choices that follow a play, as text such as "bomb Q", "give 4c" and "discard JK"."""

from collections.abc import Sequence

from daifugo_sim.testing.reference.cards import JOKER, RANKS
from daifugo_sim.testing.reference.own import Effect
from daifugo_sim.testing.reference.plays import strength


def tasks_of(effect: Effect) -> list[str]:
    """The choices that the maker of a play owes, in the order in which they are made."""
    return ["bomb"] * effect.bomb + ["give"] * effect.give + ["discard"] * effect.discard


def legal_choices(task: str, cards: Sequence[str]) -> list[str]:
    """Every choice of the holder of these cards, sorted as text. V2: two jokers make one."""
    return sorted(f"{task} {each}" for each in (RANKS if task == "bomb" else set(cards)))


def greedy_choice(task: str, cards: Sequence[str], inverted: bool) -> str:
    """The choice of the `greedy` baseline: its weakest card, or that card's rank."""
    weakest = min(cards, key=lambda card: (strength(card, inverted), card))
    if task == "bomb":
        return f"bomb {'3' if weakest == JOKER else weakest[0]}"
    return f"{task} {weakest}"


def after_bomb(cards: Sequence[str], rank: str) -> list[str]:
    """What a bomb leaves of these cards. It takes no joker."""
    return [card for card in cards if card == JOKER or card[0] != rank]
