"""`report`: a run split by seat, hand or title, and what it shows of the game itself."""

import os

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.reports.game import game_answer, game_sums, of_game
from daifugo_sim.analysis.reports.splits import by_hand, by_seat
from daifugo_sim.analysis.reports.titles import by_title
from daifugo_sim.analysis.results import Results, load
from daifugo_sim.analysis.stats.moments import Moments
from daifugo_sim.analysis.summary import Summary, summed
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.tables import Section
from daifugo_sim.errors import WrongType, one_of
from daifugo_sim.files import PathLike
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.run.scores import scores_of


class _Overview(Summary):
    """The summary, which is shown with the measures of the game after it."""

    _metadata = [*Summary._metadata, "_game"]  # noqa: RUF012

    _game: Answer

    def _sections(self) -> list[Section]:
        return super()._sections() + self._game._sections()


def _by_player(results: Results) -> Answer:
    setup = results._setup

    def measure(chunk: Chunk) -> tuple[Moments, Moments]:
        scores = scores_of(chunk)
        return summed(scores, results._names, setup), game_sums(chunk, scores, setup)

    scores, game = results._add_up(measure)  # together, so that a saved run is read only once
    overview = _Overview.of(scores, results._names, setup)
    overview._game = game_answer(game, setup)
    return overview


_REPORTS = {
    "player": _by_player,
    "seat": by_seat,
    "hand": by_hand,
    "title": by_title,
    "game": of_game,
}


@noting_its_call
def report(run: Results | PathLike, by: str = "player") -> Answer:
    """A table from a saved run, or from results that were kept.

    `by` is `player` (the summary), `seat`, `hand`, `title` (how often each becomes each other in
    the next hand) or `game` (turns, revolutions, stops, the joker's worth, and fairness).
    """
    report_of = _REPORTS[one_of("split", by, _REPORTS)]
    results = load(run) if isinstance(run, str | os.PathLike) else run
    if not isinstance(results, Results):
        kind = type(run).__name__
        raise WrongType(f"report needs the path of a saved run, or Results, not {kind}.")
    answer = report_of(results)
    results._describe(answer)
    return answer
