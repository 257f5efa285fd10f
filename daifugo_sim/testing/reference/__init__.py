"""The rules of Daifugo in plain Python: a second statement of them, to test the engine against.

It is slow, and shares no code with the engine. Cards and moves are card text in its written form
("5h JK 7h", "pass"), and rules are names as `--rule` takes them, or callables for rules of one's
own. Comments cite the rules by clause.
"""

from daifugo_sim.testing.reference.cards import (
    DECK,
    JOKER,
    PASS,
    RANKS,
    SUITS,
    cards_of,
    without,
    written,
)
from daifugo_sim.testing.reference.match import Match
from daifugo_sim.testing.reference.options import HOUSE_RULES, Options
from daifugo_sim.testing.reference.own import Effect, PlayFacts
from daifugo_sim.testing.reference.plays import (
    Play,
    Position,
    clears,
    describe,
    effect_of,
    greedy_move,
    groups,
    is_foul,
    is_inverted,
    is_revolution,
    legal_moves,
    locked_suits,
    reverses,
    sequences,
    skips,
    strength,
)
from daifugo_sim.testing.reference.rule_sets import options_of, rule_names

__all__ = [
    "DECK",
    "HOUSE_RULES",
    "JOKER",
    "PASS",
    "RANKS",
    "SUITS",
    "Effect",
    "Match",
    "Options",
    "Play",
    "PlayFacts",
    "Position",
    "cards_of",
    "clears",
    "describe",
    "effect_of",
    "greedy_move",
    "groups",
    "is_foul",
    "is_inverted",
    "is_revolution",
    "legal_moves",
    "locked_suits",
    "options_of",
    "reverses",
    "rule_names",
    "sequences",
    "skips",
    "strength",
    "without",
    "written",
]
