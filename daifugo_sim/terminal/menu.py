"""A person's choices at the table, and which of them a line of typing means."""

import re
import unicodedata
from collections import Counter

from daifugo_sim.errors import InputError, some_of
from daifugo_sim.game.game import Game
from daifugo_sim.notation.suitless import why_suit_matters
from daifugo_sim.notation.turns import VERBS, is_choice_text

_RANKS = {each: each for each in "23456789TJQKA"} | {"10": "T", "11": "J", "12": "Q", "13": "K"}
_RANKS |= dict.fromkeys(["JK", "JOKER"], "JK")


def numbered(game: Game) -> dict[str, str]:
    """The choices by number: 0 is the pass, and in the exchange each card has a number."""
    choices = game.held[game.seat].split() if game.view().task == "exchange" else game.legal_moves()
    return {str(n): each for n, each in enumerate(choices, 0 if choices[0] == "pass" else 1)}


def _ranks_in(words: list[str]) -> list[str] | None:
    """The ranks, if that is what all the words look like: `5`, `10 10`, `55` or `K`."""
    split = [[word] if len({*word}) > 1 or word in _RANKS else [*word] for word in words]
    names = [name for each in split for name in each]
    return sorted(map(_RANKS.__getitem__, names)) if names and {*names} <= {*_RANKS} else None


def _are_alike(moves: list[str], game: Game) -> bool:
    """Whether some moves differ only in suits that cannot matter."""
    cards, hand = [{*move.split()} for move in moves], game.view().hand
    differing = set.union(*cards) - set.intersection(*cards)
    is_one_shape = len({re.sub("[cdhs]", "", move) for move in moves}) == 1
    return is_one_shape and not any(
        why_suit_matters(card[-2:], hand, game.rules) for card in differing
    )


def _by_ranks(ranks: list[str], game: Game) -> str:
    """The legal move that has these ranks, or the first of several that are alike."""

    def ranks_of(move: str) -> list[str]:
        cards = (word for word in move.split() if word not in VERBS.values())
        return sorted("JK" if card.startswith("JK") else card[0] for card in cards)

    moves = [each for each in game.legal_moves() if ranks_of(each) == ranks]
    if moves and _are_alike(moves, game):
        return moves[0]
    name, task, held = " ".join(ranks), game.view().task, game.held[game.seat]
    if moves:
        why = f"{name} could be {some_of([each.removeprefix(f'{task} ') for each in moves], 6)}"
    elif Counter(ranks) - Counter(ranks_of(held)):
        why = f"You do not hold {name}"
    elif task == "play" and len({*ranks}) == 1:  # any such cards will do for the game to say why
        return " ".join([card for card in held.split() if card[0] == ranks[0]][: len(ranks)])
    else:
        why = f"You cannot {task.replace('exchange', 'give')} {name} here"
    raise InputError(f"{why}. Type the cards, or # and a number from the list.")


def move_from(typed: str, game: Game) -> str:
    """The move as text. What looks like a rank is never taken for a number in the list."""
    line = unicodedata.normalize("NFKC", typed).upper().replace(",", " ")
    verb = task if (task := game.view().task) in VERBS.values() else ""  # which may be left out
    line = line.removeprefix(verb.upper())
    if line.strip() in ("P", "PASS"):
        return "pass"
    if verb and is_choice_text(line):
        return line  # for the game to say what is due
    if (ranks := _ranks_in(line.split())) and {*ranks} != {"JK"}:
        return f"bomb {' '.join(ranks)}" if verb == "bomb" else _by_ranks(ranks, game)
    if not re.fullmatch(r"[\d#\s]*", line):
        return f"{verb} {line}" if verb else typed
    choices, words = numbered(game), line.replace("#", " ").split()
    if not words or any(word not in choices for word in words):
        raise InputError(f"Choose from #{next(iter(choices))} to #{list(choices)[-1]}.")
    return " ".join(choices[word] for word in words)
