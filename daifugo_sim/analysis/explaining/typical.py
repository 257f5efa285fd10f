"""A position that stands for a kind of loss."""

import numpy as np

from daifugo_sim.analysis.explaining.splits import CARDS, traits_of
from daifugo_sim.analysis.explaining.tally import Job, Tally
from daifugo_sim.display.formatting import count
from daifugo_sim.jit.records import Record
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.turns import VERBS, format_turn


def _nearest(tally: Tally, row: int) -> Record:
    """The losing fork that is most like the row's cost as a whole, in which the luck cancels."""
    traits = traits_of(tally.losers[row])[:, CARDS:]
    centre = tally.traits[row, CARDS:] / tally.points[row].amounts
    distances = np.abs(traits - centre) / np.maximum(traits.std(axis=0), 0.5)
    return tally.losers[row][distances.sum(axis=1).argmin()]


def _deed(fork: Record, move: str) -> str:
    """In words, the move that is in the fork's field `move`: `played` or `other`."""
    if not fork["turn"]:
        return f"gives {format_cards(fork[move])}"
    if fork["phase"] in VERBS:
        return format_turn(int(fork["phase"]), int(fork[move])).replace(" ", "s ", 1)
    return f"plays {format_move(fork[move])}" if fork[move] else "passes"


def typical(job: Job, tally: Tally, row: int) -> list[str]:
    """Notes that describe a typical losing fork of a row, with the command that opens it."""
    fork = _nearest(tally, row)
    a, b = (plan.strategies[0].name for plan in (job.a, job.b))
    table = f" on {format_move(fork['top'])}" if fork["top"] else ""
    table += " in the inverted order" * int(fork["inverted"])
    words = (
        f'Typical of "{job.split.names[row]}": with {format_cards(fork["held"])}{table}, '
        f"{a} {_deed(fork, 'played')} and {b} {_deed(fork, 'other')}, which on the true "
        f"cards gains {count(int(fork['place'] - fork['other_place']), 'point')}."
    )
    if job.a.has_programs:  # a seed does not fix a program's matches
        return [words]
    at = f"{fork['hand']}:{fork['turn']}"
    terms: dict[str, int | str] = {"match": int(fork["row"]), "at": at}
    terms |= {} if fork["turn"] else {"seat": int(fork["seat"])}
    return [words, f"  {job.a.command('advise', range(job.a.setup.players), **terms)}"]
