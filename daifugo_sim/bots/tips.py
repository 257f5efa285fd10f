"""The five pieces of advice that come with the game's rules.

Each adds to the score of a play, on a scale where one rank is 1 and the pass is 0.
"""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.effects import acting, cleanest, holding, revolts
from daifugo_sim.bots.shapes import layouts_of, split
from daifugo_sim.jit.members import members_of

ACE = 11  # the strength from which a card is worth keeping
LOW = ds.parse_cards("8c") - 1  # 3s to 7s
HIGH = ds.JOKER - ds.parse_cards("Jc")  # jacks to 2s


def weakness(cards: int, inverted: bool) -> int:
    """How many more weak cards there are than strong ones."""
    surplus = ds.size(cards & LOW) - ds.size(cards & HIGH)
    return -surplus if inverted else surplus


def shortest_rival(view: ds.View) -> int:
    """The fewest cards that a rival holds."""
    shortest = 99
    for seat, count in enumerate(view.counts):
        shortest = min(shortest, count + 99 * ((count == 0) | (seat == view.seat)))
    return shortest


def give_back(view: ds.View, gifts: ds.Moves, shape: bool = True, eights: bool = True) -> int:
    """The gift of weak cards, and among them of those that are in no group or sequence."""
    if is_choosing(view):
        return sensible_choice(view, gifts)
    layouts = layouts_of(view.hand, view.rules.no_sequences)
    stops = ds.stop_cards(view)
    at_best = 5 * shape * (split(view.hand, layouts)[0] - view.to_give)  # a play fewer for each
    best, lowest = gifts[0], 999
    for gift in gifts:
        weaker_card = ds.cards(gift) & -gift
        cost = ds.rank(gift) + 6 * (eights & ((gift & stops) != 0))
        for card in members_of(ds.cards(gift) ^ weaker_card):
            cost += min(card, 53) // 4  # the rank of each other card
        if cost + at_best < lowest:  # else it cannot win, and the slow `split` is saved
            cost += 5 * shape * split(view.hand ^ ds.cards(gift), layouts)[0]
            if cost < lowest:
                best, lowest = gift, cost
    return int(best)


@ds.strategy(give_back=give_back)
def tips(
    view: ds.View,
    moves: ds.Moves,
    weak_first: bool = True,
    shape: bool = True,
    eights: bool = True,
    revolution: bool = True,
    urgency: bool = True,
) -> int:
    """Follows five pieces of advice, each of which can be switched off."""
    layouts = layouts_of(view.hand, view.rules.no_sequences)
    leads = view.table == ds.PASS
    stops = ds.stop_cards(view)
    shortest = shortest_rival(view)
    free = max(0, ds.size(holding(view.hand & stops, 1)) - 1)  # further stops cost no turn
    plays_now = split(view.hand, layouts)[0] - free
    is_urgent = urgency and (shortest <= 2 or ds.size(stops) > 24)  # any lead may then be the last
    rival_may_revolt = (holding(view.unseen, 4) != 0) & (not view.rules.no_revolution)

    moves = cleanest(view, moves)
    may_pass = moves[0] == ds.PASS  # a caller may have ruled the pass out
    best, highest = moves[0], 0 if may_pass else -999
    for move in moves[1:] if may_pass else moves:
        rest = view.hand ^ ds.cards(move)
        strength = ds.strength(move, view.inverted)
        plays = split(rest, layouts)[0] - free
        is_strong = (strength >= ACE) | ds.has_joker(move)
        score = (14 if rest else 99) + ds.size(move)

        if weak_first:  # strong cards are for taking the table near the end
            score -= strength + 4 * ds.has_joker(move)
            score += is_strong * (15 if plays <= 1 else (3 - plays) * (not is_urgent))
        if shape:  # a play that breaks nothing leaves one play fewer
            score -= (2 if is_strong else 12) * (plays + 1 - plays_now)
        if eights:  # a stop buys the lead, so it is wasted on one
            score += ((acting(view, move) & stops) != 0) * (15 if plays <= 1 else 2 - 5 * leads)
        if revolution and revolts(view, move):
            score += 5 * weakness(rest, view.revolution)
        elif revolution:  # a rival's revolution would make the weakest rank the strongest
            score -= 2 * rival_may_revolt * (strength == 0) * (plays > 4)
        if is_urgent:  # lead more cards than the rival holds, and cover at any cost
            score += 15 * (ds.size(move) > shortest) if leads else strength

        if score > highest:
            best, highest = move, score
    return int(best)
