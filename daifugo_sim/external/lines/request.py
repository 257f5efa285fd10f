"""A request's keys, and the reading of a move, which both sides need."""

from typing import Annotated

import msgspec

from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import MAX_HANDS
from daifugo_sim.core.moves import Move, as_group
from daifugo_sim.errors import MalformedError
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.notation.spellings import Written, as_text, is_pass
from daifugo_sim.notation.turns import VERBS, is_choice_text, parse_turn

VERSION = 1
MAX_LINE = 1_000_000  # bytes, each way. The longest request has under a third of that
SUITS = "cdhs"
TASKS = {"play": Phase.PLAY, "exchange": Phase.GIFT} | {v: Phase(k) for k, v in VERBS.items()}

_Nibble = Annotated[int, msgspec.Meta(ge=0, le=15)]
_Points = Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]
_Hands = Annotated[int, msgspec.Meta(ge=1, le=MAX_HANDS)]


class Request(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A decision, by the names of `View`. An app may leave out anything but the hand."""

    version: int | None = None
    seat: int | None = None
    task: str | None = None
    hand: Written
    moves: list[Written] | None = None
    to_give: int | None = None
    table: str | list[Written] | None = None
    table_seat: int | None = None
    revolution: bool | None = None
    jack_back: bool | None = None
    inverted: bool | None = None
    locked_suits: Written | None = None
    rank_locked: bool | None = None
    direction: int | None = None
    counts: tuple[int, ...] | None = None
    passed: tuple[bool, ...] | None = None
    waiting: tuple[bool, ...] | None = None
    finished: tuple[int, ...] | None = None
    turns: list[tuple[int, Written]] | None = None
    played: Written | None = None
    unseen: Written | None = None
    gave: Written | None = None
    received: Written | None = None
    titles: tuple[int, ...] | None = None
    points: tuple[_Points, ...] | None = None
    hand_number: _Hands | None = None
    hand_count: _Hands | None = None
    owed: tuple[_Nibble, _Nibble, _Nibble] | None = None
    discarded: list[Written] | None = None
    handed_on: list[Written] | None = None
    handed_in: Written | None = None
    rules: str | list[str] | None = None
    random: Annotated[str, msgspec.Meta(pattern="^[0-9a-fA-F]{1,16}$")] | None = None
    # All at the table have seen these, but `turns` does not tell them.
    pile: Written | None = None
    deferred: Annotated[int, msgspec.Meta(ge=0, le=31)] | None = None
    givers: list[int] | None = None
    takers: list[int] | None = None


def move_in(written: Written, phase: int, spelling: str | None) -> Move:
    """The move, legal or not, that a program has written for a decision of this kind.

    `spelling` is as from `spelling_at`. An empty move is the pass, and a choice needs no verb.
    """
    text = as_text(written).strip() or "pass"
    if phase == Phase.GIFT:
        return as_group(0 if is_pass(text) else parse_cards(text))
    is_bare = phase in VERBS and not is_choice_text(text)
    kind, move = parse_turn(f"{VERBS[phase]} {text}" if is_bare else text, spelling)
    if kind != phase:
        raise MalformedError(f"The task is to {Phase(phase).name.lower()}, not to {VERBS[kind]}.")
    return move
