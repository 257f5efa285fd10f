"""What a run shows of the game itself, whoever won."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from daifugo_sim.analysis.results import Results
from daifugo_sim.analysis.stats.fairness import FAIRNESS, fairness_of, fairness_rates
from daifugo_sim.analysis.stats.moments import Estimate, Moments
from daifugo_sim.core.masks import deck_of, has_choices
from daifugo_sim.core.match import outcome
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.moves import size
from daifugo_sim.core.seats import MAX_SEATS, members
from daifugo_sim.core.table import MAX_TURNS
from daifugo_sim.core.values import NEVER
from daifugo_sim.display import figures
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import with_interval
from daifugo_sim.display.tables import Section
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.run.scores import Counts, pick, scores_of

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


_LOWEST, _HIGHEST = (
    np.array([end(members(seats), default=0) for seats in range(1 << MAX_SEATS)], np.int8)
    for end in (min, max)
)
"""By set of seats: its lowest seat and its highest, which are the holders of up to two jokers."""


class _Game(Answer):
    """One row for each measure."""

    _metadata = [*Answer._metadata, "_headings"]  # noqa: RUF012

    _headings: dict[str, str]

    def _sections(self) -> list[Section]:
        headings, values, spans = [], [], []
        for index, name in enumerate(self["measure"]):
            unit = "%" if name in FAIRNESS else "f"
            value, span = with_interval(self.iloc[[index]], "value", unit)
            headings.append(self._headings[name])
            values += value
            spans += span
        return [Section({"the game": headings, "mean": values, "95% interval": spans})]

    def _draw(self, figure: "Figure") -> None:
        figure.set_figheight(0.6 * len(self) + 0.5)
        panels = figure.subplots(len(self))
        for index, name in enumerate(self["measure"]):
            figures.dots(panels[index], self.iloc[[index]], "value", [self._headings[name]], 0)
            if name in FAIRNESS:
                figures.percent(panels[index].xaxis)


def game_sums(chunk: Chunk, scores: Counts, setup: Setup) -> Moments:
    """Sums of each match's amounts, in the order of the headings."""
    packed = chunk.outcomes
    titles = outcome.TITLES.of(chunk.outcomes).astype(np.int32)
    counted = outcome.TURNS, outcome.REVOLUTIONS, outcome.STOPS
    by_hand = [field.of(packed) for field in counted]
    for joker in (outcome.JOKER_DEALT, outcome.JOKER_HELD):
        holders = joker.of(packed).astype(np.int8)  # one seat with both jokers counts twice
        ends = (_LOWEST, _HIGHEST)[: setup.rules.jokers]
        places = (pick(titles, end.take(holders)) for end in ends)
        points = (chunk.points_for(each) - chunk.points[:, -1] for each in places)  # above the last
        by_hand.append(sum(points, np.zeros_like(packed)))
    by_match = [np.einsum("mh->m", amounts) for amounts in by_hand]  # far quicker than `sum`
    return Moments.of(np.column_stack([*by_match, fairness_of(chunk, scores)]), setup)


def of_game(results: Results) -> Answer:
    """Turns, revolutions, stops, the joker's worth, and fairness."""
    setup = results._setup
    sums = results._add_up(lambda chunk: game_sums(chunk, scores_of(chunk), setup))
    return game_answer(sums, setup)


def game_answer(sums: Moments, setup: Setup) -> Answer:
    """The measures from `game_sums`, less those of things that the rules lack."""
    hands, players, rules = setup.hands, setup.players, setup.masks

    def in_a_hand(index: int, most: int, swing: int) -> Estimate:
        """A measure's mean in a hand, which can have `most`. It is NaN if that is 0."""
        in_a_match = sums[index].estimate(0, max(most, 1) * hands, swing)
        return in_a_match.scaled(1 / hands if most else np.nan)

    def extra_points(index: int) -> Estimate:
        """Of n players with t points, one with p is (p n - t) / (n - 1) ahead of the rest."""
        gap, above_last = setup.widest_gap, setup.points.astype(int) - setup.points[:, -1:]
        points = in_a_hand(index, gap * rules.jokers, swing=(gap + 1) * rules.jokers // 2)
        total = above_last.sum(axis=1).mean()
        return points.scaled(players / (players - 1) / max(rules.jokers, 1), -total / (players - 1))

    deck = size(deck_of(rules))
    turns = MAX_TURNS if has_choices(rules) else (rules.draw_after or players) * deck
    revolutions = deck if rules.own else 13 if rules.sequence_revolution == NEVER else 18
    stops = deck if rules.own else 4 * rules.stop.bit_count() + rules.declares

    estimates = {
        "turns": in_a_hand(0, turns, swing=10),
        "revolutions": in_a_hand(1, revolutions, swing=1),
        "eight_stops": in_a_hand(2, stops, swing=1),
        "dealt_joker": extra_points(3),
        "held_joker": extra_points(4),
        **fairness_rates(sums[5:], hands),
    }
    if any(setup.start):  # then the joker's holder has other luck that is not left to chance
        del estimates["dealt_joker"], estimates["held_joker"]
    rows = [(name, *map(float, estimate)) for name, estimate in estimates.items()]
    frame = pd.DataFrame(rows, columns=["measure", "value", "low", "high"])
    answer = _Game(frame.dropna(ignore_index=True))
    answer._headings = _HEADINGS | (
        {} if setup.rules.stop == "8" and not rules.own else {"eight_stops": "Stops in a hand"}
    )
    if rules.jokers == 2:
        answer._headings["dealt_joker"] = "Extra points in a hand if dealt a joker"
    return answer
