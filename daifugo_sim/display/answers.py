"""What the questions return: a tidy table that can also explain, display and plot itself."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.display.figures import draw
from daifugo_sim.display.formatting import count
from daifugo_sim.display.programs import remarks_on
from daifugo_sim.display.tables import Section, as_html, as_text
from daifugo_sim.files import PathLike
from daifugo_sim.notation.starts import in_words
from daifugo_sim.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Answer(pd.DataFrame):
    """A DataFrame, with `notes` in words, the `seed` behind it, and a `plot` of its own.

    `partial` is true if its run was cut short. If programs played, `programs` has a row for each.
    Whatever is derived from it is a plain DataFrame.
    """

    _metadata = ["notes", "seed", "partial", "programs"]  # noqa: RUF012
    _metadata += ["_setup", "_command", "_own_shape"]

    notes: list[str]
    seed: int
    partial: bool
    programs: pd.DataFrame | None = None
    _setup: Setup
    _command = ""  # which gives it again, for the shell or in Python
    _own_shape: tuple[int, int]  # before any change by its user

    def _finish(self, setup: Setup, partial: bool, notes: list[str]) -> None:
        """Set the attributes of an answer whose rows are complete."""
        self.seed, self.partial, self.notes = setup.seed, partial, notes
        self._setup, self._own_shape = setup, self.shape

    def _about(
        self,
        setup: Setup,
        played: str,
        partial: bool,
        *notes: str,
        programs: pd.DataFrame | None = None,
    ) -> None:
        """Set the attributes. The first note gives what was `played`, and on which terms."""
        terms = [played, f"seed {setup.seed}", f"{setup.rules} rules"]
        if setup.seats != "balanced":
            terms.append(f"{setup.seats} seats")
        if setup.hands != 5:
            terms.append(count(setup.hands, "hand"))
        heading = f"{'PARTIAL: ' if partial else ''}{', '.join(terms)}."
        start = [in_words(setup.start, setup.players)] if any(setup.start) else []
        self.programs = programs
        self._finish(setup, partial, [heading, *start, *remarks_on(programs), *notes])

    def summary(self) -> pd.DataFrame:
        """The rows alone, as a plain DataFrame."""
        return pd.DataFrame(self).copy()

    def _to_save(self) -> pd.DataFrame:
        """The rows, each with all that it takes to get them again."""
        terms: dict[str, Any] = {"partial": True} if self.partial else {}
        terms |= {"seed": self.seed, "rules": str(self._setup.rules), "version": __version__}
        terms |= {"command": self._command}
        return self.summary().assign(**{name: terms[name] for name in terms if name not in self})

    def to_csv(self, *arguments: Any, **keywords: Any) -> Any:
        """As for a DataFrame, with the `seed`, `rules`, `version` and `command` in each row."""
        return self._to_save().to_csv(*arguments, **keywords)

    def to_json(self, *arguments: Any, **keywords: Any) -> Any:
        """As for a DataFrame, with the `seed`, `rules`, `version` and `command` in each row."""
        return self._to_save().to_json(*arguments, **keywords)

    def plot(self, path: PathLike | None = None) -> "Figure":  # type: ignore[override]
        """Draw it, and save the picture if a PNG, SVG or PDF file is named."""
        return draw(self._draw, self.notes[0], path)

    def _draw(self, figure: "Figure") -> None:
        """Fill an empty figure with this kind of answer's plot."""
        raise NotImplementedError

    def _sections(self) -> list[Section]:
        """What the command line prints, as columns of text."""
        raise NotImplementedError

    def __repr__(self) -> str:
        if self.shape != self._own_shape:
            return "\n".join([repr(self.summary()), *self.notes])
        return as_text(self._sections(), self.notes, for_terminal=False)

    def _repr_html_(self) -> str:
        if self.shape != self._own_shape:
            return self.summary().to_html(max_rows=70) + as_html([], self.notes)
        return as_html(self._sections(), self.notes)
