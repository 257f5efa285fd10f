"""The view of a player who can tell only part of what they have seen."""

import functools
import itertools
from collections.abc import Sequence

from daifugo_sim.core.cards import REAL, Cards, subtract
from daifugo_sim.core.masks import Masks, cards_dealt, deck_of, has_fouls, trade_size
from daifugo_sim.core.match.exchange import traders, trading_pairs
from daifugo_sim.core.match.setup import Setup, Start
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import size
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.game.positions import Trick, set_position
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.records import Record, copy_of
from daifugo_sim.notation.cards import format_cards, parse_cards, titles_for
from daifugo_sim.notation.commands import argument
from daifugo_sim.notation.positions import joined_cards, most_cards, parse_hand, table_after
from daifugo_sim.notation.starts import shares_at
from daifugo_sim.view.view import View, scratch_of, seen_by


def likely_counts(hand: Cards, unseen: Cards, rules: Masks) -> list[int]:
    """The unseen cards shared evenly, unless so many that some must have been left out."""
    rivals, deck, held = rules.players - 1, cards_dealt(rules), max(0, size(unseen) - rules.blind)
    share, extra = divmod(held, rivals)
    if share > size(hand) + 3 or held > deck - deck // rules.players:
        return [min(size(hand), share)] * rivals
    return [share + (rival < extra) for rival in range(rivals)]


def _checked_counts(counts: Sequence[int], unseen: Cards, rules: Masks) -> list[int]:
    rivals = rules.players - 1
    if not isinstance(counts, Sequence) or isinstance(counts, str) or len(counts) != rivals:
        raise InputError(
            f"counts must be {rivals} numbers: the cards of seats 1 to {rivals}. "
            "For another table, add a rule such as players=5."
        )
    counts = [whole_number("each count", count, 0, most_cards(rules)) for count in counts]
    if sum(counts) > size(unseen) - rules.blind:
        blind = f", and {rules.blind} of those are blind" * (rules.blind > 0)
        raise InputError(
            f"The others cannot hold {sum(counts)} cards, since only {size(unseen)} are unseen"
            f"{blind}."
        )
    return counts


def _any_hands(unseen: Cards, counts: Sequence[int]) -> list[str]:
    """Hands of these sizes from the unseen cards, as stand-ins that no view shows."""
    cards = format_cards(unseen).split()
    return [" ".join(cards.pop() for _ in range(count)) for count in counts]


def view_from(
    setup: Setup,
    hand: str,
    trick: Trick,
    seen: str,
    counts: Sequence[int] | None,
    titles: Sequence[int] | None,
) -> tuple[MatchState, View, list[str]]:
    """Seat 0's view of a position, a match state that stands there, and what had to be assumed."""
    state = MatchState(setup._replace(hands=1 if titles is None else 2), 0)
    rules = setup.masks
    held, gone = parse_hand(hand, rules), parse_cards(seen)
    joined_cards([held, gone], rules, "{} is both in the hand and seen. Leave it out of one.")
    on_table = table_after(trick.plays, trick.revolution, rules, held)[1]
    # What was seen may take in the table, or not.
    unseen = subtract(subtract(deck_of(rules), held), gone | on_table)
    assumed = []
    if counts is None:
        *others, last = counts = likely_counts(held, unseen, rules)
        assumed.append(
            f"the others hold {', '.join(map(str, others))} and {last} cards ({argument('counts')})"
        )
    counts = _checked_counts(counts, unseen, rules)
    if missing := size(unseen) - sum(counts) - rules.blind:
        assumed.append(
            f"any {missing} of the unseen cards may have been played ({argument('seen')})"
        )

    set_position(state, [hand, *_any_hands(unseen, counts)], 0, trick, titles=titles)
    if on_table and trick.seat is None:
        assumed.append(f"nobody has passed on the last play ({argument('table_seat')})")
    if on_table and rules.pass_lock and not trick.barred:
        assumed.append(f"nobody passed on an earlier play ({argument('barred')})")
    if rules.reverse and trick.direction > 0:
        assumed.append(f"play goes up the seats ({argument('direction')})")
    if has_fouls(rules) and 0 in counts:
        assumed.append("nobody went out on a foul")
    if titles is None:
        falls = ", and no Millionaire can fall" if rules.fallen_millionaire else ""
        assumed.append(f"there was no exchange{falls} ({argument('titles')})")
    elif trading_pairs(rules):
        assumed.append("you do not recall your part in the exchange")
    if setup.rules.final_points:
        assumed.append("this is the match's last hand")
    view = View(*state.look(0))
    known: Record = copy_of(seen_by(view))
    known["unseen"] = unseen
    return state, View(known.tobytes(), scratch_of(view)), assumed


def gift_view_from(
    setup: Setup, hand: str, received: str, titles: Sequence[int] | None
) -> tuple[MatchState, View, list[str]]:
    """A match state in which seat 0 has just received a tribute, its view, and what was assumed."""
    rules, seats = setup.masks, range(setup.players)
    held, tribute = joined_cards([parse_cards(hand)], rules, ""), parse_cards(received)
    if not (owed := {pair: trade_size(pair, rules) for pair in trading_pairs(rules)}):
        raise InputError(
            f"This table has no exchange. Leave out {argument('received')}, or no-exchange."
        )
    if size(tribute) not in owed.values():
        due = " or ".join(map(str, sorted({*owed.values()})))
        raise InputError(f"A tribute at this table has {due} cards, not {size(tribute)}.")
    if tribute & ~held:
        raise InputError(f"The hand lacks {format_cards(tribute & ~held)}. Include the tribute.")
    takers = [pair for pair, count in owed.items() if count == size(tribute)]
    title = titles[0] if titles is not None and titles[0] in takers else takers[0]
    dealt = subtract(held, tribute)
    if size(dealt) not in (sizes := shares_at(rules, 1 << title)):
        due = " or ".join(str(each + size(tribute)) for each in sizes)
        raise InputError(f"With its tribute, the hand would hold {due} cards, not {size(held)}.")
    start = Start(dealt, is_whole=1, places=1 << title)
    if titles is not None and titles[0] != title:
        due = titles_for(len(seats))[title]
        raise InputError(
            f"That tribute goes to the {due}. Put that title first in {argument('titles')}."
        )
    for number in itertools.count():  # each match draws the others' titles, so some match has these
        state = MatchState(setup._replace(start=start), number)
        state.start_hand()
        if titles is None or state.last_titles == packed_by_seat(titles):
            break
    while state.pending.seat:  # a higher pair's gift shows nothing
        state.apply(int(state.legal()[0]))
    giver = traders(state.last_titles, title, rules.players)[1]
    unseen = subtract(deck_of(rules), held)
    # A tribute is its payer's strongest cards, so all that they kept must rank no higher.
    rank_start = lowest_index(tribute) & 60
    no_stronger = (16 << rank_start) - 1
    if size(unseen & REAL & no_stronger) < size(state.held[giver]):
        raise InputError(
            f"{format_cards(tribute)} cannot be the strongest of a hand. Give the cards received."
        )
    counts = [size(each) for each in state.held]
    hands = [held, *map(parse_cards, _any_hands(unseen, counts[1:]))]
    state.replace_hidden(0, hands, functools.reduce(subtract, hands[1:], unseen))
    state.edit(received=[tribute, *state.position.received[1:]])
    view = View(*state.look(0))
    others = ", ".join(titles_for(len(seats))[place] for place in view.titles[1:])
    return (
        state,
        view,
        [f"the seats after yours are {others} ({argument('titles')})"] * (titles is None),
    )
