"""The results of one line-up, from which every table is built on demand."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.stats.moments import Moments, T, Total
from daifugo_sim.analysis.summary import Summary, summed
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import Rules
from daifugo_sim.display.answers import Answer
from daifugo_sim.display.formatting import count
from daifugo_sim.display.programs import rows_of
from daifugo_sim.errors import InputError
from daifugo_sim.files import PathLike
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.resources import check_room
from daifugo_sim.run.scores import scores_of
from daifugo_sim.storage.tables import frames
from daifugo_sim.storage.tables.kinds import KINDS
from daifugo_sim.storage.tables.origin import Origin

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results:
    """The matches that `simulate` played or `load` found. `len` counts them."""

    _command = ""  # which gives them again

    def __init__(
        self,
        names: Sequence[str],
        setup: Setup,
        played: int,
        chunks: Callable[[], Iterable[Chunk]] | None,
        scores: Moments | None = None,
        partial: bool = False,
        notes: Sequence[str] = (),
        programs: pd.DataFrame | None = None,
        origin: Origin | None = None,
    ) -> None:
        self._programs, self._origin = programs, origin
        self._names, self._setup, self._played = tuple(names), setup, played
        self._source, self._scores, self._partial, self._notes = chunks, scores, partial, notes

    def __len__(self) -> int:
        return self._played

    @property
    def seed(self) -> int:
        """The seed, whether it was given or drawn."""
        return self._setup.seed

    @property
    def rules(self) -> Rules:
        """The rules played under."""
        return self._setup.rules

    @property
    def partial(self) -> bool:
        """Whether the run was cut short, or is missing matches."""
        return self._partial

    @property
    def programs(self) -> pd.DataFrame | None:
        """If programs played, a row for each: its decisions, time, and illegal plays and gifts."""
        return self._programs

    def _chunks(self) -> Iterable[Chunk]:
        if self._source is None:
            raise InputError("These results hold only sums. Simulate with keep=True to get rows.")
        return self._source()

    def _add_up(self, measure: Callable[[Chunk], T]) -> T:
        """The sum of what `measure` gives for each chunk."""
        total = Total[T]()
        for chunk in self._chunks():
            total.add(measure(chunk))
        assert total.value is not None
        return total.value

    def _describe(self, answer: Answer) -> None:
        """Give an answer this run's seed and notes."""
        played = count(self._played, "match")
        answer._about(self._setup, played, self._partial, *self._notes, programs=self._programs)

    def _summary(self) -> Summary:
        if self._scores is None:
            self._scores = self._add_up(
                lambda chunk: summed(scores_of(chunk), self._names, self._setup)
            )
        rows = Summary.of(self._scores, self._names, self._setup)
        self._describe(rows)
        rows._command = self._command
        return rows

    def summary(self) -> pd.DataFrame:
        """One row for each player: the rows of `daifugo simulate`."""
        return self._summary().summary()

    def to_csv(self, *arguments: Any, **keywords: Any) -> Any:
        """Save the `summary` as an `Answer` is saved, with all that it takes to run it again."""
        return self._summary().to_csv(*arguments, **keywords)

    def to_json(self, *arguments: Any, **keywords: Any) -> Any:
        """As `to_csv`, in JSON."""
        return self._summary().to_json(*arguments, **keywords)

    def _rows(self, table: str, columns_of: Callable[[Chunk], frames.Columns]) -> pd.DataFrame:
        """The long table called `table`, from the kept matches, unless memory is short for it."""
        each = frames.bytes_a_match(next(iter(self._chunks())), self._setup, columns_of)
        fix = "Use ds.report, or query the files of a saved run (out=) with DuckDB or polars."
        check_room(f"The table of {table} for {self._played:,} matches", each * self._played, fix)
        return frames.rows_of([*self._chunks()], self._names, self._setup, columns_of)

    @functools.cached_property
    def matches(self) -> pd.DataFrame:
        """One row for each player in each match."""
        return self._rows("matches", frames.match_columns)

    @functools.cached_property
    def hands(self) -> pd.DataFrame:
        """One row for each player in each hand."""
        return self._rows("hands", frames.hand_columns)

    def _played_again(self, table: str) -> pd.DataFrame:
        """The table called `table`, for which the matches are played again with logs."""
        from daifugo_sim.storage.tables.replaying import table_of

        self._chunks()  # results that hold only sums say so
        assert self._origin is not None
        return table_of(KINDS[table], self._origin, self._setup, self._chunks, self._played)

    @functools.cached_property
    def deals(self) -> pd.DataFrame:
        """One row for each player in each hand, with the cards. It plays the matches again."""
        return self._played_again("deals")

    @functools.cached_property
    def turns(self) -> pd.DataFrame:
        """One row for each turn, in the order played. It plays the matches again."""
        return self._played_again("turns")

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw the win rates and points, and save the picture if a PNG, SVG or PDF is named."""
        return self._summary().plot(path)

    def __repr__(self) -> str:
        return repr(self._summary())

    def _repr_html_(self) -> str:
        return self._summary()._repr_html_()


@noting_its_call
def load(
    path: PathLike, *, players: Sequence[StrategyLike] | None = None, trust_code: bool = False
) -> Results:
    """The results in a folder that `simulate` or `export` wrote, finished or not, less any damage.

    Only `deals` and `turns` need the strategies. Give them as `players`, unless all are built-ins.
    `trust_code` lets them play although a value that one reads has changed.
    """
    from daifugo_sim.storage.runs.folder import SavedRun

    run = SavedRun(path)
    if not run.parts:
        raise InputError(" ".join([f"{run.path} holds no whole matches.", *run.complaints()]))
    names = [player["name"] for player in run.manifest.players]
    notes = run.complaints()
    found = run.played, run.chunks, None, bool(notes), notes
    origin = Origin(run.manifest.players, players, trust_code)
    return Results(names, run.manifest.setup, *found, rows_of(run.manifest.programs), origin)
