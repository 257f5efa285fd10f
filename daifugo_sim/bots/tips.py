"""The five pieces of advice that come with the game's rules.

Each adds to the score of a play, on a scale where one rank is 1 and the pass is 0.
"""

from typing import NamedTuple

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.effects import acting, cleanest, holding, revolts
from daifugo_sim.bots.shapes import layouts_of, split
from daifugo_sim.jit.members import members_of

ACE = 11  # the strength from which a card is worth keeping
LOW = ds.parse_cards("8c") - 1  # 3s to 7s
HIGH = ds.JOKER - ds.parse_cards("Jc")  # jacks to 2s


class Advice(NamedTuple):
    """Which pieces of advice are followed: the parameters of `tips`."""

    weak_first: bool
    shape: bool
    eights: bool
    revolution: bool
    urgency: bool


class Outlook(NamedTuple):
    """What is the same for all of a turn's moves."""

    stops: int  # cards
    shortest: int  # the fewest cards that a rival holds
    plays: int  # that the hand takes
    free: int  # how many of those cost no turn, as they are further stops
    is_urgent: bool  # whether any lead may be the last
    rival_may_revolt: bool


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


def outlook_of(view: ds.View, layouts: ds.Moves, advice: Advice) -> Outlook:
    """The outlook for a hand with these `layouts`."""
    stops, shortest = ds.stop_cards(view), shortest_rival(view)
    return Outlook(
        stops=stops,
        shortest=shortest,
        plays=split(view.hand, layouts)[0],
        free=max(0, ds.size(holding(view.hand & stops, 1)) - 1),
        is_urgent=advice.urgency and (shortest <= 2 or ds.size(stops) > 24),
        rival_may_revolt=(holding(view.unseen, 4) != 0) & (not view.rules.no_revolution),
    )


def score_of(
    view: ds.View, move: int, plays: int, is_revolution: int, outlook: Outlook, advice: Advice
) -> int:
    """The score of a play, after which the hand takes so many `plays`.

    It multiplies by what depends on the move, where it might branch, so it can score many at once.
    """
    leads = view.table == ds.PASS
    rest = view.hand ^ ds.cards(move)
    strength = ds.strength(move, view.inverted)
    is_strong = (strength >= ACE) | ds.has_joker(move)
    turns = plays - outlook.free
    is_late, is_early = turns <= 1, turns > 1
    score = 14 + 85 * (rest == 0) + ds.size(move)

    if advice.weak_first:  # strong cards are for taking the table near the end
        score -= strength + 4 * ds.has_joker(move)
        score += is_strong * (15 * is_late + is_early * (3 - turns) * (not outlook.is_urgent))
    if advice.shape:  # a play that breaks nothing leaves one play fewer
        score -= (12 - 10 * is_strong) * (plays + 1 - outlook.plays)
    if advice.eights:  # a stop buys the lead, so it is wasted on one
        is_stop = (acting(view, move) & outlook.stops) != 0
        score += is_stop * (15 * is_late + (2 - 5 * leads) * is_early)
    if advice.revolution:  # a rival's revolution would make the weakest rank the strongest
        is_wasted = outlook.rival_may_revolt & (strength == 0) & (turns > 4) & (is_revolution == 0)
        score += is_revolution * 5 * weakness(rest, view.revolution) - 2 * is_wasted
    if outlook.is_urgent:  # lead more cards than the rival holds, and cover at any cost
        score += 15 * (ds.size(move) > outlook.shortest) if leads else strength
    return score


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
    advice = Advice(weak_first, shape, eights, revolution, urgency)
    layouts = layouts_of(view.hand, view.rules.no_sequences)
    outlook = outlook_of(view, layouts, advice)
    moves = cleanest(view, moves)
    may_pass = moves[0] == ds.PASS  # a caller may have ruled the pass out
    best, highest = moves[0], 0 if may_pass else -999
    for move in moves[1:] if may_pass else moves:
        plays = split(view.hand ^ ds.cards(move), layouts)[0]
        score = score_of(view, move, plays, revolts(view, move), outlook, advice)
        if score > highest:
            best, highest = move, score
    return int(best)
