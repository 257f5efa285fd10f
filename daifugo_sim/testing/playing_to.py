"""Positions that are found by playing to them, at tables where none can be built directly.

A route (see `reaching`) counts on every card staying where it was dealt, and on knowing what each
play does. Choices, blind cards and own rules upset that. So here the reference plays a hand at
random, with a taste for long tables, and one of its positions is taken.
"""

import random

from daifugo_sim.testing import reference
from daifugo_sim.testing.reference import JOKER, PASS, Options, Position


def must_be_played_to(options: Options) -> bool:
    """Whether no route can be built under these options."""
    return bool(options.give or options.discard or options.bomb or options.blind or options.own)


def stacked_deal(
    options: Options, rng: random.Random, by_suit: bool, shuffled: int, sizes: list[int]
) -> list[str]:
    """Hands of these sizes, from a deck sorted by suit or by rank with so many cards shuffled."""
    deck = list(options.deck)
    if by_suit:
        deck.sort(key=lambda card: "cdhsK".index(card[1]))  # jokers last
    places = rng.sample(range(len(deck)), shuffled)
    for place, card in zip(sorted(places), [deck[place] for place in places], strict=True):
        deck[place] = card
    deck = reference.without(deck, rng.sample([c for c in deck if c != JOKER], options.blind))
    held = [[deck.pop(0) for _ in range(min(sizes))] for _ in sizes]
    for hand, size in zip(held, sizes, strict=True):
        hand += [deck.pop() for _ in range(size - len(hand))]
    return [reference.written(hand) for hand in held]


def _tells_its_order(position: Position) -> bool:
    """Whether the order in force follows from the table's plays, as under own rules it may not."""
    try:
        reference.legal_moves(**position)
    except ValueError:
        return False
    return True


def position_played_to(options: Options, rng: random.Random) -> Position:
    """A position in which a play or a pass is due."""
    shuffled = rng.choice((10, 25, len(options.deck)))
    deal = stacked_deal(options, rng, rng.random() < 0.5, shuffled, rng.choice(options.hand_sizes))
    match, found = reference.Match([deal], options), list[Position]()
    while not match.over and len(found) < 30:
        moves = match.legal_moves()
        if match.task == "play":
            position = match.position()
            position.pop("inverted", None)
            found += [position] * _tells_its_order(position)
        plays = [move for move in moves if move != PASS] or moves
        match.play(match.greedy() if rng.random() < 0.5 else rng.choice(plays))
    return rng.choices(found, [1 + len(each["table"]) for each in found])[0]
