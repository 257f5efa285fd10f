"""How often each title becomes each other in the next hand."""

import itertools
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from daifugo_sim.analysis.results import Results
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import plus_minus
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import InputError
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.notation.commands import argument
from daifugo_sim.run.scores import seats_by_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Titles(Answer):
    """One row for each title and the title in the next hand."""

    def _sections(self) -> list[Section]:
        cells, names = plus_minus(self, "rate", "%"), list(self["title"].unique())
        columns = {"title": names}
        columns |= {name: cells[index :: len(names)] for index, name in enumerate(names)}
        return [Section(columns, title="The title in the next hand, %")]

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(6, 4.5)
        axes, names = figure.subplots(), list(self["title"].unique())
        rates = pd.DataFrame(self["rate"].to_numpy().reshape(len(names), -1), names, names)
        figures.grid(axes, rates, 1 / len(names))
        axes.set_title("How often each title becomes each other")
        axes.set(xlabel="next hand", ylabel="this hand")


def by_title(results: Results) -> Answer:
    """For each pair of titles, how often a player went from the first to the second."""
    changes = results._setup.hands - 1
    if not changes:
        raise InputError(
            "These matches have one hand each, and this needs two. Simulate with more "
            f"{argument('hands')}."
        )
    of_place, names = pd.factorize(np.array(titles_for(results._setup.players)))

    def measure(chunk: Chunk) -> Moments:
        seats = seats_by_title(chunk).T.copy()  # with matches last, NumPy's loops are long
        amounts = np.zeros((len(names), len(names), len(chunk.seatings)), np.int16)
        for hand, (place, title) in itertools.product(range(changes), enumerate(of_place)):
            for later, next_title in enumerate(of_place):
                amounts[title, next_title] += seats[place, hand] == seats[later, hand + 1]
        return Moments.of(amounts.transpose(2, 0, 1), results._setup)

    sums = results._add_up(measure)
    most = changes * np.bincount(of_place)[:, None]  # six players have two Commoners
    rates = sums.estimate(0, most, swing=1).scaled(1 / most)
    labels = {"title": np.repeat(names, len(names)), "next_title": np.tile(names, len(names))}
    return _Titles(labels | {"hands": sums.amounts.ravel()} | rates.columns("rate"))
