"""Turning rules of one's own (V21) into tables, by calling each for every play in every order."""

import dataclasses
import functools
import numbers
import operator
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from daifugo_sim.core.cards import RANKS, REAL
from daifugo_sim.core.effects import effects_of
from daifugo_sim.core.masks import Masks, deck_of, masks_of
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, Move, is_sequence, rank, size
from daifugo_sim.core.own_effects import ORDERS, key_of
from daifugo_sim.core.own_rules import COUNTS, KEY_SHIFT, SWITCHES, OwnRule
from daifugo_sim.core.plays import RUN, Play, play_of
from daifugo_sim.core.rules import Rules, refuse_beside_uecda
from daifugo_sim.core.table import opening
from daifugo_sim.core.values import RANK_LETTERS, Ranks
from daifugo_sim.errors import InputError
from daifugo_sim.notation.spellings import written_cards

_FIELDS = (*SWITCHES, *COUNTS)
_values_of = operator.attrgetter(*_FIELDS)

Values = tuple[Any, ...]
"""An effect's fields, in the order of `_FIELDS`."""


@dataclasses.dataclass(slots=True)
class Effect:
    """What a play does. A rule gets it as the options make it, and may set any field."""

    stop: bool  # it clears the table
    revolution: bool
    back: bool  # it flips the order until the table clears
    reverse: bool  # it turns the direction of play round
    foul: bool  # as a last play
    trump: bool  # it may also cover any other play, and clears the table
    banned: bool  # it cannot be made
    skip: int  # players who lose their turn
    bomb: int  # choices that its maker then makes, as for the next two
    give: int
    discard: int


class PlayFacts(NamedTuple):
    """A play, and the order before it: all that a rule of one's own may know."""

    cards: tuple[str, ...]  # as text, in written order, such as ("5h", "JK", "7h")
    ranks: tuple[str, ...]  # the letter that each card stands for, or "" for a joker with none
    size: int
    jokers: int
    is_sequence: bool
    revolution: bool
    inverted: bool

    def count(self, rank: Any) -> int:
        """How many real cards have a rank, such as "9"."""
        return "".join(self.cards).replace("JK", "").count(_letter(rank))


@functools.lru_cache(maxsize=64)
def _letter(rank: Any) -> str:
    letter = Ranks().read(rank)
    if letter is None or len(letter) != 1:
        raise ValueError(f"play.count takes one of {RANK_LETTERS}, not {rank!r}")
    return letter


class _Case(NamedTuple):
    """One call of a rule."""

    key: int
    play: PlayFacts
    by_options: Values


def _ranks_of(move: Move) -> tuple[str, ...]:
    """The letter of the rank that each of a play's cards stands for."""
    lowest, rise = rank(move), is_sequence(move)
    places = (lowest + rise * card for card in range(size(move)))
    return tuple(RANK_LETTERS[place] if 0 <= place < RANKS else "" for place in places)


def _by_options(play: Play, revolution: int, rules: Masks) -> Values:
    """The effects that the options give a play, whatever it covers."""
    table = opening(0, 0, rules.players)._replace(revolution=revolution)
    on = effects_of(play, 0, 1, table, (0, 0), rules)
    switches = on.stops, on.is_revolution, on.turns_back, on.reverses, on.fouls, 0, 0
    choices = (on.choices >> shift & 15 for shift in (0, 4, 8))
    return *map(bool, switches), on.skips, *choices


def _cases(rules: Masks) -> Iterator[_Case]:
    """Every play that the deck can make, in every order."""
    moves = np.empty(MAX_MOVES, np.int64)
    count = list_moves(deck_of(rules), opening(0, 0, rules.players), rules, moves)
    by_options = functools.cache(functools.partial(_by_options, rules=rules))
    for move in moves[:count].tolist():
        play, cards = play_of(move), tuple(written_cards(move))
        facts = cards, _ranks_of(move), len(cards), size(move & ~REAL), is_sequence(move)
        # A sequence does the same in any suit, so work that out for the clubs alone.
        alike = play._replace(code=play.code & ~15 | 1) if play.code & RUN else play
        for revolution, inverted in ORDERS:
            yield _Case(
                key_of(play.code, play.ranks, revolution, inverted),
                PlayFacts(*facts, revolution == 1, inverted == 1),
                by_options(alike, revolution),
            )


def _where(play: PlayFacts) -> str:
    orders = "", " while the order is turned back", " in a revolution that is turned back"
    order = (*orders, " in a revolution")[2 * play.revolution + play.inverted]
    return f"for {' '.join(play.cards)}{order}"


def _raised(rule: OwnRule, play: PlayFacts, error: BaseException) -> InputError:
    """The one line for a rule that raised an exception."""
    if isinstance(error, AttributeError) and "'Effect' object has no attribute" in str(error):
        name = str(error).split("'")[3]
        return InputError(
            f"The rule {rule.name} uses effect.{name}, which is no field. "
            f"An effect has {', '.join(_FIELDS)}."
        )
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__
    ]
    if not frames and isinstance(error, TypeError):
        return InputError(f"A rule is a function of (play, effect), and {rule.name} is not.")
    place = f", at {frames[0].filename} line {frames[0].lineno}" if frames else ""
    words = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":.")
    if isinstance(error, AttributeError) and "'PlayFacts' object" in words:
        words += f". A play has {', '.join(PlayFacts._fields)} and count(rank)"
    return InputError(f"The rule {rule.name} fails {_where(play)}{place}: {words}.")


def _word(values: Values, rule: OwnRule, play: PlayFacts) -> int:
    """An effect's fields as the lower half of an entry. A value that is amiss is refused."""
    word = 0
    for bit, (name, value) in enumerate(zip(_FIELDS, values, strict=True)):
        is_number = isinstance(value, int | numbers.Real | np.bool_)
        if name in COUNTS and is_number and value in range(RANKS + 1):
            word |= int(value) << COUNTS[name]
        elif name in SWITCHES and is_number:
            word |= bool(value) << bit
        else:
            wanted = f"a whole number from 0 to {RANKS}" if name in COUNTS else "True or False"
            raise InputError(
                f"The rule {rule.name} sets effect.{name} to {value!r} {_where(play)}. "
                f"It must be {wanted}."
            )
    return word


def _entries(rule: OwnRule, cases: list[_Case], effects: list[Values]) -> bytes:
    """What a rule changes of the `effects` so far, which has one for each case and is kept up."""
    entries, has_answered, function = [], False, rule.function
    assert function is not None
    changes: dict[tuple[Values, Values], int] = {}  # few are different
    for index, (key, play, _) in enumerate(cases):
        effect = Effect(*(before := effects[index]))
        try:
            has_answered |= function(play, effect) not in (None, False, effect)
        except (Exception, SystemExit) as error:
            raise _raised(rule, play, error) from error
        after = _values_of(effect)
        if not all(map(operator.is_, before, after)):
            if not {*map(type, after)} <= {int, bool} or (before, after) not in changes:
                change = _word(after, rule, play) ^ _word(before, rule, play)
                changes[before, after] = change
            effects[index] = after
            entries += [key << KEY_SHIFT | changes[before, after]] * (changes[before, after] != 0)
    if has_answered and not entries:
        raise InputError(
            f"The rule {rule.name} returns a value, and changes nothing. "
            "Set a field of the effect instead, as in effect.stop = True."
        )
    if not (entries or rule.entries):  # one that acts at another table has no slip in it
        warnings.warn(
            f"The rule {rule.name} changes no play at this table. Ranks are the letters "
            f"{RANK_LETTERS}, and cards are as in 'Th'.",
            stacklevel=1,
        )
    return np.array(sorted(entries), "<i8").tobytes()


def untabulated(function: Callable[..., Any], typed_name: str | None = None) -> OwnRule:
    """A user's function as a rule that has no table yet."""
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    name = typed_name.rpartition(":")[2] if typed_name else name.strip("<>")
    return OwnRule(name, b"", (), function, typed_name)


def with_own(options: Rules, rules: Sequence[OwnRule]) -> Rules:
    """Some options with own rules, which are tabulated afresh, in order, from their functions."""
    if options.uecda:
        refuse_beside_uecda(rule.name for rule in rules)
    if lost := [rule.name for rule in rules if rule.function is None]:
        raise InputError(
            f"Only the table of the rule {lost[0]} was stored, and it holds for the rules that it "
            "was played with. To change those, give its function again."
        )
    masks = masks_of(dataclasses.replace(options, points=(), final_points=()))
    cases, tabulated = list(_cases(masks)), []
    effects = [case.by_options for case in cases]
    for rule in rules:
        entries = _entries(rule, cases, effects)
        tabulated.append(dataclasses.replace(rule, entries=entries, basis=options.basis))
    for case, values in zip(cases, effects, strict=True):
        if case.play.size == 1 and Effect(*values).banned:
            names = " and ".join(rule.name for rule in rules)
            raise InputError(
                f"Under {names}, a single card is banned, so a leader might have no move: "
                f"effect.banned is set {_where(case.play)}. Ban only where play.size > 1."
            )
    return dataclasses.replace(options, own=tuple(tabulated))
