"""A game as plain data for a pickle: its start, its moves and its strategies' memory.

The data holds rule names, card text, lists by seat, and moves, whose integers are fixed. None of it
depends on how the engine lays out a match. `migrations.games` reads older formats.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.memory import MEMORIES, SCRATCH
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import packed_by_seat, set_of, unpacked
from daifugo_sim.core.table import Table, final_titles, in_play, pushed
from daifugo_sim.errors import InputError
from daifugo_sim.game.history import History
from daifugo_sim.jit.records import Record, blank
from daifugo_sim.notation.cards import format_cards, parse_cards
from daifugo_sim.notation.positions import parse_deal
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.notation.stored_rules import tables_of, with_tables

FORMAT = 3

Data = dict[str, Any]

_CARDS = ("hands", "dealt", "gave", "received")
_SETS = ("waiting", "passed", "alive", "defender")  # of the table's fields


def _texts(hands: Iterable[int]) -> list[str]:
    return [format_cards(hand) for hand in hands]


def _table_data(table: Table, players: int) -> Data:
    """A table as plain data, with lists by seat. A seat still in has the best title left."""
    data: Data = table._asdict() | {"titles": unpacked(final_titles(table, players), players)}
    data["eight_stops"] = data.pop("stops")
    del data["risen"], data["sunk"]
    return data | {name: [(data[name] >> seat) & 1 for seat in range(players)] for name in _SETS}


def _table_from(data: Data) -> Table:
    """The table that `_table_data` wrote. The seats' titles give back the order of going out."""
    fields = {**data, "stops": data["eight_stops"], "risen": 0, "sunk": 0}
    for name in _SETS:
        fields[name] = set_of(seat for seat, is_in in enumerate(data[name]) if is_in)
    titles = data["titles"]
    free = titles[data["alive"].index(1)]  # the best title left
    for title in range(free):
        fields["risen"] = pushed(fields["risen"], titles.index(title))
    for title in sorted((each for each in titles if each > free), reverse=True):
        fields["sunk"] = pushed(fields["sunk"], titles.index(title))
    return Table(*(fields[name] for name in Table._fields))


def _notes(scratch: Record) -> Data:
    """A strategy's scratch memory as plain data, less its trailing zeros."""
    notes = {name: np.trim_zeros(scratch[name], "b").tolist() for name in MEMORIES}
    return notes | {"decisions": int(scratch["decisions"])}


def _scratch(notes: Data) -> Record:
    """The scratch memory that `_notes` wrote."""
    scratch = blank(SCRATCH)
    scratch["decisions"] = notes["decisions"]
    for name in MEMORIES:
        scratch[name][: len(notes[name])] = notes[name]
    return scratch


def _all_notes(state: MatchState) -> list[Data]:
    return [_notes(state.scratch(seat)) for seat in range(state.rules.players)]


def _set_notes(state: MatchState, notes: list[Data]) -> None:
    for seat, each in enumerate(notes):
        state.set_scratch(seat, _scratch(each))


def _position_data(state: MatchState) -> Data:
    position, players = state.position, state.rules.players
    titles = position.last_titles
    return {name: _texts(getattr(position, name)) for name in _CARDS} | {
        "hand": position.hand_number,
        "points": position.points,
        "last_titles": None if titles == NO_TITLES else unpacked(titles, players),
        "to_give": position.owed,
        "turns": position.turns,
        "table": _table_data(position.table, players),
        "notes": _all_notes(state),
    }


def _set_position(state: MatchState, data: Data) -> None:
    table, titles = _table_from(data["table"]), data["last_titles"]
    state.edit(
        hand_number=data["hand"],
        last_titles=NO_TITLES if titles is None else packed_by_seat(titles),
        points=data["points"],
        phase=Phase.GIFT if data["to_give"] else Phase.PLAY if in_play(table) else Phase.OVER,
        owed=data["to_give"],
        table=table,
        turns=data["turns"],
        **{name: [*map(parse_cards, data[name])] for name in _CARDS},
    )
    _set_notes(state, data["notes"])


def data_of(history: History) -> Data:
    """A history as plain data."""
    start = history.start
    seed, rules, hands, seats, *_ = start.setup
    return {
        "format": FORMAT,
        "setup": {"seed": seed, "rules": rules.names, "hands": hands, "seats": seats},
        **tables_of(rules),
        "match": start.number,
        "players": history.players and list(history.players),
        "is_seeded": history.is_seeded,
        "is_from_logs": history.is_from_logs,
        "deals": {hand: _texts(deal) for hand, deal in start.deals.items()},
        "tributes": {hand: _texts(each.values()) for hand, each in start.tributes.items()},
        "pairs": {hand: list(each) for hand, each in start.tributes.items()},  # that paid those
        "finishes": dict(start.lots),
        "start": _position_data(start),
        "moves": list(history.moves),
        "notes_by_index": {index: _notes(each) for index, each in history.scratches.items()},
        "notes_if_played": {move: _notes(each) for move, each in history.asked.items()},
        "notes_now": _all_notes(history.state),
    }


def history_from(data: Data) -> History:
    """The history that some data stands for. Its moves are made again."""
    if data["format"] > FORMAT:
        raise InputError(
            f"This game was pickled in format {data['format']}, and this version reads up to "
            f"{FORMAT}. Upgrade daifugo-sim."
        )
    rules = with_tables(data | data["setup"])
    state = MatchState(setup_from(**data["setup"] | {"rules": rules}), data["match"])
    state.deals = {hand: parse_deal(deal, state.rules) for hand, deal in data["deals"].items()}
    for hand, texts in data["tributes"].items():
        state.tributes[hand] = dict(zip(data["pairs"][hand], map(parse_cards, texts), strict=True))
    state.lots = data["finishes"]
    _set_position(state, data["start"])

    history = History(state, data["players"], data["is_seeded"])
    history.is_from_logs = data["is_from_logs"]
    history.scratches = {index: _scratch(each) for index, each in data["notes_by_index"].items()}
    history.go_through(data["moves"])
    _set_notes(history.state, data["notes_now"])
    history.asked = {move: _scratch(each) for move, each in data["notes_if_played"].items()}
    return history
