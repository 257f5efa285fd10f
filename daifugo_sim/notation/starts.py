"""The cards and titles from which a match starts, as users give them."""

import re
from collections.abc import Sequence

from daifugo_sim.core.masks import Masks, cards_dealt, largest_hand
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.setup import Start
from daifugo_sim.core.moves import size
from daifugo_sim.core.seats import MILLIONAIRE, members, packed_by_seat, set_of
from daifugo_sim.errors import InputError, WrongType, one_of, whole_number
from daifugo_sim.notation.cards import format_cards, parse_cards, titles_for
from daifugo_sim.notation.positions import joined_cards

_AND_OTHERS = re.compile(r"(\.\.\.|…)\s*$")


def _places_by_name(players: int) -> dict[str, int]:
    """For each title in lower case, the set of places that have it, as bits."""
    names = [name.lower() for name in titles_for(players)]
    return {name: set_of(n for n, each in enumerate(names) if each == name) for name in names}


def _places(title: str | int, players: int) -> int:
    """The set of places, as bits, that a title's name, initial or number stands for."""
    if isinstance(title, str) and not re.fullmatch(r"\s*-?\d{1,9}\s*", title):
        known, word = _places_by_name(players), title.strip().lower()
        word = next((name for name in known if name[0] == word), word)  # as the tables write it
        return known[one_of(f"title for {players} players", word, known)]
    place = int(title) if isinstance(title, str) else title
    return 1 << whole_number("A title's number", place, 0, players - 1)


def shares_at(rules: Masks, places: int) -> range:
    """How many cards a deal can give to a player who has taken one of these places."""
    most = largest_hand(rules)
    is_first = rules.winner_deals and places == (1 << MILLIONAIRE)  # U3
    return range(most if is_first else cards_dealt(rules) // rules.players, most + 1)


def start_from(dealt: str | None, title: str | int | None, rules: Masks) -> Start:
    """Player 0's start. Its cards are a whole hand, unless they end in `...`."""
    places = 0 if title is None else _places(title, rules.players)
    if dealt is None:
        return Start(places=places)
    if not isinstance(dealt, str):
        raise WrongType(f"dealt must be text such as '2s JK ...', not {dealt!r}.")
    text, has_others = _AND_OTHERS.subn("", dealt)
    cards = joined_cards([parse_cards(text)], rules, "")
    shares = shares_at(rules, places)
    if size(cards) > (most := shares[-1]) or not (has_others or size(cards) in shares):
        sizes = " or ".join(map(str, shares))
        fix = 'End them with "..." to have the rest drawn at random'
        fix = "Give them as they were before any exchange" if size(cards) > most else fix
        raise InputError(f"This table deals that player {sizes} cards, not {size(cards)}. {fix}.")
    return Start(cards, int(not has_others), places)


def terms_of(start: Start, players: int) -> dict[str, str]:
    """The `dealt` and `title` that `start_from` would read as this start, where they are chosen."""
    terms = {}
    names = {places: name for name, places in _places_by_name(players).items()}
    if start.cards:
        terms["dealt"] = format_cards(start.cards) + " ..." * (not start.is_whole)
    if start.places:
        terms["title"] = names.get(start.places, str(members(start.places)[0]))
    return terms


def in_words(start: Start, players: int) -> str:
    """A sentence that gives player 0's chosen title and cards."""
    terms, facts = terms_of(start, players), []
    if title := terms.get("title"):
        facts.append(f"has title {title}" if title.isdigit() else f"is {title.capitalize()}")
    if dealt := terms.get("dealt"):
        facts.append(f"is dealt {dealt.replace('...', 'and others at random')}")
    return f"In the first hand, player 0 {' and '.join(facts)}."


def places_from(titles: Sequence[str | int], players: int) -> list[int]:
    """Each seat's title, from its number or its name. Commoners take their places in order."""
    if isinstance(titles, str) or len(titles) != players:
        raise InputError(f"titles must be {players} names or numbers, one for each seat from 0.")
    allowed = [members(_places(title, players)) for title in titles]
    places = list[int]()
    taken = {own[0] for own in allowed if len(own) == 1}
    for own in allowed:
        places.append(next((place for place in own if place not in taken), own[0]))
        taken.add(places[-1])
    titles_from(places, players)
    return places


def titles_from(titles: Sequence[int] | None, players: int) -> int:
    """Each seat's title from the hand before, if there was one, packed."""
    if titles is None:
        return NO_TITLES
    if isinstance(titles, str) or {*titles} != {*range(players)} or len(titles) != players:
        raise InputError(
            f"titles must give each seat a different number from 0 to {players - 1}, "
            "with 0 for the Millionaire."
        )
    return packed_by_seat(titles)
