"""What can be said for or against a move, from what the person knows."""

from daifugo_sim.core.cards import subtract
from daifugo_sim.core.moves import PASS, Move, cards, size
from daifugo_sim.game.game import Game
from daifugo_sim.helpers.consequences import flips, fouls, leaves_foul, stops
from daifugo_sim.helpers.legal import count_covers
from daifugo_sim.helpers.plans import fewest_plays
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.notation.turns import parse_turn
from daifugo_sim.view.view import View

_NEARLY_OUT = 2  # cards


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _move_in(text: str, game: Game) -> Move:
    return parse_cards(text) if game.view().task == "exchange" else parse_turn(text, game.rules)[1]


def foul_in(text: str, game: Game) -> str:
    """A warning for a legal move that fouls, or that leaves only a foul."""
    view = game.view()
    if view.task in ("exchange", "bomb") or (move := _move_in(text, game)) == PASS:
        return ""
    return "a foul" if fouls(view, move) else "leaves only a foul" * leaves_foul(view, move)


def _answers(view: View, play: Move) -> list[str]:
    """What the others can do about a play."""
    if stops(view, play):
        return ["clears the table"]
    if not (covers := count_covers(view, play)):
        return ["nobody can cover it"]
    rivals = (seat for seat, count in enumerate(view.counts) if count == size(play))
    outs = [f"seat {seat} may go out on it" for seat in rivals if seat != view.seat]
    return [f"{_counted(covers, 'play')} could cover it", *outs]


def reasons_for(text: str, game: Game) -> str:
    """The facts about one legal move, gift or choice."""
    view, move = game.view(), _move_in(text, game)
    rest = subtract(view.hand, cards(move))
    if view.task == "bomb":  # it takes the whole rank, of which the move is the club
        rest = view.hand & ~(15 * cards(move))
    facts = [f"leaves you {_counted(fewest_plays(view, rest), 'play')}" if rest else "goes out"]
    if view.task == "play" and move and rest:
        facts += _answers(view, move) + ["turns the order round"] * flips(view, move)
    return "; ".join(filter(None, [*facts, foul_in(text, game)]))


def threats(view: View) -> list[str]:
    """A sentence on each rival who is about to go out."""
    return [
        f"Seat {seat} has only {_counted(count, 'card')} left."
        for seat, count in enumerate(view.counts)
        if seat != view.seat and 0 < count <= _NEARLY_OUT
    ]
