"""The start of a game, as a client is told it: the seats, the titles and the exchange (U23)."""

from collections.abc import Sequence
from typing import NamedTuple

from daifugo_sim.core.cards import Cards, strongest
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.exchange import tribute_to
from daifugo_sim.core.moves import size
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.external.uecda.dialects import PLAYERS, Status

LARGEST_HAND = 13

_SEATS = range(PLAYERS)
_DEAL = [10, 10, 11, 11, 11]


class Opening(NamedTuple):
    """What an opening table says. All is by seat."""

    ids: Sequence[int]
    seat: int
    titles: int  # packed, or `NO_TITLES` in a reset game (U20)
    hand: Cards
    to_give: int  # the size of our gift, or less than 0 for a tribute
    dealt: Sequence[int]  # how many cards each was dealt
    counts: Sequence[int]  # and how many each holds as our gift is due
    is_java: bool


def is_from_java(status: Status) -> bool:
    """Whether a match's first table is the Java server's, which starts all as Commoners."""
    return {*status.titles} == {2}


def titles_in(status: Status) -> list[int] | None:
    """Each player's title in an opening table, if they have different ones."""
    return list(status.titles) if sorted(status.titles) == [*_SEATS] else None


def opening_in(
    hand: Cards, status: Status, player: int, is_java: bool, rules: Masks
) -> tuple[Opening, list[str]]:
    """An opening table for a player, and any ways in which it disagrees with the rules."""
    disagreements, ids = list[str](), status.ids
    if not status.opens or sorted(ids) != [*_SEATS]:
        disagreements.append("opens a game with no opening table")
        ids = ids if sorted(ids) == [*_SEATS] else tuple(_SEATS)
    if (by_id := titles_in(status)) is None and len({*status.titles}) > 1:
        disagreements.append(f"gives the titles {list(status.titles)}")
    titles = NO_TITLES if by_id is None else packed_by_seat(by_id[each] for each in ids)
    tributes, seat = [tribute_to(titles, each, rules) for each in _SEATS], ids.index(player)
    # The Java server counts a tribute in its taker's hand, as well as in its giver's.
    dealt = [status.counts[ids[n]] - max(0, tributes[n]) * is_java for n in _SEATS]
    if sorted(dealt) != _DEAL:
        disagreements.append(f"deals hands of {dealt} cards")
        dealt = [min(max(1, each), LARGEST_HAND) for each in dealt]
    if max(0, status.to_give) != max(0, tributes[seat]):
        disagreements.append(f"asks for {status.to_give} cards back, not {max(0, tributes[seat])}")
    # The larger gift comes first, so a pair with a larger one than ours has finished its trade.
    counts = [
        n + due * (abs(due) <= tributes[seat]) for n, due in zip(dealt, tributes, strict=True)
    ]
    return Opening(ids, seat, titles, hand, tributes[seat], dealt, counts, is_java), disagreements


def exchanged(dealt: Cards, hand: Cards, count: int) -> tuple[Cards, Cards] | None:
    """A tribute of `count` cards and the gift for it, if those can have made this hand of a deal.

    Servers differ in which of equal cards they take. Any that came straight back do not show.
    """
    lost, gained = dealt & ~hand, hand & ~dealt
    if not size(lost) == size(gained) <= count <= size(dealt):
        return None
    returned = strongest(dealt & hand, count - size(lost))
    return lost | returned, gained | returned
