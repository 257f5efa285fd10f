"""Printing an answer as a table, CSV or JSON."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

import daifugo_sim as ds
from daifugo_sim.files import is_closed_pipe
from daifugo_sim.notation.commands import (
    WITHOUT_EFFECT,
    argument,
    command_line,
    printable,
    typed_words,
)

if TYPE_CHECKING:
    import pandas as pd

    from daifugo_sim.display.answers import Answer
    from daifugo_sim.display.tables import Section


def echo(text: str) -> None:
    """Print, and end quietly if nobody is reading any more."""
    try:
        click.echo(text)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        sys.stdout = None  # or Python would complain as it tried to flush at exit
        raise click.exceptions.Exit from None


def echo_tables(sections: Iterable["Section"], notes: Sequence[str] = ()) -> None:
    """Print tables for people."""
    from daifugo_sim.display.tables import as_text  # it is slow to import

    echo(as_text(sections, notes, for_terminal=True))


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


def _to_run_again(seed: int) -> str:
    """The command that is running, with its seed if that was drawn."""
    kept, words, left_out = [], iter(typed_words), {*map(argument, WITHOUT_EFFECT)}
    for word in words:
        flag, equals, _ = word.partition("=")
        if flag not in left_out:
            kept.append(word)
        elif not equals:
            next(words)  # its value
    is_drawn = click.get_current_context().params.get("seed", seed) is None
    return command_line([*kept, *["--seed", str(seed)] * is_drawn])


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
        answer._command = _to_run_again(answer.seed)
        echo_rows(answer._to_save(), format_)
        for note in answer.notes[0 if answer.partial else 1 :]:
            click.echo(printable(note), err=True)
    if plot is not None:
        answer.plot(plot)
    if interruption:
        raise interruption
