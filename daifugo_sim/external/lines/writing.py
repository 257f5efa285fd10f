"""The request for a view.

A view's own attributes would take longer than a quick bot does, so this reads its record.
"""

import functools

from daifugo_sim.core.cards import subtract
from daifugo_sim.core.masks import deck_of, masks_of
from daifugo_sim.core.match.memory import SEEN
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS, members, unpacked
from daifugo_sim.core.table import opening, plays_so_far, titles_at
from daifugo_sim.external.lines.request import SUITS, TASKS, VERSION, Request
from daifugo_sim.notation.cards import cards_text, move_text
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.notation.spellings import Written
from daifugo_sim.view.view import View, at_hand, rules_of, stream_of, table_of

_TASK_NAMES = {int(phase): name for name, phase in TASKS.items()}
_SUITS = ["".join(each for n, each in enumerate(SUITS) if (bits >> n) & 1) for bits in range(16)]
_FLAGS = [tuple(bool((seats >> n) & 1) for n in range(MAX_SEATS)) for seats in range(64)]
_TURNS_AT: int = SEEN.fields["turns"][1] // 8  # type: ignore[index]
_STILL_IN = 7


@functools.lru_cache(maxsize=256)
def _terms(rules: Rules) -> tuple[list[str], int]:
    """The names of some rules, and their deck."""
    known = rules_from(rules)
    return list(known.names), deck_of(masks_of(known))


@functools.lru_cache(maxsize=4096)
def _titles(packed: int, players: int) -> tuple[int, ...]:
    return tuple(-1 if each == _STILL_IN else each for each in unpacked(packed, players))


@functools.lru_cache(maxsize=4096)
def _finished(risen: int, sunk: int, players: int) -> tuple[int, ...]:
    table = opening(0, 0, players)._replace(risen=risen, sunk=sunk)
    return _titles(titles_at(table, players, _STILL_IN), players)


def request_for(view: View, moves: list[Written]) -> Request:
    """All that a view shows, with these moves on offer."""
    seen, table, rules = at_hand(view), table_of(view), rules_of(view)
    players, hand, unseen, owed = rules.players, seen.hand, seen.unseen, table.owed
    names, deck = _terms(rules)
    turns = seen.words[_TURNS_AT : _TURNS_AT + 2 * plays_so_far(table)]
    request = Request(
        version=VERSION,
        seat=seen.seat,
        task=_TASK_NAMES[seen.phase],
        hand=cards_text(hand),
        moves=moves,
        to_give=seen.count,
        table=move_text(table.top) if table.top else "",
        table_seat=table.owner if table.top else -1,
        revolution=table.revolution != 0,
        jack_back=table.jack_back != 0,
        inverted=table.revolution != table.jack_back,
        locked_suits=_SUITS[table.lock],
        rank_locked=table.rank_lock != 0,
        direction=1 - 2 * table.backward,
        counts=seen.counts[:players].tolist(),
        passed=_FLAGS[table.passed & table.alive][:players],
        waiting=_FLAGS[0 if owed else table.waiting][:players],
        finished=_finished(table.risen, table.sunk, players),
        turns=[*zip(turns[::2], map(move_text, turns[1::2]), strict=True)],
        played=cards_text(subtract(subtract(deck, hand), unseen)),
        unseen=cards_text(unseen),
        gave=cards_text(seen.gave),
        received=cards_text(seen.received),
        titles=_titles(seen.last_titles, players),
        points=seen.points[:players].tolist(),
        hand_number=seen.hand_number,
        hand_count=seen.hand_count,
        owed=view.owed if owed else (0, 0, 0),
        discarded=[*map(cards_text, seen.discarded[:players])],
        handed_on=[*map(cards_text, seen.handed_on[:players])],
        handed_in=cards_text(seen.handed_in),
        rules=names,
        random=f"{stream_of(view).stream % 2**64:016x}",
    )
    if table.pile:
        request.pile = _SUITS[table.pile]
    if owed:
        request.deferred = table.deferred
    if seen.givers:
        request.givers, request.takers = members(seen.givers), members(seen.takers)
    return request
