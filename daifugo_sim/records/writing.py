"""Writing match records."""

from collections.abc import Sequence
from typing import Any

from daifugo_sim.core.course import transfers_of, turns_of
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import Record, read_table
from daifugo_sim.core.table import BEGGAR, SEATS, in_play
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.rules import RULE_NAMES

FORMAT = 1

Json = dict[str, Any]


def finish_of(titles: int) -> list[int]:
    """The seats from Millionaire to Beggar."""
    return sorted(range(SEATS), key=lambda seat: titles >> 2 * seat & 3)


def _hand(log: Record) -> Json:
    table = read_table(log["table"])
    hand: Json = {
        "deal": [format_cards(cards) for cards in log["dealt"].tolist()],
        "exchange": [
            {"from": giver, "to": taker, "cards": format_cards(cards)}
            for giver, taker, cards in transfers_of(log)
        ],
        "turns": [[seat, format_move(move)] for seat, move in turns_of(log).tolist()],
    }
    return hand if in_play(table) else hand | {"finish": finish_of(table.titles)}


def record_of(
    logs: Sequence[Record], setup: Setup, number: int | None, players: Sequence[str] | None
) -> Json:
    """The record of a match. With no `number`, its deals are not a seed's, and none is named."""
    hands = [_hand(log) for log in logs]
    record: Json = {"format": FORMAT}
    if number is not None:
        record |= {"seed": setup.seed, "match": number}
    record["rules"] = [name for bit, name in enumerate(RULE_NAMES) if setup.rules >> bit & 1]
    if players is not None:
        record["players"] = list(players)
    record["hands"] = hands
    if len(hands) < setup.hands or "finish" not in hands[-1]:
        return record | {"unfinished": {"hands": setup.hands, "seats": setup.seats}}
    points = [sum(BEGGAR - hand["finish"].index(seat) for hand in hands) for seat in range(SEATS)]
    return record | {"points": points}
