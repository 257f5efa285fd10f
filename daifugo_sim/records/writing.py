"""Writing match records."""

from collections.abc import Sequence
from typing import Any

from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.log import actions_in, dealt_in
from daifugo_sim.core.match.phases import TURNS, Phase
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import HOUSE_RULES, Rules, uses_only
from daifugo_sim.core.seats import unpacked
from daifugo_sim.core.table import finish_of, in_play, read_table
from daifugo_sim.jit.records import Record
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.turns import format_turn

FORMAT = 2
"""The newest format of records."""

_RULES_OF_FORMAT_1 = (*HOUSE_RULES, "no-exchange")

Json = dict[str, Any]


def record_format(rules: Rules, has_titles: bool) -> int:
    """The oldest format that can hold a match, so that as many readers as possible take it."""
    return 1 if uses_only(rules, _RULES_OF_FORMAT_1) and not has_titles else FORMAT


def _hand(log: Record) -> Json:
    table = read_table(log["table"])
    hand: Json = {
        "deal": [format_cards(cards) for cards in dealt_in(log)],
        "exchange": [
            {"from": giver, "to": taker, "cards": format_cards(cards)}
            for _, giver, taker, cards in actions_in(log, Phase.TRIBUTE, Phase.GIFT)
        ],
        "turns": [
            [each.seat, format_turn(each.kind, each.move)] for each in actions_in(log, *TURNS)
        ],
    }
    return hand if in_play(table) else hand | {"finish": finish_of(table, int(log["players"]))}


def record_of(
    logs: Sequence[Record], setup: Setup, number: int | None, players: Sequence[str] | None
) -> Json:
    """The record of a match. With no `number`, its deals are not a seed's, and none is named."""
    hands = [_hand(log) for log in logs]
    titles, seats = int(logs[0]["last_titles"]), range(setup.players)
    record: Json = {"format": record_format(setup.rules, titles != NO_TITLES)}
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
    scored = list(zip(setup.points.tolist(), hands, strict=True))
    points = [sum(worth[hand["finish"].index(seat)] for worth, hand in scored) for seat in seats]
    return record | {"points": points}
