"""Printing an answer as a table, CSV or JSON."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

import daifugo_sim as ds

if TYPE_CHECKING:
    import pandas as pd

    from daifugo_sim.analysis.answers import Answer, Section


def echo(text: str) -> None:
    """Print, and end quietly if nobody is reading any more."""
    try:
        click.echo(text)
    except BrokenPipeError:
        sys.stdout = None  # or Python would complain as it tried to flush at exit
        raise click.exceptions.Exit from None


def echo_tables(sections: Iterable["Section"], notes: Sequence[str] = ()) -> None:
    """Print tables for people. Every cell is plain text, whatever it holds."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from daifugo_sim.game.telling import printable

    console = Console(highlight=False)
    with console.capture() as capture:
        for section in sections:
            table = Table(
                box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
            )
            for index, heading in enumerate(section.columns):
                is_label = index < section.labels
                justify: Any = "left" if is_label else "right"
                table.add_column(
                    Text(heading),
                    justify=justify,
                    no_wrap=not is_label or len(heading) == 1,
                    overflow="fold",
                )
            for row in zip(*section.columns.values(), strict=True):
                table.add_row(*(Text(printable(cell)) for cell in row))
            if section.title:
                console.print(Text(section.title, style="bold"))
            console.print(table, end="\n")
            console.print()
        for note in notes:
            console.print(Text(printable(note)), soft_wrap=" " not in note)
    echo("\n".join(line.rstrip() for line in capture.get().rstrip().splitlines()))


def _as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def echo_rows(rows: "pd.DataFrame", format_: str) -> None:
    """Print rows for programs."""
    if format_ == "csv":
        echo(rows.map(_as_text).to_csv(index=False, lineterminator="\n").removesuffix("\n"))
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
        from daifugo_sim.analysis.figures import check_plot_path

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
        echo_rows(
            answer.summary().assign(partial=True) if answer.partial else answer.summary(), format_
        )
        for note in answer.notes[0 if answer.partial else 1 :]:
            click.echo(note, err=True)
    if plot is not None:
        answer.plot(plot)
    if interruption:
        raise interruption
