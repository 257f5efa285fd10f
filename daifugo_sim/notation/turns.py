"""Turns as text: a play, the pass, or a choice such as `give 4c`, `discard JK` or `bomb Q`."""

import re
import unicodedata

from daifugo_sim.core.choices import as_listed
from daifugo_sim.core.match.phases import CHOICES, Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move, rank, size
from daifugo_sim.core.values import RANK_LETTERS
from daifugo_sim.errors import MalformedError
from daifugo_sim.notation.cards import format_move, parse_cards, parse_move
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.spellings import rank_named

VERBS = {int(phase): phase.name.lower() for phase in CHOICES}
"""By its phase, the word with which a choice starts."""

_CHOICE = re.compile(rf"\s*({'|'.join(VERBS.values())})(?![a-z])[\s:]*(.*)", re.S | re.I)


def format_turn(kind: int, move: Move) -> str:
    """A move that is listed for a decision of this kind, as text."""
    if kind not in VERBS:
        return format_move(move)
    return f"{VERBS[kind]} {RANK_LETTERS[rank(move)] if kind == Phase.BOMB else format_move(move)}"


def is_choice_text(text: str) -> bool:
    """Whether a turn's text starts as a choice does."""
    return _CHOICE.match(text) is not None


def parse_turn(text: str, rules: RulesLike) -> tuple[Phase, Move]:
    """The kind of a turn and its move, from its text."""
    choice = _CHOICE.fullmatch(text if text.isascii() else unicodedata.normalize("NFKC", text))
    if not choice:
        return Phase.PLAY, parse_move(text, rules)
    kind, named = Phase[choice[1].upper()], choice[2].strip()
    if kind == Phase.BOMB:
        if (bombed := rank_named(named)) is None:
            raise MalformedError(f"A bomb names one of {RANK_LETTERS}, not {named[:20]!r}.")
        return kind, as_listed(1 << 4 * bombed, kind)
    if size(card := parse_cards(named)) != 1:
        raise MalformedError(f"A choice is one card, as in {VERBS[kind]} 4c. Each is its own turn.")
    return kind, as_listed(card, kind)


def legal_turns(state: MatchState) -> list[str]:
    """The choices of a match's pending decision, as text. There are none between hands."""
    moves = [] if (kind := state.phase) == Phase.OVER else state.legal().tolist()
    return [format_turn(kind, move) for move in moves]
