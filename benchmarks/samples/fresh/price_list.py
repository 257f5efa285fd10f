"""Give every card a price and only cover when the bill is small enough."""

import daifugo_sim as ds

PRICES = {
    "3": 0,
    "4": 0,
    "5": 1,
    "6": 1,
    "7": 2,
    "8": 5,
    "9": 3,
    "T": 3,
    "J": 4,
    "Q": 5,
    "K": 7,
    "A": 9,
    "2": 12,
}
NAMES = "3456789TJQKA2"


def price(card, inverted):
    if card == "JK":
        return 15
    name = card[0]
    if inverted and name != "8":
        name = NAMES[::-1][NAMES.index(name)]
    return PRICES[name]


def play(view, moves):
    bills = {}
    for move in moves:
        if move != ds.PASS:
            cards = ds.format_cards(ds.cards(move)).split()
            bills[move] = sum(price(c, view.inverted) for c in cards) / len(cards) - len(cards)

    best = min(bills, key=bills.get)
    budget = 19 - ds.size(view.hand)
    if view.table != ds.PASS and bills[best] > budget:
        return ds.PASS
    return best
