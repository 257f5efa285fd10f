"""What the questions return: a tidy table that can also explain, display and plot itself."""

import html
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.display.figures import draw
from daifugo_sim.display.formatting import count
from daifugo_sim.display.programs import remarks_on
from daifugo_sim.files import PathLike
from daifugo_sim.notation.starts import in_words

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Section(NamedTuple):
    """A table for people: text under headings. The first `labels` columns name the rows."""

    columns: dict[str, list[str]]
    labels: int = 1
    title: str = ""


class Answer(pd.DataFrame):
    """A DataFrame, with `notes` in words, the `seed` behind it, and a `plot` of its own.

    `partial` is true if its run was cut short. If programs played, `programs` has a row for each.
    Whatever is derived from it is a plain DataFrame.
    """

    _metadata = ["notes", "seed", "partial", "programs", "_setup"]  # noqa: RUF012

    notes: list[str]
    seed: int
    partial: bool
    programs: pd.DataFrame | None = None
    _setup: Setup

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
        self.seed, self.partial, self.programs = setup.seed, partial, programs
        self._setup = setup
        self.notes = [
            f"{'PARTIAL: ' if partial else ''}{', '.join(terms)}.",
            *([in_words(setup.start, setup.players)] if any(setup.start) else []),
            *remarks_on(programs),
            *notes,
        ]

    def summary(self) -> pd.DataFrame:
        """The rows alone, as a plain DataFrame."""
        return pd.DataFrame(self).copy()

    def plot(self, path: PathLike | None = None) -> "Figure":  # type: ignore[override]
        """Draw it, and save the picture if a PNG, SVG or PDF file is named."""
        return draw(self._draw, self.notes[0], path)

    def _draw(self, figure: "Figure") -> None:
        """Fill an empty figure with this kind of answer's plot."""
        raise NotImplementedError

    def _sections(self) -> list[Section]:
        """What the command line prints, as columns of text."""
        raise NotImplementedError

    def _frames(self) -> list[pd.DataFrame]:
        """What Python and a notebook show."""
        return [self.summary()]

    def __repr__(self) -> str:
        return "\n".join(["\n\n".join(map(repr, self._frames())), *self.notes])

    def _repr_html_(self) -> str:
        frames = "".join(frame.to_html(max_rows=70) for frame in self._frames())
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{frames}{notes}</div>'
