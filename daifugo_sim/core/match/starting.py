"""A first hand in which player 0 has chosen cards, a chosen title, or both."""

from daifugo_sim.core.cards import JOKER, JOKERS
from daifugo_sim.core.masks import Masks, largest_hand
from daifugo_sim.core.match.dealing import NO_TITLES, Hands, deal_card_by_card, share_of, shuffled
from daifugo_sim.core.match.setup import Start
from daifugo_sim.core.seats import MILLIONAIRE, of_seat, seat_with
from daifugo_sim.core.streams import below, draw, substream
from daifugo_sim.jit.bits import popcount
from daifugo_sim.jit.compiling import jitable


@jitable
def _titles_and_first(start: Start, seat: int, stream: int, rules: Masks) -> tuple[int, int]:
    """Everyone's titles, and where the deal begins. Both are drawn until they suit the start."""
    chosen, most = popcount(start.cards), largest_hand(rules)
    while True:
        stream = substream(stream, -2)
        titles = shuffled(stream, rules.players) if start.places else NO_TITLES
        first = below(draw(stream, 0), rules.players)
        if start.places and rules.winner_deals:  # U3
            first = seat_with(titles, MILLIONAIRE)
        share = share_of(seat, first, rules)
        # A hand that is a card short is less likely to hold them all, by just this much.
        has_them = share == most or below(draw(stream, -1), most) >= chosen
        has_title = not start.places or start.places >> of_seat(titles, seat) & 1 == 1
        if has_title and (share == chosen if start.is_whole else has_them):
            return titles, first


@jitable
def deal_chosen(start: Start, seat: int, stream: int, rules: Masks, hands: Hands) -> int:
    """Fill in a deal, as likely as any other that gives a seat this start. It gives the titles.

    Where one joker of two is chosen, a hand with both comes up twice too often, since either could
    be the chosen one. So half of those deals are made again.
    """
    while True:
        titles, first = _titles_and_first(start, seat, stream, rules)
        deal_card_by_card(stream, first, seat, start.cards, rules, hands)
        has_another = (start.cards & JOKERS) == JOKER and (hands[seat] & JOKERS) == JOKERS
        if not (has_another and below(draw(stream, -3), 2)):
            return titles
        stream = substream(stream, -4)
