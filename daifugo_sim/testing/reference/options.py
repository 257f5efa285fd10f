"""The options of a rule set, and their names."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from daifugo_sim.testing.reference.cards import JOKER, REAL_CARDS
from daifugo_sim.testing.reference.own import OwnRule


@dataclass(frozen=True)
class Options:
    """A value for each option, in the order that records name them. A switch needs only a line."""

    jack_back: bool = False  # H1
    suit_lock: bool = False  # H2
    spade_three: bool = False  # H3
    fallen_millionaire: bool = False  # H4
    no_exchange: bool = False  # X1
    players: int = 4  # V1
    jokers: int = 1  # V2
    no_sequences: bool = False  # V3
    sequence_jokers: str = "any"  # V3
    big_groups: bool = False  # V4
    no_revolution: bool = False  # V5
    sequence_revolution: int | None = None  # V5
    no_overlap: bool = False  # V6
    equal_covers: bool = False  # V7
    pass_lock: bool = False  # V8
    stop: str = "8"  # V9
    reverse: str = ""  # V10
    skip: str = ""  # V11
    quiet_sequences: bool = False  # V12
    opener: str = "3d"  # V13
    leader: str = "beggar"  # V13
    foul_joker: bool = False  # V14
    foul_eight: bool = False  # V14
    foul_spade_three: bool = False  # V14
    foul_two: bool = False  # V14
    give: str = ""  # V15
    discard: str = ""  # V15
    bomb: str = ""  # V15
    rank_lock: bool = False  # V16
    partial_lock: bool = False  # V17
    completion: bool = False  # V18
    points: tuple[int, ...] | None = None  # V19
    final_points: tuple[int, ...] | None = None  # V19
    exchange: tuple[int, ...] = (2, 1)  # V19
    blind: int = 0  # V20
    own: tuple[OwnRule, ...] = field(default=(), hash=False)  # V21; a callable may have no hash
    uecda: bool = False  # what no option says of U1 to U22; only the named rule set sets it

    @property
    def deck(self) -> list[str]:
        """C2, V2: every card, in written order."""
        return [*REAL_CARDS, *[JOKER] * self.jokers]

    @property
    def hand_sizes(self) -> list[list[int]]:
        """C4, V1, V20: how many cards each seat is dealt, for each seat that may be dealt first."""
        seats = range(self.players)
        sizes = [len(self.deck[self.blind + seat :: self.players]) for seat in seats]
        return [[sizes[seat - first] for seat in seats] for first in seats]

    def by_name(self) -> dict[str, Any]:
        """The options that can be chosen one by one."""
        chosen = {name: value for name, value in vars(self).items() if name not in ("own", "uecda")}
        return {name.replace("_", "-"): value for name, value in chosen.items()}


DEFAULTS = Options().by_name()
HOUSE_RULES = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire")
FORMAT_1_RULES = frozenset([*HOUSE_RULES, "no-exchange"])
RANK_OPTIONS = ("stop", "reverse", "skip", "give", "discard", "bomb")  # any rank letters
POINTS_OPTIONS = ("points", "final-points")  # a number for each player
RANK_LETTERS = "23456789TJQKA"  # their order in a name
# The values of every option but those above and `exchange`, which have too many to list.
VALUES: dict[str, Collection[Any]] = {
    **{name: (False, True) for name, default in DEFAULTS.items() if default is False},
    "players": (3, 4, 5, 6),
    "jokers": (0, 1, 2),
    "sequence-jokers": ("any", "none", "inner", "beyond"),
    "sequence-revolution": (None, *range(3, 14)),
    "opener": (*REAL_CARDS, "drawn"),
    "leader": ("beggar", "millionaire", "opener"),
    "blind": range(13),
}
NAMED_RULE_SETS = {
    "standard": "",
    "tycoon": "jokers=2 no-sequences spade-three fallen-millionaire",
    "president": "jokers=0 no-sequences no-revolution stop=none equal-covers opener=3c"
    " leader=millionaire",
    "japanese": "jokers=2 big-groups pass-lock quiet-sequences suit-lock spade-three"
    " fallen-millionaire foul-joker foul-eight foul-spade-three foul-two",
    # U1, U4, U5, U9, U10, U12, U13, U14
    "uecda": "players=5 leader=opener big-groups no-overlap sequence-revolution=5 spade-three"
    " suit-lock pass-lock",
}


def read_options(rules: object) -> Options:
    """All of `options_of` but the trial of own rules, which needs the effects of plays."""
    if isinstance(rules, Options):
        return rules
    if isinstance(rules, Collection) and not isinstance(rules, str):
        names = [str(rule) for rule in rules if not callable(rule)]
        own = tuple(rule for rule in rules if callable(rule))
    elif hasattr(rules, "own"):
        names, own = list(rules.option_names), tuple(rules.own)  # type: ignore[attr-defined]
    else:
        names, own = [str(rules)], ()
    options = _read("+".join(names))
    if own and options.uecda:
        raise ValueError("uecda takes no other option but no-exchange, not a rule of one's own")
    return replace(options, own=own) if own else options


def name_of(option: str, value: object) -> str:
    """One option as `NAME` or `NAME=VALUE`."""
    return option if value is True else f"{option}={_text(value)}"


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "none" if value in (None, "") else str(value)


@lru_cache(maxsize=1024)
def _read(text: str) -> Options:
    names = text.split("+") if text else []
    explicit = [_setting(name) for name in names if name not in NAMED_RULE_SETS]
    implied = [_setting(each) for name in names for each in NAMED_RULE_SETS.get(name, "").split()]
    chosen: dict[str, Any] = {"uecda": "uecda" in names}
    if chosen["uecda"] and (others := [name for name in names if not _suits_uecda(name)]):
        raise ValueError(f"uecda takes no other option but no-exchange, not {others[0]!r}")
    for option, value in explicit + [pair for pair in implied if pair[0] not in dict(explicit)]:
        if chosen.setdefault(option, value) != value:
            both = f"{_text(chosen[option])} and {_text(value)}"
            raise ValueError(f"{option} must be given one value, not both {both}")
    options = Options(**{option.replace("-", "_"): value for option, value in chosen.items()})
    for option in POINTS_OPTIONS:  # V19
        if (points := chosen.get(option)) and len(points) != options.players:
            each = f"a number for each of {options.players} players"
            raise ValueError(f"{option} must have {each}, not {_text(points)!r}")
    return options


def _suits_uecda(name: str) -> bool:
    return name in ("uecda", "standard", "players=5") or name.partition("=")[0] == "no-exchange"


def _setting(name: str) -> tuple[str, Any]:
    option, equals, text = name.partition("=")
    if option not in DEFAULTS:
        known = ", ".join([*DEFAULTS, *NAMED_RULE_SETS])
        raise ValueError(f"unknown rule {name!r}: it must be one of {known}")
    if option in RANK_OPTIONS:
        if text.lower() == "none":
            return option, ""
        if text and set(text.upper()) <= set(RANK_LETTERS):
            return option, "".join(rank for rank in RANK_LETTERS if rank in text.upper())
        raise ValueError(f"{option} must be none or letters from {RANK_LETTERS}, not {text!r}")
    if option in POINTS_OPTIONS:
        return option, None if text.lower() == "none" else _points(option, text)
    if option == "exchange":
        return option, _exchange(text)
    for value in VALUES[option]:
        if _text(value).lower() == (text.lower() if equals else "on"):
            return option, value
    raise ValueError(
        f"{option} must be one of {', '.join(map(_text, VALUES[option]))}, not {text!r}"
    )


def _numbers(option: str, text: str, least: int, most: int) -> list[int]:
    parts = text.split(",")
    if all(re.fullmatch("-?[0-9]+", part) and least <= int(part) <= most for part in parts):
        return [int(part) for part in parts]
    wanted = f"whole numbers from {least} to {most}, joined by commas"
    raise ValueError(f"{option} must be {wanted}, not {text!r}")


def _points(option: str, text: str) -> tuple[int, ...]:
    """V19: each place's worth, from the first."""
    points = _numbers(option, text, -1000, 1000)
    if points != sorted(points, reverse=True) or points[0] == points[-1]:
        raise ValueError(f"{option} must never rise, and not be all equal, not {text!r}")
    return tuple(points)


def _exchange(text: str) -> tuple[int, ...]:
    """V19: the cards that each pair trades, with no zero at the end unless it is the only count."""
    counts = _numbers("exchange", text, 0, 3)
    if len(counts) > 3:
        raise ValueError(f"exchange must be at most three numbers, not {text!r}")
    while len(counts) > 1 and counts[-1] == 0:
        counts.pop()
    return tuple(counts)
