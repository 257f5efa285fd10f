"""Writing match records."""

from collections.abc import Sequence
from typing import Any

from daifugo_sim.core.course import dealt_in, transfers_of, turns_of
from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.masks import points_for
from daifugo_sim.core.rules import format_for
from daifugo_sim.core.seats import unpacked
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import Record, read_table
from daifugo_sim.core.table import finish_of, in_play
from daifugo_sim.notation.cards import format_cards, format_move

FORMAT = 2
"""The newest. A record with nothing that format 1 lacks is written as that."""

Json = dict[str, Any]


def _hand(log: Record) -> Json:
    table = read_table(log["table"])
    hand: Json = {
        "deal": [format_cards(cards) for cards in dealt_in(log)],
        "exchange": [
            {"from": giver, "to": taker, "cards": format_cards(cards)}
            for giver, taker, cards in transfers_of(log)
        ],
        "turns": [[seat, format_move(move)] for seat, move in turns_of(log).tolist()],
    }
    return hand if in_play(table) else hand | {"finish": finish_of(table, int(log["players"]))}


def record_of(
    logs: Sequence[Record], setup: Setup, number: int | None, players: Sequence[str] | None
) -> Json:
    """The record of a match. With no `number`, its deals are not a seed's, and none is named."""
    hands = [_hand(log) for log in logs]
    titles, seats = int(logs[0]["last_titles"]), range(setup.players)
    record: Json = {"format": format_for(setup.rules) if titles == NO_TITLES else FORMAT}
    if number is not None:
        record |= {"seed": setup.seed, "match": number}
    record["rules"] = list(setup.rules.names)
    if players is not None:
        record["players"] = list(players)
    if titles != NO_TITLES:
        record["titles"] = unpacked(titles, setup.players)
    record["hands"] = hands
    if len(hands) < setup.hands or "finish" not in hands[-1]:
        return record | {"unfinished": {"hands": setup.hands, "seats": setup.seats}}
    worths = [points_for(place, setup.masks) for place in seats]
    points = [sum(worths[hand["finish"].index(seat)] for hand in hands) for seat in seats]
    return record | {"points": points}
