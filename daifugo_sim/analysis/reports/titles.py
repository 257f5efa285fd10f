"""How often each title becomes each other in the next hand."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section
from daifugo_sim.analysis.formatting import plus_minus
from daifugo_sim.analysis.moments import Moments
from daifugo_sim.analysis.results import Results
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.scores import seats_by_title
from daifugo_sim.core.table import SEATS
from daifugo_sim.errors import InputError
from daifugo_sim.notation.cards import TITLE_NAMES

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Titles(Answer):
    """One row for each title and the title in the next hand."""

    def _sections(self) -> list[Section]:
        cells = plus_minus(self, "rate", "%")
        columns = {"title": list(TITLE_NAMES)}
        columns |= {name: cells[index::SEATS] for index, name in enumerate(TITLE_NAMES)}
        return [Section(columns, title="The title in the next hand, %")]

    def _draw(self, figure: "Figure") -> None:
        figure.set_size_inches(6, 4.5)
        axes, names = figure.subplots(), list(TITLE_NAMES)
        rates = pd.DataFrame(self["rate"].to_numpy().reshape(SEATS, SEATS), names, names)
        figures.grid(axes, rates, 1 / SEATS)
        axes.set_title("How often each title becomes each other")
        axes.set(xlabel="next hand", ylabel="this hand")


def by_title(results: Results) -> Answer:
    """For each pair of titles, how often a player went from the first to the second."""
    changes = results._setup.hands - 1
    if not changes:
        raise InputError("These matches have one hand each, so no title ever changes.")

    def measure(chunk: Chunk) -> Moments:
        seats = seats_by_title(chunk).T.copy()  # with matches last, NumPy's loops are long
        amounts = np.zeros((SEATS, SEATS, len(chunk.seatings)), np.int16)
        for hand in range(changes):
            amounts += seats[:, None, hand] == seats[None, :, hand + 1]
        return Moments.of(amounts.transpose(2, 0, 1), results._setup)

    sums = results._add_up(measure)
    rates = sums.estimate(0, changes, swing=1).scaled(1 / changes)
    labels = {"title": np.repeat(TITLE_NAMES, SEATS), "next_title": TITLE_NAMES * SEATS}
    return _Titles(labels | {"hands": sums.amounts.ravel()} | rates.columns("rate"))
