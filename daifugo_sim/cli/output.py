"""Printing an answer as a table, CSV or JSON."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

import daifugo_sim as ds
from daifugo_sim.files import is_closed_pipe
from daifugo_sim.notation.commands import printable

if TYPE_CHECKING:
    import pandas as pd
    from rich.table import Table

    from daifugo_sim.display.answers import Answer, Section

_NARROWEST_LABEL = 12


def echo(text: str) -> None:
    """Print, and end quietly if nobody is reading any more."""
    try:
        click.echo(text)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        sys.stdout = None  # or Python would complain as it tried to flush at exit
        raise click.exceptions.Exit from None


def _widest(texts: Iterable[str]) -> int:
    from rich.cells import cell_len

    return max(cell_len(line) for text in texts for line in text.split("\n"))


def _table(section: "Section", screen_width: int) -> "Table":
    """A section as a Rich table. Its longest label column is folded to fit `screen_width`.

    Numbers are never folded, even if that makes the table too wide.
    """
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from daifugo_sim.display.formatting import folded

    columns = {heading: [*map(printable, cells)] for heading, cells in section.columns.items()}
    widths = {heading: _widest([heading, *cells]) for heading, cells in columns.items()}
    gaps = 2 * (len(widths) - 1)
    excess = sum(widths.values()) + gaps - screen_width
    if section.labels and excess > 0:
        longest = max([*widths][: section.labels], key=widths.__getitem__)
        width = max(_NARROWEST_LABEL, widths[longest] - excess)
        columns[longest] = [folded(cell, width) for cell in columns[longest]]

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(columns):
        table.add_column(Text(heading), justify="left" if index < section.labels else "right")
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(Text, row))
    return table


def echo_tables(sections: Iterable["Section"], notes: Sequence[str] = ()) -> None:
    """Print tables for people. Every cell is plain text, whatever it holds."""
    from rich.console import Console
    from rich.text import Text

    from daifugo_sim.display.formatting import folded

    console = Console(highlight=False)
    screen_width, console.width = console.width, 10_000  # or rich would cut numbers short to fit
    too_long = rf"\S{{{screen_width + 1},}}"  # a name of rules, or a path
    with console.capture() as capture:
        for section in sections:
            if section.title:
                console.print(Text(section.title, style="bold"))
            console.print(_table(section, screen_width))
            console.print()
        for note in notes:
            if note.endswith("."):
                sentence = re.sub(
                    too_long, lambda word: folded(word[0], screen_width), printable(note)
                )
                console.print(Text(sentence), width=screen_width)
            else:  # it may be for pasting, so is kept whole
                console.print(Text(printable(note)))
    echo("\n".join(line.rstrip() for line in capture.get().rstrip().splitlines()))


def _as_text(cell: Any) -> Any:
    """Keep a terminal from obeying a name, and a spreadsheet from running it as a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)


def echo_rows(rows: "pd.DataFrame", format_: str) -> None:
    """Print rows for programs."""
    if format_ == "csv":
        getattr(sys.stdout, "reconfigure", dict)(encoding="utf-8", errors="backslashreplace")
        text = rows.map(_as_text).to_csv(index=False, lineterminator="\n")
        echo(text.removesuffix("\n"))
    else:
        records = rows.astype(object).where(rows.notna(), None).to_dict("records")
        echo("[\n" + ",\n".join(f"  {json.dumps(record)}" for record in records) + "\n]")


def show(
    question: Callable[[], Any],
    format_: str,
    plot: str | None = None,
    answer_of: Callable[[Any], "Answer"] = lambda results: results,
) -> None:
    """Ask a question and print its answer, or after Ctrl-C as much as there is."""
    if plot is not None:
        from daifugo_sim.display.figures import check_plot_path

        check_plot_path(plot)
    interruption = None
    try:
        results = question()
    except BrokenPipeError:  # records were going to a pipe
        raise click.exceptions.Exit from None
    except ds.Interrupted as error:
        if error.results is None:
            raise
        results, interruption = error.results, error
    answer = answer_of(results)
    if format_ == "table":
        echo_tables(answer._sections(), answer.notes)
    else:
        rows = answer.summary()
        echo_rows(rows.assign(partial=True) if answer.partial else rows, format_)
        for note in answer.notes[0 if answer.partial else 1 :]:
            click.echo(printable(note), err=True)
    if plot is not None:
        answer.plot(plot)
    if interruption:
        raise interruption
