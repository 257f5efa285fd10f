"""What a run shows of the game itself, whoever won."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from daifugo_sim.analysis import figures
from daifugo_sim.analysis.answers import Answer, Section
from daifugo_sim.analysis.fairness import FAIRNESS, fairness_of, fairness_rates
from daifugo_sim.analysis.formatting import with_interval
from daifugo_sim.analysis.moments import Estimate, Moments
from daifugo_sim.analysis.results import Results
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.scores import Counts, scores_of
from daifugo_sim.core import outcome
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.table import BEGGAR, MAX_TURNS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADINGS = {
    "turns": "Turns in a hand",
    "revolutions": "Revolutions in a hand",
    "eight_stops": "Eight stops in a hand",
    "dealt_joker": "Extra points in a hand if dealt the joker",
    "held_joker": "... if holding it after the exchange",
    **FAIRNESS,
}


class _Game(Answer):
    """One row for each measure."""

    def _sections(self) -> list[Section]:
        headings, values, spans = [], [], []
        for index, name in enumerate(self["measure"]):
            unit = "%" if name in FAIRNESS else "f"
            value, span = with_interval(self.iloc[[index]], "value", unit)
            headings.append(_HEADINGS[name])
            values += value
            spans += span
        return [Section({"the game": headings, "mean": values, "95% interval": spans})]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(0.6 * len(self) + 0.5)
        panels = figure.subplots(len(self))
        for index, name in enumerate(self["measure"]):
            figures.dots(panels[index], self.iloc[[index]], "value", [_HEADINGS[name]], 0)
            if name in FAIRNESS:
                figures.percent(panels[index].xaxis)


def game_sums(chunk: Chunk, scores: Counts, setup: Setup) -> Moments:
    """Sums of each match's amounts, in the order of the headings."""
    packed = chunk.outcomes
    counted = outcome.TURNS, outcome.REVOLUTIONS, outcome.EIGHT_STOPS
    by_hand = [field.of(packed) for field in counted]
    for joker in (outcome.JOKER_DEALT, outcome.JOKER_HELD):
        title = packed >> 2 * joker.of(packed) & 3
        by_hand.append(BEGGAR - title)
    by_match = [np.einsum("mh->m", amounts) for amounts in by_hand]  # far quicker than `sum`
    return Moments.of(np.column_stack([*by_match, fairness_of(chunk, scores)]), setup)


def of_game(results: Results) -> Answer:
    """Turns, revolutions, eight stops, the joker's worth, and fairness."""
    setup = results._setup
    sums = results._add_up(lambda chunk: game_sums(chunk, scores_of(chunk), setup))
    return game_table(sums, setup.hands)


def game_table(sums: Moments, hands: int) -> Answer:
    """The measures, from `game_sums`."""

    def in_a_hand(index: int, most: int, swing: int) -> Estimate:
        return sums[index].estimate(0, most * hands, swing).scaled(1 / hands)

    def extra_points(index: int) -> Estimate:
        """With p of a hand's 6 points, a player is p - (6 - p) / 3 ahead of the others' mean."""
        return in_a_hand(index, BEGGAR, swing=2).scaled(4 / 3, -2)

    estimates = {
        "turns": in_a_hand(0, MAX_TURNS, swing=10),
        "revolutions": in_a_hand(1, 13, swing=1),
        "eight_stops": in_a_hand(2, 4, swing=1),
        "dealt_joker": extra_points(3),
        "held_joker": extra_points(4),
        **fairness_rates(sums[5:], hands),
    }
    rows = [(name, *map(float, estimate)) for name, estimate in estimates.items()]
    table = pd.DataFrame(rows, columns=["measure", "value", "low", "high"])
    return _Game(table.dropna(ignore_index=True))
